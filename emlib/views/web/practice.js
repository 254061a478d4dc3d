// A problem to work by hand. Python has worked every box beforehand, so this only compares numbers.

import { html, obey } from "./dom.js";
import { say } from "./words.js";

// A decimal or a fraction, as people type them: 0.25, .25, 0,25, 1/4, −１．５. Otherwise NaN.
function readNumber(typed) {
  const plain = typed
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−‐–—ー]/g, "-")
    .replace(/[,、。]/g, ".")
    .replace(/[÷・]/g, "/");
  const number = String.raw`\s*([+-]?)\s*(\d+\.?\d*|\.\d+)\s*`;
  const [, sign, above, lowerSign = "", below = "1"] =
    new RegExp(`^${number}(?:/${number})?$`).exec(plain) ?? [];
  const value = Number(sign + above) / Number(lowerSign + below);
  return Number.isFinite(value) ? value : NaN;
}

// The names of the slips that come nearest to a wrong number, if rounding could explain the rest.
function slipsNear(typed, { value, accepted: [low, high], slips }) {
  const distance = ([, slip]) => Math.abs(typed - slip);
  const slack = ([, slip]) => ((high - low) / 2) * Math.min(Math.max(Math.abs(slip / value), 1), 4);
  const near = slips.filter((slip) => distance(slip) <= slack(slip));
  const least = Math.min(...near.map(distance));
  return [...new Set(near.filter((slip) => distance(slip) < least + 1e-9).map(([name]) => name))];
}

// Only for emlib's own markup, which holds no user's text.
function fromMarkup(markup) {
  return Object.assign(html("template"), { innerHTML: markup }).content;
}

// The host gets an `emlib-work` event at each change, whose detail `restore` takes back.
export class Practice {
  constructor(parent, { problems, hints }) {
    this.problems = problems;
    this.hints = hints;
    this.seen = new Set(); // the variants whose working has been shown
    const button = (word, action) => {
      const element = html("button", { type: "button", class: `em-${word}` }, say(word));
      element.addEventListener("click", action);
      return element;
    };
    this.sheet = html("div");
    this.verdict = html("div", { id: "verdict", class: "em-verdict", role: "status" });
    this.count = html("span", { class: "em-quiet" });
    this.toggle = button("showWorking", () => this.showWorking());
    const check = button("check", () => this.check(true));
    const another = button("another", () => this.another());
    this.actions = html("div", { class: "em-actions" }, check, this.toggle, another, this.count);
    this.root = html("div", { class: "em-view em-practice" }, this.sheet, this.actions);
    parent.append(this.root);
    this.show(0, []);
  }

  show(variant, typed) {
    const { statement, solution, boxes } = this.problems[variant];
    this.variant = variant;
    this.sheet.replaceChildren(fromMarkup(statement));
    const workings = fromMarkup(solution).querySelectorAll(".em-boxes");
    for (const [i, line] of this.sheet.querySelectorAll(".em-boxes").entries()) {
      workings[i].className = "em-solution";
      line.after(workings[i]);
    }
    this.inputs = [...this.sheet.querySelectorAll(".em-blank")].map((blank, i) => {
      const input = this.input(boxes[i].label, typed[i] ?? "");
      blank.replaceWith(input, html("span", { class: "em-mark", "aria-hidden": "true" }));
      return input;
    });
    this.count.textContent = say("variant", { n: variant + 1, all: this.problems.length });
    this.showWorking(false);
    this.tell(this.inputs[0], "", say("howToType"));
  }

  input(label, typed) {
    // A phone's decimal keypad has no minus sign and no slash, so this asks for the usual one.
    const plain = { autocomplete: "off", spellcheck: "false", maxlength: 24, enterkeyhint: "next" };
    const input = html("input", { type: "text", "aria-label": label, value: typed, ...plain });
    input.addEventListener("keydown", (event) => {
      if (!event.isComposing) obey(event, { Enter: () => this.check(true) });
    });
    input.addEventListener("input", () => {
      this.mark(input, "");
      this.report(false);
    });
    return input;
  }

  mark(input, state) {
    input.className = state && `em-${state}`;
    input.setAttribute("aria-invalid", state === "wrong");
  }

  // The verdict stands under the stage that it is about, where a phone shows it with the box.
  tell(input, state, ...sentences) {
    const stage = input.closest("li");
    if (this.verdict.parentNode !== stage) stage.append(this.verdict);
    for (const each of this.inputs) each.removeAttribute("aria-describedby");
    input.setAttribute("aria-describedby", "verdict");
    this.verdict.dataset.state = state;
    this.verdict.replaceChildren(...sentences.map((sentence) => html("p", {}, sentence)));
  }

  // Marks the boxes as far as the first wrong one. Empty boxes are passed over.
  check(asked) {
    const { boxes } = this.problems[this.variant];
    const numbers = this.inputs.map((input) => readNumber(input.value));
    const empty = this.inputs.map((input) => !input.value.trim());
    const right = boxes.map(
      ({ accepted: [low, high] }, i) => low <= numbers[i] && numbers[i] <= high,
    );
    const wrong = right.findIndex((isRight, i) => !isRight && !empty[i]);
    for (const [i, input] of this.inputs.entries()) {
      const reached = right[i] && (wrong < 0 || i < wrong);
      this.mark(input, reached ? "right" : "");
    }
    const next = wrong < 0 ? empty.indexOf(true) : wrong;
    const input = this.inputs.at(next);
    const solved = next < 0 && !this.seen.has(this.variant);
    if (wrong >= 0) {
      this.mark(input, "wrong");
      this.tell(input, "wrong", ...this.explain(numbers[wrong], boxes[wrong]));
    } else if (next < 0) this.tell(input, "right", say(solved ? "solved" : "solvedWithHelp"));
    else this.tell(input, "", say(right.includes(true) ? "soFar" : "howToType", boxes[next]));
    if (!asked) return;
    if (next >= 0) input.focus();
    this.verdict.scrollIntoView({ block: "nearest" });
    this.report(solved);
  }

  explain(number, box) {
    if (Number.isNaN(number)) return [say("unreadable", box)];
    const hints = slipsNear(number, box).map((name) => this.hints[name]);
    return [say(hints.length ? "slipped" : "firstWrong", box), ...hints];
  }

  showWorking(shown = !this.root.classList.contains("em-worked")) {
    this.root.classList.toggle("em-worked", shown);
    this.toggle.setAttribute("aria-pressed", shown);
    if (shown) this.seen.add(this.variant);
  }

  another() {
    this.show((this.variant + 1) % this.problems.length, []);
    this.inputs[0].focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
    this.report(false);
  }

  report(solved) {
    const detail = { variant: this.variant, typed: this.inputs.map(({ value }) => value), solved };
    this.root.dispatchEvent(
      new CustomEvent("emlib-work", { detail, bubbles: true, composed: true }),
    );
  }

  restore({ variant = 0, typed = [] }) {
    if (!this.problems[variant]) return;
    this.show(variant, typed);
    this.check(false);
  }
}
