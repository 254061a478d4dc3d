// Handles on the player's components, and the sandbox's clicks. What is on the screen when a
// handle moves becomes the new start.

import { screenEllipse } from "./components.js";
import { obey, setAttributes, svg } from "./dom.js";
import { colourOf, numberOf } from "./ink.js";
import { say } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const REACH = 2; // the handles sit on the 2σ ellipse
const CLEAR = 1.9; // em; but never so near the mean that its handle covers them
const SHORTEST = 1; // pixels; the least σ that a hand can set

const difference = (u, v) => [u[0] - v[0], u[1] - v[1]];
const inner = (u, v) => u[0] * v[0] + u[1] * v[1];
const scaled = (u, factor) => [u[0] * factor, u[1] * factor];
const norm = (u) => Math.hypot(u[0], u[1]);
const ofLength = (vector, length) => scaled(vector, length / norm(vector));

export class Editor {
  held = null; // the pointer that is dragging
  facing = []; // where each ellipse's handles last pointed, so that they do not change places
  handles = [];
  sandbox = false;
  /** @type {[number[], number]} */
  lastClick = [[0, 0], 0];
  layer = svg("g");

  // moved(shapes, continuing) is told of each new start, dropped() of the end of a drag, and
  // clicked(at, add) of a click in the sandbox.
  constructor(player, listener) {
    this.player = player;
    this.listener = listener;
    this.stage = player.stage;
    this.stage.overlay.append(this.layer);
    player.afterDraw = () => this.place();
    this.stage.element.addEventListener("click", (event) => this.click(event));
  }

  // Call this before the player loads the scene.
  prepare({ frames, palette }) {
    const { mu, L } = frames[0].shapes;
    const axes = L ? mu[0].length : 0;
    if (this.built !== `${mu.length} ${axes}`) this.build(palette, mu.length, axes);
  }

  build(palette, K, axes) {
    this.built = `${K} ${axes}`;
    Object.assign(this, { facing: [], handles: [], held: null });
    this.player.draft = null;
    // The means come last, so that they lie on top where handles overlap.
    for (const axis of [...Array(axes).keys(), null]) {
      for (let k = 0; k < K; k++) {
        const attributes = {
          class: `em-handle em-${axis == null ? "mean" : "axis"}`,
          "data-k": k,
          color: colourOf(palette, k),
          tabindex: 0,
          role: "application",
          "aria-label": say(axis == null ? "meanHandle" : "axisHandle", {
            k: numberOf(palette, k),
            axis: axis + 1,
          }),
        };
        const square = { x: "-0.3em", y: "-0.3em", width: "0.6em", height: "0.6em", rx: "0.12em" };
        const marks = [svg("circle", { r: "0.95em" }), axis == null ? null : svg("rect", square)];
        const element = svg("g", attributes, marks);
        this.handles.push(this.attach({ element, k, axis }));
      }
    }
    this.layer.replaceChildren(...this.handles.map(({ element }) => element));
  }

  attach(handle) {
    const { element } = handle;
    element.addEventListener("pointerdown", (event) => {
      if (event.button || this.held) return;
      event.preventDefault();
      event.stopPropagation();
      element.setPointerCapture(event.pointerId);
      this.player.root.focus({ preventScroll: true });
      this.player.transport.pause();
      const grip = difference(this.stage.locate(event), handle.place);
      this.held = { id: event.pointerId, handle, grip, last: this.stage.locate(event) };
      this.dragged = false;
    });
    const follow = (event) => {
      if (this.held?.id !== event.pointerId) return;
      const place = this.stage.locate(event);
      // A click with an unsteady hand should not replace the start.
      if (norm(difference(place, this.held.last)) <= (this.dragged ? 0 : 2)) return;
      this.move(handle, difference(place, this.held.grip), this.dragged);
      this.held.last = place;
      this.dragged = true;
    };
    // "pointermove" waits for the next frame. Python need not, and works while the frame is drawn.
    element.addEventListener("pointerrawupdate", follow);
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointermove", () => this.held && this.dragged && this.showStart());
    element.addEventListener("lostpointercapture", () => {
      this.held = null;
      if (this.dragged) this.listener.dropped();
    });
    element.addEventListener("keydown", (event) => {
      const stride = this.stage.em * (event.shiftKey ? 2 : 0.4);
      const to = (arrow) => difference(handle.tip, scaled(arrow, -stride));
      const arrow = ARROWS[event.key];
      const nudge = () => {
        this.move(handle, to(arrow), event.repeat);
        this.showStart();
      };
      if (arrow) obey(event, { [event.key]: nudge });
    });
    return handle;
  }

