// All of a visitor's answers as one file, to keep or to take to another device.

import { keepStorage, load, places, save, tidy } from "./answers.js";
import { chooser, offerFile } from "./files.js";
import { all, article, button, exercises, html, plan, say } from "./page.js";

const FORMAT = "emlib-work";
const VERSION = 1;
const MOST_BYTES = 10e6; // more than a browser's storage holds

function saveWork() {
  const entries = places().map((place) => [place.join("/"), load(...place)]);
  const written = entries.filter(([, answer]) => JSON.stringify(answer) !== "{}");
  if (!written.length) return say("workEmpty");
  const work = { format: FORMAT, version: VERSION, answers: Object.fromEntries(written) };
  const day = new Date().toLocaleDateString("sv"); // as 2027-01-31
  offerFile(`emlib-work-${day}.json`, JSON.stringify(work, null, 1), "application/json");
  return say("workSaved", { count: written.length });
}

// The file's answers, as [lesson, id, answer]. Throws if any part of it is not as it should be.
async function readWork(file) {
  const parsed = file.size <= MOST_BYTES && new Response(file).json().catch(() => null);
  const work = await parsed;
  if (work?.format === FORMAT && work.version > VERSION) throw new Error(say("workTooNew"));
  const ours = work?.format === FORMAT && work.version === VERSION && work.answers;
  const entries = Object.entries(ours || {});
  if (!ours || !entries.every(([place]) => /^\w+\/[\w-]+$/.test(place))) {
    throw new Error(say("workUnreadable"));
  }
  return entries.map(([place, answer]) => [...place.split("/"), tidy(answer)]);
}

// What is here stays. The file fills the gaps, and code that differs is kept beside it.
function merged(here, theirs) {
  const code = here.code ?? theirs.code;
  const { definitions, checked } = here.definitions == null ? theirs : here;
  const versions = [...(here.others ?? []), theirs, ...(theirs.others ?? [])];
  const others = versions.filter(
    (each, i) => each.code !== code && versions.findIndex((v) => v.code === each.code) === i,
  );
  return { code, definitions, checked, others };
}

async function loadWork(file) {
  const found = await readWork(file);
  keepStorage();
  for (const [lesson, id, answer] of found) save(lesson, id, merged(load(lesson, id), answer));
  const doubled = found.filter(([lesson, id]) => load(lesson, id).others);
  const links = doubled.map(([lesson, id]) => {
    const known = Object.hasOwn(exercises, lesson) || lesson === "debug";
    const name = `${lesson}: ${id}`;
    return html("li", {}, known ? html("a", { href: `${lesson}.html#cell-${id}` }, name) : name);
  });
  const loaded = say("workLoaded", { count: found.length });
  return links.length ? [`${loaded} ${say("workDoubled")}`, html("ul", {}, links)] : [loaded];
}

// On the front page, and on every page that has an editor.
export function offerWork() {
  if (plan?.cells.some((cell) => cell.editable)) article.append(html("div", { class: "work" }));
  const [box] = all(".work");
  if (!box) return;
  const state = html("div", { role: "status" });
  const report = (parts) => state.replaceChildren(html("div", {}, parts));
  const open = (file) => loadWork(file).then(report, (error) => report(error.message));
  box.append(
    html("p", {}, html("strong", {}, say("workTitle")), " ", say("workText")),
    html(
      "p",
      { class: "controls" },
      button(say("workSave"), () => report(saveWork())),
      chooser(say("workLoad"), ".json,application/json", open),
    ),
    state,
  );
}
