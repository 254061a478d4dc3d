// A place for what Python sends while it works, with a Stop button and a word on its state.

import { button, html, note, say } from "./page.js";
import { ask } from "./python.js";
import { watchWidth } from "./reading.js";
import { blame } from "./release.js";
import { mounted, showView } from "./views.js";

const MARKS = { passed: "✓", failed: "✗", unattempted: "○", undecided: "?" };

const withCode = (text) => text.split("`").map((s, i) => (i % 2 ? html("code", {}, s) : s));

export function listing(text, kind = "") {
  const element = html("pre", { class: kind }, text);
  watchWidth(element);
  return element;
}

function jupyterNote() {
  const href = document.getElementById("in-jupyter") ? "#in-jupyter" : "docs/installing.html";
  return note(say("needsJupyter"), " ", html("a", { href }, say("howJupyter")));
}

// An element for each kind of output that runner/output.py sends.
const OUTPUTS = {
  text: ({ text }) => listing(text, "printed"),
  note: ({ text }) => note(text),
  unreadable: () => note(say("tableUnreadable")),
  cut: () => note(say("cut")),
  view: () => html("div", { class: "view" }),
  absent: ({ names }) => note(withCode(say("absent", { names: `\`${names.join("`, `")}\`` }))),
  verdict: ({ status, headline, details }) =>
    html(
      "div",
      { class: `verdict ${status}` },
      html("strong", {}, `${MARKS[status]} `, withCode(headline)),
      details.map((part) =>
        part.listing ? listing(part.text) : html("p", {}, withCode(part.text)),
      ),
    ),
  error: ({ text, jupyter, cell }) =>
    html(
      "div",
      {},
      cell && note(say("earlierError"), " ", html("a", { href: `#cell-${cell}` }, say("goToCell"))),
      listing(text, "error"),
      jupyter && jupyterNote(),
    ),
};

export class Outputs {
  element = html("div", { class: "results", "aria-live": "polite" });
  state = html("span", { class: "state", role: "status" });
  stopper = button(say("stop"), () => this.job.abort(), { hidden: "" });
  handlers = {}; // for kinds of output that the owner shows in its own way

  // `owner` is marked as busy during a job, and `starters` are the buttons that begin one.
  constructor(owner, starters) {
    this.owner = owner;
    this.starters = starters;
  }

  show(output) {
    if (output.kind in this.handlers) return this.handlers[output.kind](output);
    const last = this.element.lastElementChild;
    if (output.kind === "text" && last?.matches(".printed")) return last.append(output.text);
    const element = this.element.appendChild(OUTPUTS[output.kind](output));
    if (output.kind !== "view") return;
    showView(element, output.view).then(
      () => output.ended && mounted.get(element).transport.jump(Infinity),
      async () => element.append(note(say(await blame("loadFailed")))),
    );
  }

  clear() {
    this.job?.abort();
    this.setJob(null);
    this.element.replaceChildren();
    this.element.classList.remove("stale");
  }

  setJob(job) {
    this.job = job;
    const stranded = !job && document.activeElement === this.stopper;
    this.stopper.hidden = !job;
    if (stranded) this.starters[0]?.focus();
    this.starters.forEach((each) => each.setAttribute("aria-disabled", Boolean(job)));
    this.state.textContent = job ? say("running") : "";
    this.owner.setAttribute("aria-busy", Boolean(job));
  }

  // Takes the place of any job that is running. `done` gets Python's reply, if there is one.
  async run(request, { done, file }) {
    this.clear();
    const job = new AbortController();
    this.setJob(job);
    try {
      const output = (piece) => this.show(piece);
      const reply = await ask(request, { output, signal: job.signal, file });
      done?.(reply);
    } catch (error) {
      if (this.job === job) this.element.append(note(error.message));
    }
    if (this.job === job) this.setJob(null);
  }
}
