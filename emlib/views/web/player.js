// The player: linked views of one scene, all showing the same half-step.

import { Chart } from "./chart.js";
import { checkbox, html, obey, refill } from "./dom.js";
import { tint } from "./ink.js";
import { Notice } from "./notice.js";
import { along, mix, unpack } from "./numbers.js";
import { fullScreen } from "./screen.js";
import { Stage } from "./stage.js";
import { besideTable, parameterTable, workingTable } from "./tables.js";
import { Transport, iconButton } from "./transport.js";
import { say } from "./words.js";

const part = (name, ...children) => html("div", { class: `em-${name}` }, ...children);

export class Player {
  scene = null;
  draft = null; // shapes under the hand, drawn in place of the start's until Python catches up
  chosen = null; // the point whose E step is worked out
  hint = ""; // in place of the start's caption
  moment = [0, 0, 1];
  afterDraw = () => {};

  stage = new Stage();
  chart = new Chart();
  alarm = new Notice("alarm");
  title = html("h1");
  banner = part("banner", this.title);
  phase = part("phase");
  caption = part("caption");
  heading = part("heading", this.phase, this.caption);
  numbers = part("numbers");
  beside = part("beside"); // numbers that are part of the picture, and so are always shown
  outcome = part("outcome");
  working = part("working");
  equations = part("equations");
  notes = part("notes");
  root = html("div", { class: "em-view em-player", role: "group" });

  // With `preview`, the picture also shows where the run is going.
  constructor(parent, { mathml, details = true, labelled = false, preview = false }) {
    this.mathml = mathml;
    this.labelled = labelled;
    this.preview = preview;
    parent.append(this.root);
    this.transport = new Transport(this.root, {
      show: (from, to, t) => this.show(from, to, t),
      pace: (at) => this.pace(at),
      describe: (at) => this.scene.frames[at].name,
    });
    this.toggleFullScreen = fullScreen(this.root);
    this.detailsButton = iconButton("details", () => this.showDetails(!this.details));
    this.transport.element.append(this.detailsButton, iconButton("full", this.toggleFullScreen));
    this.labelSwitch = checkbox(say("labels"), labelled, (checked) => {
      this.labelled = checked;
      this.layout();
      this.writeWorking();
    });
    const { stage, chart, alarm, transport } = this;
    const side = [
      chart.element,
      this.beside,
      this.numbers,
      this.outcome,
      alarm.element,
      this.working,
    ];
    const main = part("main", stage.element, part("side", side));
    this.root.append(
      part("rows", this.banner, this.heading, main, transport.element, this.equations, this.notes),
    );
    this.showDetails(details);
    this.listen();
    const resizes = new ResizeObserver(() => this.layout());
    resizes.observe(stage.element);
    resizes.observe(chart.area);
  }

