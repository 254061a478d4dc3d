// A cell that the visitor can edit and run: an exercise, a planted mistake, or a live example.

import { answers, keepStorage, load, save, storageWorks } from "./answers.js";
import { codeOf } from "./lesson.js";
import { Outputs, listing } from "./outputs.js";
import { button, html, note, plan, say, whenNear } from "./page.js";
import { startPython } from "./python.js";

export class LiveCell {
  warning = note(say("noStorage"));
  versions = html("div", { class: "versions" });
  discarded = null; // the code that "Start again" took away

  constructor(element, cell) {
    this.element = element;
    this.cell = cell;
    // A planted mistake is run first and checked later, so that the verdict spoils nothing.
    const checks = cell.kind === "exercise" && Boolean(cell.check);
    const first = cell.after ? "diagnose" : checks ? "check" : "run";
    const starters = [button(say(first), () => this.run(checks), { class: "primary" })];
    if (cell.check && !checks) starters.push(button(say("check"), () => this.run(true)));
    const outputs = (this.outputs = new Outputs(element, starters));
    this.resetter = button("", () => this.reset(), { class: "quiet" });
    const keys = html("span", { class: "keys", id: `keys-${cell.id}` }, say("keys"));
    const parts = [starters, outputs.stopper, outputs.state, keys, this.resetter];
    const controls = html("div", { class: "controls" }, ...parts);
    const input = element.querySelector(".cell_input");
    input.after(controls, this.warning, this.versions, outputs.element);
    if (checks) element.querySelector(".cell_output")?.remove();

    whenNear(element, async () => {
      const { makeEditor } = await import("./editor.js");
      this.editor = makeEditor({
        code: codeOf(cell),
        attributes: { "aria-label": say("editor", cell).trim(), "aria-describedby": keys.id },
        changed: (code) => this.edit(code),
        run: () => this.run(checks),
      });
      input.replaceChildren(html("div", { class: "highlight" }, this.editor.element));
    });
    answers.addEventListener("change", () => this.refresh());
    this.refresh();
  }

  load = () => load(plan.name, this.cell.id);
  save = (changes) => save(plan.name, this.cell.id, changes);

  refresh() {
    const code = codeOf(this.cell);
    this.editor?.set(code);
    this.warning.hidden = storageWorks();
    this.resetter.textContent = say(this.discarded == null ? "reset" : "undoReset");
    this.resetter.hidden = this.discarded == null && code === this.cell.code;
    this.listVersions(this.load().others ?? []);
  }

  // The other versions of this answer, each with a way to bring it into the editor.
  listVersions(others) {
    if (this.listed === JSON.stringify(others)) return;
    this.listed = JSON.stringify(others);
    const rest = (version) => (this.load().others ?? []).filter((o) => o.code !== version.code);
    const swap = (version) => {
      const own = this.load();
      const passed = version.definitions == null ? own : version;
      this.outputs.clear();
      this.save({ ...passed, code: version.code, others: [own, ...rest(version)] });
    };
    const entry = (version) =>
      html(
        "details",
        { class: "note", open: "" },
        html("summary", {}, say("otherVersion")),
        listing(version.code),
        button(say("swapVersion"), () => swap(version)),
        button(say("deleteVersion"), () => this.save({ others: rest(version) }), {
          class: "quiet",
        }),
      );
    this.versions.replaceChildren(...others.map(entry));
  }

  edit(code) {
    this.discarded = null;
    this.outputs.element.classList.add("stale");
    this.save({ code });
    startPython(); // it will be ready by the time that they are
  }

  reset() {
    const [code, back] = [codeOf(this.cell), this.discarded];
    this.discarded = back == null ? code : null;
    this.outputs.clear();
    if (back == null) this.save({ code: undefined });
    else if (code === this.cell.code) this.save({ code: back });
    // Another tab has written here since. Its work stays, and ours is kept beside it.
    else this.save({ others: [...(this.load().others ?? []), { code: back }] });
  }

  run(checking) {
    if (this.outputs.job) return;
    keepStorage();
    const current = plan.cells.map((each) => ({ ...each, code: codeOf(each) }));
    const at = plan.cells.indexOf(this.cell);
    // An example that stands alone, with lines to run after it, borrows nothing from the others.
    const before = this.cell.after ? [] : current.slice(0, at);
    const results = this.outputs.element;
    this.element.querySelector(".cell_output")?.remove();
    const done = ({ answer }) => {
      if (answer) this.save(answer);
      if (!results.hasChildNodes()) results.append(note(say("noOutput")));
    };
    this.outputs.run({ cell: current[at], setup: plan.setup, before, checking }, { done });
  }
}
