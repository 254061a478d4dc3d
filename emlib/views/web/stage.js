// The main picture: its axes and scales, and the layers that are drawn on them.

import { drawAxes, labelWidth, linear } from "./axes.js";
import { drawComponents } from "./components.js";
import { clamp, fontSize, html, setAttributes, svg } from "./dom.js";
import { paintHoles } from "./holes.js";
import { blank, pile, swatch } from "./ink.js";
import { ticks } from "./numbers.js";
import { drawOwn } from "./own.js";
import { paintPoints } from "./points.js";
import { drawSeries, thread } from "./series.js";
import { drawTiles } from "./tiles.js";
import { say } from "./words.js";

export class Stage {
  constructor() {
    this.axes = svg("svg", { class: "em-axes", "aria-hidden": "true" });
    this.canvas = html("canvas");
    // An inner svg clips what it holds to the plotting area, and needs no id to do it.
    this.window = svg("svg", { class: "em-window" });
    this.overlay = svg("svg", { class: "em-overlay" }, this.window);
    this.legend = html("div", { class: "em-legend" });
    const layers = [this.axes, this.canvas, this.overlay, this.legend];
    this.element = html("div", { class: "em-stage" }, layers);
  }

  layout(scene, labelled) {
    const { stage, palette } = (this.scene = scene);
    const [width, height] = (this.size = [this.element.clientWidth, this.element.clientHeight]);
    const em = (this.em = fontSize(this.element));
    // During a drag, one scene after another has the same points on the same axes.
    const plan = JSON.stringify([
      stage,
      palette.colours,
      labelled,
      this.size,
      em,
      devicePixelRatio,
    ]);
    if (plan === this.plan) return;
    this.plan = plan;
    this.labels = labelled ? stage.labels : null;
    const names = this.labels?.names.slice(0, 10) ?? [];
    const keys = names.map((name, i) => html("span", {}, swatch(palette, i, "currentColor"), name));
    this.legend.replaceChildren(...keys);
    this.painted = null;
    this.places = [];
    this.axes.replaceChildren();
    this.window.replaceChildren();
    this.ready = width > 8 * em && height > 5 * em;
    this.element.dataset.kind = stage.kind;
    if (!this.ready || stage.kind === "tiles" || stage.kind === "blank") return;

    this.line = stage.kind === "line";
    this.handful = this.line && !stage.edges;
    const floor = -(this.handful ? 0.2 : 0.09) * stage.ceiling;
    let [xs, ys] = [stage.limits[0], stage.limits[1] ?? [floor, stage.ceiling]];
    this.series = stage.kind === "series";
    const n = stage.points.length;
    if (this.series) [xs, ys] = [[stage.first - 0.02 * n, stage.first + 1.07 * n], xs];
    const left = 2.1 * em + labelWidth(ticks(ys, height / (5 * em)), em);
    const box = (this.box = {
      left,
      right: width - 0.6 * em,
      top: 0.4 * em,
      bottom: height - 2.8 * em,
    });
    const [w, h] = [box.right - box.left, box.bottom - box.top];
    if (stage.equal) {
      const unit = Math.max((xs[1] - xs[0]) / w, (ys[1] - ys[0]) / h);
      const widen = ([a, b], pixels) => [-1, 1].map((side) => (a + b + side * unit * pixels) / 2);
      [xs, ys] = [widen(xs, w), widen(ys, h)];
    }
    this.x = linear(xs, [box.left, box.right]);
    this.y = linear(ys, [box.bottom, box.top]);
    const fits = (tick) => this.x(tick.value) + labelWidth([tick], em) / 2 <= width;
    const spacing = Math.max(5 * em, 1.6 * labelWidth(ticks(xs, 5), em));
    const xTicks = ticks(xs, w / spacing)
      .filter(fits)
      .filter(({ value }) => !this.series || Number.isInteger(value));
    const yTicks = ticks(ys, h / (4.5 * em)).filter(({ value }) => !this.line || value >= 0);
    const [xTitle, yTitle = say("density")] = this.series
      ? [say("time"), ...stage.titles]
      : stage.titles;
    this.axes.append(...drawAxes(box, em, [this.x, xTicks, xTitle], [this.y, yTicks, yTitle]));
    const viewBox = `${box.left} ${box.top} ${w} ${h}`;
    setAttributes(this.window, { x: box.left, y: box.top, width: w, height: h, viewBox });
    this.legend.style.left = `${box.left + 0.5 * em}px`;
    // A point with a hole has no place until an E step gives it one.
    stage.points.forEach((point, i) => {
      if (!point.includes(null))
        this.places[i] = this.place(this.series ? [stage.first + i, point[0]] : point);
    });
    if (this.series) this.axes.append(thread(this));
    this.radius = em * clamp((this.series ? 3.6 : 3.2) / Math.sqrt(n), 0.14, 0.3);
    if (this.handful) {
      this.radius = Math.min(0.8 * em, 0.05 * h);
      this.places.forEach((place, i) => {
        place[1] = box.bottom - this.radius * (1.2 + 0.5 * pile(stage.points.flat(), i));
      });
    }
  }

  // On a line, the points lie in a strip under the histogram.
  place(point) {
    const [x, y] = this.toScreen(point);
    return [x, this.line ? y + 1.05 * this.em : y];
  }

  toScreen([x, y = 0]) {
    return [this.x(x), this.y(y)];
  }

  /** @param {number[]} place */
  toData([x, y]) {
    return this.line ? [this.x.invert(x)] : [this.x.invert(x), this.y.invert(y)];
  }

  // Where a pointer event is, in the stage's own pixels.
  locate(event) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const zoom = this.size[0] / width;
    return [(event.clientX - left) * zoom, (event.clientY - top) * zoom];
  }

  /** @param {number[]} place */
  nearest([x, y], reach) {
    let [best, least] = [null, reach];
    this.places.forEach(([px, py], i) => {
      const distance = Math.hypot(px - x, py - y);
      if (distance < least) [best, least] = [i, distance];
    });
    return best;
  }

  // A moment holds the shapes to draw, and two sets of shares with the fraction t between them.
  draw(moment) {
    if (!this.ready) return;
    if (this.scene.stage.kind === "blank") return drawOwn(this, moment);
    if (this.scene.stage.kind === "tiles") {
      const pen = blank(this.canvas, ...this.size);
      pen.fillStyle = getComputedStyle(this.element).color;
      this.places = drawTiles(pen, this.size, this.em, this.scene, moment);
      return;
    }
    // An M step leaves the colours alone, and painting thousands of points is the slow part.
    const settled =
      moment.from === moment.to || moment.t === 1 ? (moment.to.gamma ?? "grey") : null;
    if (!settled || settled !== this.painted) {
      for (const i of this.scene.stage.holed) delete this.places[i];
      paintPoints(this, moment);
      paintHoles(this, moment);
    }
    this.painted = settled;
    this.window.replaceChildren(
      ...drawComponents(this, moment, this.series ? drawSeries : undefined),
    );
  }

  // A centre beyond the axes waits at their edge, so that it can still be seen and picked up.
  /** @param {number[]} place */
  pin([x, y]) {
    const [{ left, right, top, bottom }, margin] = [this.box, 0.7 * this.em];
    return [clamp(x, left + margin, right - margin), clamp(y, top + margin, bottom - margin)];
  }
}
