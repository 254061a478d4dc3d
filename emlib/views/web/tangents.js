// The log-likelihood in one parameter, the bound under it, and the data shared out by q.

import { drawAxes, labelWidth, linear } from "./axes.js";
import { clamp, fontSize, html, polyline, svg } from "./dom.js";
import { pile, slices } from "./ink.js";
import { fixed, mix, ticks } from "./numbers.js";
import { Session } from "./session.js";
import { Transport } from "./transport.js";
import { say } from "./words.js";

const normal = (x, mu, sd) => Math.exp(-(((x - mu) / sd) ** 2) / 2) / (sd * Math.sqrt(2 * Math.PI));

function heightAt(grid, curve, value) {
  const i = clamp(
    grid.findLastIndex((x) => x <= value),
    0,
    grid.length - 2,
  );
  return mix(curve[i], curve[i + 1], (value - grid[i]) / (grid[i + 1] - grid[i]));
}

// The state a fraction t of the way between two steps. Step 2i + 1 builds bound i.
function moment(scene, from, to, t) {
  const [a, b] = [scene.steps[from], scene.steps[to]];
  const [i, j] = [from, to].map((step) => Math.max(Math.floor((step - 1) / 2), 0));
  return {
    value: mix(a.value, b.value, t),
    pi: mix(a.pi, b.pi, t),
    mu: mix(a.mu, b.mu, t),
    bound: mix(scene.bounds[i], scene.bounds[j], t),
    shares: mix(scene.shares[i], scene.shares[j], t), // of each bar, or of each pie
    chosen: mix(Math.sign(from), Math.sign(to), t), // 0 until there is a q
    passed: t === 1 ? j : Math.max(i, j),
  };
}

// Axes in a box, and a nested svg that clips whatever runs past its edges.
function panel(box, em, [xs, xTitle], [ys, yTicks]) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const [x, y] = [linear(xs, [box.left, box.right]), linear(ys, [box.bottom, box.top])];
  const viewBox = `${box.left} ${box.top} ${width} ${height}`;
  const inside = svg("svg", { x: box.left, y: box.top, width, height, viewBox });
  const axes = drawAxes(box, em, [x, ticks(xs, width / (6 * em)), xTitle], [y, yTicks, ""]);
  return { box, x, y, inside, parts: [svg("g", { class: "em-axes" }, axes), inside] };
}

function drawCurves(scene, { box, x, y }, now) {
  const { grid, objective } = scene;
  const line = (kind, curve) =>
    svg("path", { class: kind, d: polyline(grid.map((at, g) => [x(at), y(curve[g])])) });
  const dot = (kind, at, curve, r) =>
    svg("circle", { class: kind, cx: x(at), cy: y(heightAt(grid, curve, at)), r });
  const [low, high] = [now.bound, objective].map((curve) => y(heightAt(grid, curve, now.value)));
  const earlier = scene.bounds.slice(0, now.passed);
  const visited = scene.steps.slice(0, 2 * now.passed + 1);
  return [
    ...earlier.map((bound) => line("em-earlier", bound)),
    svg("path", { class: "em-plumb", d: `M${x(now.value)} ${high}V${box.bottom}` }),
    line("em-objective", objective),
    ...visited.map(({ value }) => dot("em-visited", value, objective, 2.5)),
    svg(
      "g",
      { opacity: now.chosen },
      line("em-bound", now.bound),
      svg("path", { class: "em-gap", d: `M${x(now.value)} ${low}V${high}` }),
      dot("em-on-bound", now.value, now.bound, 6),
    ),
    dot("em-on-objective", now.value, objective, 4.5),
  ];
}

// Component k's colour, which is grey until there is a q.
const inkOf = ({ colours, grey }, now, k) =>
  `fill: color-mix(in srgb, ${colours[k]} ${100 * now.chosen}%, ${grey})`;

function drawBars(scene, { x, y }, now) {
  return now.shares.flatMap((shares, b) => {
    let base = 0;
    return shares.map((share, k) => {
      const [left, right] = [x(scene.edges[b]) + 0.5, x(scene.edges[b + 1]) - 0.5];
      const d = `M${left} ${y(base)}H${right}V${y((base += share))}H${left}z`;
      return svg("path", { class: "em-bar", d, style: inkOf(scene, now, k) });
    });
  });
}

function drawPies(scene, { box, x, y }, now) {
  const radius = (box.bottom - y(0)) / 2.4;
  return scene.pies.flatMap((at, n) => {
    const centre = [x(at), box.bottom - radius * (1.2 + 0.5 * pile(scene.pies, n))];
    return slices(centre, radius, now.shares[n]).map((d, k) =>
      svg("path", { class: "em-pie", d, style: inkOf(scene, now, k) }),
    );
  });
}

// The heights that the panel of the data spans. Pies have a strip under the curves.
function dataHeights({ pies, shares, steps, sd }) {
  if (!pies) return [0, 1.05 * Math.max(...shares[0].map((bar) => bar.reduce((a, b) => a + b)))];
  const top = Math.max(...steps.flatMap(({ pi }) => pi.map((p, k) => p * normal(0, 0, sd[k]))));
  return [-0.45 * top, 1.05 * top];
}

