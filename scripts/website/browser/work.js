// All of a visitor's answers as one file, to keep or to take to another device.

import { everything, keepStorage, load, replies, save, tidy, tidyReply } from "./answers.js";
import { chooser, offerFile } from "./files.js";
import { all, article, button, exercises, html, plan, say } from "./page.js";

const FORMAT = "emlib-work";
const VERSION = 2;
const MOST_BYTES = 10e6; // more than a browser's storage holds

function saveWork() {
  const work = { answers: everything(), replies: replies.everything() };
  const count = Object.values(work).flatMap(Object.keys).length;
  if (!count) return say("workEmpty");
  const text = JSON.stringify({ format: FORMAT, version: VERSION, ...work }, null, 1);
  const day = new Date().toLocaleDateString("sv"); // as 2027-01-31
  offerFile(`emlib-work-${day}.json`, text, "application/json");
  return say("workSaved", { count });
}

// The file's answers and its replies, each as [lesson, id, record]. Throws if any part of it is
// not as it should be. Version 1 has no replies.
async function readWork(file) {
  const parsed = file.size <= MOST_BYTES && new Response(file).json().catch(() => null);
  const work = await parsed;
  if (work?.format === FORMAT && work.version > VERSION) throw new Error(say("workTooNew"));
  if (work?.format !== FORMAT || ![1, VERSION].includes(work.version) || !work.answers) {
    throw new Error(say("workUnreadable"));
  }
  const records = (part, clean) =>
    Object.entries(part ?? {}).map(([place, record]) => {
      if (!/^\w+\/[\w-]+$/.test(place)) throw new Error(say("workUnreadable"));
      return [...place.split("/"), clean(record)];
    });
  return [records(work.answers, tidy), records(work.replies, tidyReply)];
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
  const [found, replied] = await readWork(file);
  keepStorage();
  for (const [lesson, id, answer] of found) save(lesson, id, merged(load(lesson, id), answer));
  for (const [lesson, id, theirs] of replied) {
    const here = replies.load(lesson, id);
    const begun = here.chosen?.length || here.typed?.some(Boolean);
    replies.save(lesson, id, { ...(begun ? here : theirs), solved: here.solved || theirs.solved });
  }
  const doubled = found.filter(([lesson, id]) => load(lesson, id).others);
  const links = doubled.map(([lesson, id]) => {
    const known = Object.hasOwn(exercises, lesson) || lesson === "debug";
    const name = `${lesson}: ${id}`;
    return html("li", {}, known ? html("a", { href: `${lesson}.html#cell-${id}` }, name) : name);
  });
  const loaded = say("workLoaded", { count: found.length + replied.length });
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