  // Component k's 1σ half-axes on the screen, as vectors.
  halfAxes({ mu, L }, k) {
    const { x, y, box, line } = this.stage;
    const inward = difference(
      [(box.left + box.right) / 2, (box.top + box.bottom) / 2],
      this.stage.toScreen(mu[k]),
    );
    const turn = (vector, towards) => scaled(vector, inner(vector, towards) < 0 ? -1 : 1);
    if (line) return [turn([L[k][0][0] * x.slope, 0], this.facing[k]?.[0] ?? inward)];
    const { radii, angle } = screenEllipse(L[k], x, y);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const axes = [scaled([cos, sin], radii[0]), scaled([-sin, cos], radii[1])];
    const [first = [cos, sin]] = this.facing[k] ?? [];
    if (Math.abs(inner(first, [cos, sin])) < Math.abs(inner(first, [-sin, cos]))) axes.reverse();
    return axes.map((vector, i) => turn(vector, this.facing[k]?.[i] ?? inward));
  }

  place() {
    const { stage, player } = this;
    if (!stage.ready) return;
    if (!player.draft && player.moment[1] > 0) this.facing = [];
    for (const handle of this.handles) {
      const { k, axis, element } = handle;
      const centre = stage.toScreen(player.shapes.mu[k]);
      const arm = axis == null ? [0, 0] : this.halfAxes(player.shapes, k)[axis];
      const tip = (vector) => stage.pin(difference(centre, scaled(vector, -REACH)));
      const least = (CLEAR * stage.em) / REACH;
      const covered = axis != null && norm(arm) < least && this.held?.handle !== handle;
      handle.tip = tip(arm);
      handle.place = covered ? tip(ofLength(arm, least)) : handle.tip;
      const opacity = axis == null ? 1 : player.shapes.opacity[k];
      setAttributes(element, { transform: `translate(${handle.place})`, opacity });
    }
    this.layer.classList.toggle("em-away", player.transport.playing);
  }

  move({ k, axis }, target, continuing) {
    const { stage, player } = this;
    const draft = structuredClone(player.shapes);
    const place = stage.pin(target);
    if (draft.L) this.revive(draft, k);
    if (axis == null) draft.mu[k] = stage.toData(place);
    else draft.L[k] = this.reshape(draft, k, axis, difference(place, stage.toScreen(draft.mu[k])));
    draft.opacity[k] = 1;
    Object.assign(player, { draft, chosen: null });
    this.listener.moved(draft, continuing);
  }

  showStart() {
    this.player.transport.jump(0);
  }

  // An ellipse that EM has squeezed flat would catch no point anywhere else, so it gets some
  // width and weight back when it is picked up. One that was made thin by hand stays so.
  revive(shapes, k) {
    const { em } = this.stage;
    const arms = this.halfAxes(shapes, k);
    const flat = this.player.moment[1] > 0 ? 0.25 * em : 0.9 * SHORTEST;
    if (arms.every((arm) => norm(arm) >= flat)) return;
    shapes.L[k] = this.factor(arms.map((arm) => ofLength(arm, Math.max(norm(arm), em))));
    const weights = shapes.pi.map((pi, j, { length }) => (j === k ? Math.max(pi, 1 / length) : pi));
    const total = weights.reduce((a, b) => a + b);
    shapes.pi = weights.map((weight) => weight / total);
  }

  // The ellipse with one axis ending at `arm`, and the other as long as before.
  reshape(shapes, k, axis, arm) {
    const [dx, dy] = arm;
    const { line } = this.stage;
    const angle = Math.atan2(line ? 0 : dy, dx);
    const length = Math.max(Math.hypot(dx, line ? 0 : dy) / REACH, SHORTEST);
    const u = scaled([Math.cos(angle), Math.sin(angle)], length);
    if (line) return this.factor((this.facing[k] = [u]));
    const other = this.halfAxes(shapes, k)[1 - axis];
    const across = [-Math.sin(angle), Math.cos(angle)];
    const v = scaled(across, norm(other) * (inner(across, other) < 0 ? -1 : 1));
    return this.factor((this.facing[k] = axis ? [v, u] : [u, v]));
  }

  // The Cholesky factor of the ellipse that has these half-axes on the screen.
  /** @param {number[][]} axes */
  factor([u, v]) {
    const { x, y } = this.stage;
    if (!v) return [[norm(u) / x.slope]];
    const [top, bottom] = [scaled([u[0], v[0]], 1 / x.slope), scaled([u[1], v[1]], 1 / y.slope)];
    const a = norm(top);
    return [
      [a, 0],
      [inner(top, bottom) / a, Math.abs(top[0] * bottom[1] - top[1] * bottom[0]) / a],
    ];
  }

  click(event) {
    const { stage, player } = this;
    const onHandle = event.target.closest(".em-handle");
    if (!this.sandbox || (onHandle && this.dragged)) return;
    const [x, y] = stage.locate(event);
    // The second half of a double click or a double tap would undo the first, or repeat it.
    const [place, time] = this.lastClick;
    this.lastClick = [[x, y], event.timeStamp];
    const quick = event.detail > 1 || event.timeStamp - time < 400;
    if (quick && norm(difference([x, y], place)) < 0.5 * stage.em) return;
    const { left, right, top, bottom } = stage.box;
    if (x < left || x > right || y < top || y > bottom) return;
    const hit = stage.nearest([x, y], stage.radius + 0.25 * stage.em);
    if (hit != null) this.listener.clicked(player.scene.stage.points[hit], false);
    else if (!onHandle) this.listener.clicked(stage.toData([x, y]), true);
  }
}