function drawData(scene, panel, now) {
  const { x, y } = panel;
  const places = Array.from({ length: 241 }, (_, i) => mix(x.limits[0], x.limits[1], i / 240));
  const components = scene.colours.map((stroke, k) => {
    const points = places.map((at) => [x(at), y(now.pi[k] * normal(at, now.mu[k], scene.sd[k]))]);
    return svg("path", { class: "em-part", d: polyline(points), stroke });
  });
  return [...(scene.pies ? drawPies : drawBars)(scene, panel, now), ...components];
}

export class Stepper {
  scene = null;
  picture = svg("svg", { class: "em-climb", role: "img" });
  caption = html("p", { class: "em-caption", "aria-live": "polite" });
  amounts = ["objective", "bound", "gap"].map((kind) => html("b", { class: `em-${kind}` }));
  slider = html("input", { type: "range", min: 0, max: 100 });
  root = html("div", { class: "em-view em-tangents" });

  constructor(parent, view, ask) {
    const { root, picture, slider } = this;
    parent.append(root);
    this.transport = new Transport(root, {
      show: (from, to, t) => this.show(from, to, t),
      pace: (to) => (to < 10 ? { move: 700, rest: 500 } : { move: 300, rest: 100 }),
      describe: (at) => this.scene.steps[at].caption,
    });
    this.buttons = ["E", "M"].map((phase) => {
      const button = html("button", { type: "button", class: "em-half", value: phase }, say(phase));
      button.addEventListener("click", () => {
        root.focus({ preventScroll: true }); // a disabled button would drop the keyboard's focus
        this.transport.step(1);
      });
      return button;
    });
    this.transport.element.prepend(...this.buttons);
    const [total, bound, gap] = this.amounts;
    const sum = [say("likelihood"), total, `= ${say("lowerBound")}`, bound, `+ ${say("gap")}`, gap];
    const restart = html("div", { class: "em-restart" }, say("restart"), slider);
    root.append(html("p", {}, sum), picture, restart, this.caption, this.transport.element);
    if (!ask) {
      // A page of its own, which has no Python to work out another start.
      restart.remove();
      root.classList.add("em-page");
      root.prepend(html("h1", {}, view.title));
      root.focus();
    }

    this.session = new Session(root, ask, view.reply, ({ scene }) => this.load(scene));
    this.session.draw();
    picture.addEventListener("click", ({ clientX, clientY }) => {
      const at = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
      const { box, x } = this.curves;
      if (ask && at.y <= box.bottom) this.session.request({ at: x.invert(at.x) });
    });
    // The same from the keyboard. Here the arrow keys are the slider's, not the run's.
    slider.addEventListener(
      "keydown",
      (event) => event.key.startsWith("Arrow") && event.stopPropagation(),
    );
    slider.addEventListener("input", () => {
      const [low, high] = this.curves.x.limits;
      this.session.request({ at: mix(low, high, slider.valueAsNumber / 100) });
    });
    new ResizeObserver(() => {
      this.layout();
      this.show(this.transport.at, this.transport.at, 1);
    }).observe(picture);
  }

  load(scene) {
    this.scene = scene;
    this.layout();
    this.slider.setAttribute("aria-label", say("startSlider", scene));
    const place = linear(this.curves.x.limits, [0, 100])(scene.steps[0].value);
    if (!this.session.busy) this.slider.value = place;
    this.transport.load(scene.steps.length, 0);
  }

  layout() {
    const { scene, picture } = this;
    const em = fontSize(picture);
    const yTicks = ticks(scene.heights, 5);
    const left = labelWidth(yTicks, em) + 0.6 * em;
    const right = Math.max(picture.clientWidth - 0.8 * em, left + em);
    const box = (top, bottom) => ({ left, right, top: top * em, bottom: bottom * em });
    const height = picture.clientHeight / em || 33;
    const split = 0.82 * height - 2.8; // the top of the data's panel
    const xs = [scene.grid[0], scene.grid.at(-1)];
    this.curves = panel(box(0.4, split - 3.3), em, [xs, scene.symbol], [scene.heights, yTicks]);
    const lower = box(split, height - 2.8);
    this.data = panel(lower, em, [scene.span, scene.column], [dataHeights(scene), []]);
    picture.replaceChildren(...this.curves.parts, ...this.data.parts);
  }

  show(from, to, t) {
    const { scene, caption, curves, data } = this;
    const now = moment(scene, from, to, t);
    curves.inside.replaceChildren(...drawCurves(scene, curves, now));
    data.inside.replaceChildren(...drawData(scene, data, now));
    const [high, low] = [scene.objective, now.bound].map((c) => heightAt(scene.grid, c, now.value));
    [high, low, high - low].forEach((amount, i) => {
      this.amounts[i].textContent = to || !i ? fixed(amount, 2) : "?";
    });
    if (caption.textContent !== scene.steps[to].caption) {
      caption.textContent = scene.steps[to].caption;
      this.picture.setAttribute("aria-label", caption.textContent);
    }
    for (const button of this.buttons)
      button.disabled = scene.steps[to + 1]?.phase !== button.value;
  }
}
