// The objective and its bound over the run, and a close-up of the latest rise.

import { drawAxes, labelWidth, linear } from "./axes.js";
import { clamp, fontSize, html, polyline, refill, setAttributes, svg } from "./dom.js";
import { along, mix, significant, ticks } from "./numbers.js";
import { say } from "./words.js";

export class Chart {
  constructor() {
    this.readout = html("div", { class: "em-readout" });
    this.picture = svg("svg", { class: "em-axes", "aria-hidden": "true" });
    this.area = html("div", { class: "em-curve" }, this.picture);
    this.bar = html("div", { class: "em-rise" }, html("i"), html("i"));
    this.parts = html("div", { class: "em-parts" });
    this.gauge = html("div", { class: "em-gauge" }, this.bar, this.parts);
    this.element = html("div", { class: "em-chart" }, this.readout, this.area, this.gauge);
  }

  layout(scene, preview) {
    const { curve, frames } = (this.scene = scene);
    const [width, height] = [this.area.clientWidth, this.area.clientHeight];
    const em = (this.em = fontSize(this.area));
    // A cost, such as K-means' J, is minus the objective: its axis is the same one upside down.
    const { sign } = curve;
    const shown = curve.limits.map((value) => sign * value).sort((a, b) => a - b);
    const marks = ticks(shown, height / (3.5 * em));
    const upright = linear(shown, [height - 2.7 * em, 0.4 * em]);
    this.gauge.hidden = !curve.bounded;
    const left = labelWidth(marks, em) + 0.6 * em;
    const box = { left, right: width - 0.8 * em, top: 0.4 * em, bottom: height - 2.7 * em };
    const root = linear([0, Math.sqrt(curve.last)], [box.left + 0.4 * em, box.right - 0.4 * em]);
    this.x = (iteration) => root(Math.sqrt(iteration));
    this.y = (objective) => upright(sign * objective);
    this.box = box;
    const counts = curve.ticks.map((value) => ({ value, label: String(value) }));
    const [w, h] = [Math.max(box.right - left, 1), Math.max(box.bottom - box.top, 1)];
    const viewBox = `${left} ${box.top} ${w} ${h}`;
    this.lines = Object.fromEntries(
      ["whole", "bound", "objective"].map((name) => [name, svg("path", { class: `em-${name}` })]),
    );
    const whole = preview ? this.places(scene.course ?? frames, "objective") : [];
    this.lines.whole.setAttribute("d", polyline(whole));
    this.falls = svg("g", { class: "em-falls" });
    this.dot = svg("circle", { class: "em-now", r: 0.3 * em });
    const start = say(sign > 0 ? "startsAt" : "startsAbove", {
      value: significant(sign * curve.start, 4),
    });
    const corner = {
      x: box.right - 0.3 * em,
      y: sign > 0 ? box.bottom - 0.4 * em : box.top + em,
      "text-anchor": "end",
    };
    this.picture.replaceChildren(
      ...drawAxes(box, em, [this.x, counts, say("iterations")], [upright, marks, ""]),
      svg("svg", { x: left, y: box.top, width: w, height: h, viewBox }, Object.values(this.lines)),
      svg("text", corner, curve.start_is_below ? start : ""),
      this.falls,
      this.dot,
    );
  }

  places(frames, name) {
    return frames
      .filter((frame) => frame[name] != null)
      .map((frame) => [this.x(frame.index / 2), clamp(this.y(frame[name]), -1e5, 1e5)]);
  }

  draw(from, to, t) {
    const { frames, curve } = this.scene;
    const pick = ({ index, objective, bound }) => ({ index, objective, bound });
    const now = mix(pick(frames[from]), pick(frames[to]), t);
    const past = [...frames.slice(0, Math.min(from, to) + 1), now];
    for (const name of ["objective", "bound"]) {
      this.lines[name].setAttribute("d", polyline(this.places(past, name)));
    }
    const [[cx, cy]] = this.places([now], "objective");
    setAttributes(this.dot, { cx, cy: clamp(cy, this.box.top, this.box.bottom) });
    const fallen = past.filter(({ index }) => curve.falls.includes(index));
    const marks = this.places(fallen, "objective").map(([x, y]) => svg("text", { x, y }, "▼"));
    this.falls.replaceChildren(...marks);
    this.bar.lastChild.style.width = `${100 * mix(this.gapShare(from), this.gapShare(to), t)}%`;
  }

  // The gap is far too small to see on the curve, so the gauge's full width is one iteration's rise.
  gapShare(at) {
    const { phase, objective, bound, before } = this.scene.frames[at];
    if (phase !== "M" || bound == null || objective <= before) return 0;
    return clamp((objective - bound) / (objective - before), 0, 1);
  }

  describe(at) {
    const { frames, words, curve } = this.scene;
    const { phase, index, objective, bound, before } = frames[at];
    const key = (name, text) => html("span", { class: `em-key-${name}` }, text);
    const value = html("b", {}, along(curve.sign * objective, curve.limits, 20000));
    refill(
      this.readout,
      html("span", {}, key("objective", words.objective), " ", value),
      curve.bounded ? key("bound", say(this.scene.objectiveIsBound ? "held" : "bound")) : "",
    );
    // Differences this small are rounding error.
    const amount = (x) => significant(Math.abs(x) < 1e-12 * Math.abs(objective) ? 0 : x);
    const previous = frames[at - 1];
    const reference =
      phase === "M" ? before : previous?.index === index - 1 ? previous.bound : null;
    const rise =
      bound == null || reference == null ? null : amount(curve.sign * (bound - reference));
    const change = rise?.startsWith("−") ? rise : `+${rise}`;
    this.gauge.classList.toggle(
      "em-idle",
      bound == null || (phase === "M" && amount(objective - before) === "0"),
    );
    refill(
      this.parts,
      html(
        "span",
        {},
        say(bound == null ? "noBound" : rise ? "boundRise" : "boundSet", { phase, change }),
      ),
      html("b", {}, bound == null ? "" : `${words.gap} ${amount(objective - bound)}`),
    );
  }
}
