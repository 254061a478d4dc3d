// The lesson's code as the visitor has it: their edits, and their functions from earlier lessons.

import { answers, load } from "./answers.js";
import { offerFile } from "./files.js";
import { all, fetchJson, html, note, plan, say } from "./page.js";
import { blame } from "./release.js";

const declined = new Set(); // earlier answers that the visitor would rather not use here

const definitionsOf = ({ lesson, id }) => load(lesson, id).definitions;

// Python that sets an earlier answer's name. emlib/exercises/carry.py says how.
function carry(from) {
  const { definitions, checked = from.name } = load(from.lesson, from.id);
  const code = definitions.replaceAll("\\", "\\\\").replaceAll("'''", "\\'\\'\\'");
  const names = `"${from.exercise}", ${JSON.stringify(checked)}`;
  const call = `carried(${names}, globals(), '''\\\n${code}\n''')`;
  return `# ${say("yoursComment", from)}\n${from.name} = ${call}`;
}

export function codeOf(cell) {
  if (cell.editable) return load(plan.name, cell.id).code ?? cell.code;
  const used = (cell.from ?? []).filter((from) => definitionsOf(from) && !declined.has(from));
  if (!used.length) return cell.code;
  const opening = `# ${say("yoursApart")}\nfrom emlib.exercises.carry import carried`;
  return [cell.code, opening, ...used.map(carry)].join("\n\n");
}

// A list of the earlier exercises that a `yours` cell stands in for.
export function offerAnswers(element, cell) {
  const row = (from) => {
    const name = html("a", { href: `${from.lesson}.html#cell-${from.id}` }, from.name);
    const code = definitionsOf(from);
    if (!code) return html("li", {}, name, html("span", {}, say("yoursMissing", from)));
    const box = html("input", { type: "checkbox" });
    box.checked = !declined.has(from);
    box.addEventListener("change", () => declined[box.checked ? "delete" : "add"](from));
    const summary = html("summary", {}, say("yoursCode"));
    const fold = html("details", {}, summary, html("pre", { tabindex: 0 }, code));
    return html("li", {}, name, html("label", {}, box, say("yoursUsed", from)), fold);
  };
  const list = html("ul");
  let listed;
  const fill = () => {
    const now = JSON.stringify(cell.from.map(definitionsOf));
    if (now !== listed) list.replaceChildren(...cell.from.map(row)); // or typing would close a fold
    listed = now;
  };
  answers.addEventListener("change", fill);
  fill();
  const heading = [html("strong", {}, say("yoursTitle")), html("div", {}, say("yoursText"))];
  element.prepend(html("div", { class: "yours" }, heading, list));
}

async function download(link) {
  const notebook = await fetchJson(link.href);
  for (const cell of plan.cells.filter((each) => codeOf(each) !== each.code)) {
    const changes = { source: codeOf(cell), outputs: [], execution_count: null };
    Object.assign(
      notebook.cells.find(({ id }) => id === cell.id),
      changes,
    );
  }
  const text = JSON.stringify(notebook, null, 1);
  offerFile(`${plan.name}.ipynb`, text, "application/x-ipynb+json");
}

export function offerDownload() {
  const trouble = note();
  for (const link of all("a.download")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      trouble.remove();
      download(link).catch(async () => {
        trouble.textContent = say(await blame("downloadFailed"));
        link.parentElement.after(trouble);
      });
    });
  }
}