  listen() {
    const { stage } = this;
    const point = (event) => {
      if (!this.draft) this.choose(stage.nearest(stage.locate(event), 1.1 * stage.em));
    };
    stage.element.addEventListener("pointermove", point);
    stage.element.addEventListener("pointerdown", point);
    stage.element.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") this.choose(null);
    });
    this.root.addEventListener("keydown", (event) => {
      const n = this.scene.stage.points.length;
      const points = {
        ArrowDown: () => this.choose(((this.chosen ?? -1) + 1) % n),
        ArrowUp: () => this.choose(((this.chosen ?? 0) + n - 1) % n),
      };
      obey(event, {
        ...(event.target.matches("select") || !n ? {} : points),
        f: this.toggleFullScreen,
        F: this.toggleFullScreen,
        Escape: () => (this.chosen == null ? this.leave() : this.choose(null)),
      });
    });
  }

  // Hands the keys back to the notebook. A page of its own has nobody else to give them to.
  leave() {
    if (this.root.matches(".em-full-screen")) this.toggleFullScreen();
    else this.root.getRootNode().host.closest("[tabindex]")?.focus({ preventScroll: true });
  }

  load(scene, at = 0) {
    this.scene = scene;
    this.unpacked = [];
    this.chosen = this.described = null;
    this.moment = [0, 0, 1];
    this.root.setAttribute("aria-label", say("player", scene.words));
    refill(this.title, scene.title);
    this.title.hidden = !scene.title;
    this.labelSwitch.hidden = !scene.stage.labels;
    refill(this.notes, scene.notes.join(" "));
    this.writeEquations(scene.equations);
    this.detailsButton.hidden = scene.stage.kind === "blank";
    // The tables take their room before the curve is measured.
    this.beside.replaceChildren(besideTable(scene, scene.frames[0]) ?? "");
    this.measure();
    this.transport.load(scene.frames.length, at);
  }

  writeEquations(equations) {
    const source = JSON.stringify(equations);
    if (source === this.written) return;
    this.written = source;
    const cards = Object.entries(equations)
      .filter(([, list]) => list.length)
      .map(([phase, list]) => {
        const items = list.map(([tex, number]) => {
          const item = html("span");
          item.innerHTML = this.mathml[tex]; // the model's own notation; no user's text comes this way
          item.append(html("small", {}, number ? `(${number})` : ""));
          return item;
        });
        return html("div", { "data-phase": phase }, html("b", {}, phase), html("div", {}, items));
      });
    this.equations.replaceChildren(...cards);
    // A second row of equations would squeeze the picture, so a long list shows one step at a time.
    this.equations.classList.toggle("em-stacked", Object.values(equations).flat().length > 4);
  }

  measure() {
    this.stage.layout(this.scene, this.labelled);
    this.chart.layout(this.scene, this.preview);
  }

  layout() {
    if (!this.scene) return;
    this.measure();
    this.redraw();
  }

  redraw() {
    const [from, to, t] = this.moment;
    this.show(from, to, t);
  }

  // An M step shares its E step's responsibilities.
  sharesAt(at) {
    const { frames, shares, palette, stage } = this.scene;
    const i = frames[at].iteration;
    if (!this.unpacked[i]) {
      const packed = shares[i];
      const floats = (text) => text && unpack(text, Float32Array);
      const gamma =
        packed && Float32Array.from(unpack(packed.gamma, Uint16Array), (g) => g / 65535);
      const logs = { logRho: floats(packed?.logRho), logWeight: floats(packed?.logWeight) };
      this.unpacked[i] = {
        ...packed,
        ...logs,
        gamma,
        ...tint(palette, gamma, stage.points.length),
      };
    }
    return this.unpacked[i];
  }

  show(from, to, t) {
    this.moment = [from, to, t];
    const { frames, ending } = this.scene;
    const centres = (this.scene.course ?? frames).map(({ shapes }) => shapes.mu);
    const ended = to === frames.length - 1 && t === 1 && !this.draft;
    const foreseen = this.preview && to === 0;
    this.shapes = this.draft ?? mix(frames[from].shapes, frames[to].shapes, t);
    this.stage.draw({
      between: [from, to],
      shapes: this.shapes,
      from: this.sharesAt(from),
      to: this.sharesAt(to),
      t,
      trail: this.draft ? [] : centres.slice(0, Math.min(from, to) + 1),
      ahead: this.preview ? centres : [],
      destination: foreseen ? frames.at(-1).shapes : null,
      ringed: ended || foreseen ? ending.points : [],
      failed: ended || foreseen ? ending.component : null,
      chosen: this.chosen,
    });
    this.chart.draw(from, to, t);
    if (this.described !== to || this.draft) this.describe(to);
    this.afterDraw();
  }

  describe(at) {
    this.described = at;
    const { frames, ending, words, curve } = this.scene;
    const { phase, iteration, caption, index, shapes } = frames[at];
    Object.assign(this.root.dataset, { phase, index });
    // Spoken aloud while playing, the captions would only interrupt one another.
    this.heading.setAttribute("aria-live", this.transport.playing ? "off" : "polite");
    const name = html("b", {}, say(phase));
    refill(this.phase, name, html("span", {}, say("iteration", { iteration })));
    refill(this.caption, (at === 0 && this.hint) || caption);
    for (const card of this.equations.children) {
      card.setAttribute("aria-current", card.dataset.phase === phase);
    }
    const { N_k } = this.sharesAt(at);
    refill(
      this.numbers,
      shapes.mu.length ? parameterTable(this.scene, this.draft ?? shapes, phase, N_k) : "",
    );
    this.beside.replaceChildren(besideTable(this.scene, frames[at]) ?? "");
    this.chart.describe(at);

    const { message, alarm } = ending;
    const value = along(curve.sign * frames.at(-1).objective, curve.limits, 20000);
    const ended = at === frames.length - 1;
    const forecast = say("outcome", { message, objective: words.objective, value });
    refill(this.outcome, alarm ? "" : this.preview ? forecast : ended ? message : "");
    const alarming = alarm && (ended || (this.preview && at === 0));
    this.alarm.set(alarming ? message : "");
    this.chart.element.classList.toggle("em-yielding", alarming || (ended && !this.preview));
    this.writeWorking();
  }

  choose(point) {
    if (point === this.chosen) return;
    this.chosen = point;
    this.redraw();
    this.writeWorking();
  }

  writeWorking() {
    // At the start, show the E step that is to come.
    const at = this.scene.frames[this.described]?.iteration ? this.described : 1;
    const [place, frame] = [this.stage.places[this.chosen], this.scene.frames[at]];
    this.working.hidden = !place || !frame;
    if (this.working.hidden) return;
    this.working.replaceChildren(
      ...workingTable(
        this.scene,
        this.chosen,
        frame.iteration,
        this.sharesAt(at),
        this.stage.labels,
      ),
    );
  }

  // Slow enough to read at first, then ever brisker.
  pace(at) {
    const haste = Math.max(0.86 ** Math.max(at - 3, 0), 0.1);
    return { move: 650 * haste, rest: at <= 4 ? 800 : 300 * haste };
  }

  showDetails(details) {
    this.details = details;
    this.numbers.hidden = this.equations.hidden = !details;
    this.root.classList.toggle("em-detailed", details);
    this.detailsButton.setAttribute("aria-pressed", details);
  }
}

export function mountPlayer(parent, view) {
  const player = new Player(parent, { ...view, labelled: true });
  player.load(view.scene);
  return player;
}
