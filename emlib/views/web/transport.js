// Play, step and scrub, by button and by key. It knows only positions 0 to count − 1.

import { clamp, html, obey, setAttributes, svg } from "./dom.js";
import { say } from "./words.js";

const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  back: "M15.5 4.5l2 2L12 12l5.5 5.5-2 2L8 12z",
  play: "M7.5 4.5v15l12-7.5z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M8.5 4.5l-2 2L12 12l-5.5 5.5 2 2L16 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
  details: "M4 5h16v2.2H4zM4 10.9h16v2.2H4zM4 16.8h16V19H4z",
  dismiss:
    "M6.5 5L12 10.5 17.5 5 19 6.5 13.5 12l5.5 5.5-1.5 1.5-5.5-5.5L6.5 19 5 17.5l5.5-5.5L5 6.5z",
  full: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

export function iconButton(icon, action) {
  const label = say(icon);
  const picture = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] }));
  const attributes = { type: "button", class: `em-${icon}`, title: label, "aria-label": label };
  const button = html("button", attributes, picture);
  button.addEventListener("click", action);
  return button;
}

export class Transport {
  at = 0;
  count = 1;
  playing = false;

  // show(from, to, t) draws the moment a fraction t of the way between two positions.
  // pace(position) gives the milliseconds to move there, and to rest there while playing.
  constructor(root, { show, pace, describe }) {
    this.root = root;
    this.show = show;
    this.pace = pace;
    this.describe = describe;
    const act = {
      Home: () => this.jump(0),
      ArrowLeft: () => this.step(-1),
      " ": () => (this.playing ? this.pause() : this.play()),
      ArrowRight: () => this.step(1),
      End: () => this.jump(this.count - 1),
    };
    this.toggle = iconButton("play", act[" "]);
    this.slider = html("input", { type: "range", min: 0, "aria-label": say("slider") });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.element = html(
      "div",
      { class: "em-transport" },
      iconButton("first", act.Home),
      iconButton("back", act.ArrowLeft),
      this.toggle,
      iconButton("forward", act.ArrowRight),
      iconButton("last", act.End),
      this.slider,
    );
    // Presentation remotes send the page keys.
    Object.assign(act, { PageUp: act.ArrowLeft, PageDown: act.ArrowRight });

    root.tabIndex = 0;
    root.addEventListener("keydown", (event) => {
      const control = event.target.matches(":is(button, select, [type=checkbox]):focus-visible");
      if (!(control && event.key === " ")) obey(event, act);
    });
    // After a click the keys belong to the player, not to whichever button was pressed.
    let pointing = false;
    const takeKeys = () => pointing && root.focus({ preventScroll: true });
    root.addEventListener("pointerdown", () => (pointing = true), true);
    root.addEventListener("keydown", () => (pointing = false), true);
    root.addEventListener("click", ({ target }) => target.closest("button") && takeKeys());
    root.addEventListener("change", takeKeys);
  }

  // `first` is where a rewind goes.
  load(count, at, first = 0) {
    this.count = count;
    this.first = first;
    this.slider.max = count - 1;
    this.jump(at);
  }

  jump(to) {
    this.pause();
    this.arrive(clamp(to, 0, this.count - 1));
    this.stop();
    this.show(this.at, this.at, 1);
  }

  step(by) {
    this.pause();
    const to = clamp(this.at + by, 0, this.count - 1);
    if (to !== this.at) this.glide(to, Math.min(this.pace(to).move, 450), 0);
  }

  play() {
    if (this.count < 2) return;
    if (this.at === this.count - 1) this.jump(0);
    this.setPlaying(true);
    this.advance();
  }

  advance() {
    if (this.at === this.count - 1) return this.pause();
    const { move, rest } = this.pace(this.at + 1);
    this.glide(this.at + 1, move, rest);
  }

  // The step under way still finishes, so that a pause never shows a state that EM was not in.
  pause() {
    this.setPlaying(false);
  }

  stop() {
    cancelAnimationFrame(this.request);
  }

  glide(to, move, rest) {
    this.stop();
    const [from, began] = [this.at, performance.now()];
    const instant = !move || matchMedia("(prefers-reduced-motion: reduce)").matches;
    let settled = false;
    this.arrive(to);
    const tick = (now) => {
      if (!this.root.isConnected) return this.jump(to); // its output was cleared
      const t = instant ? 1 : clamp((now - began) / move, 0, 1);
      if (!settled) this.show(from, to, t * t * (3 - 2 * t));
      settled = t === 1;
      if (!settled || (this.playing && now - began < move + rest)) {
        this.request = requestAnimationFrame(tick);
      } else if (this.playing) this.advance();
    };
    this.request = requestAnimationFrame(tick);
  }

  arrive(at) {
    if (at !== this.at) this.root.dispatchEvent(new Event("em-step"));
    this.at = at;
    this.slider.value = at;
    this.slider.style.setProperty("--em-done", `${(100 * at) / Math.max(this.count - 1, 1)}%`);
    this.slider.setAttribute("aria-valuetext", this.describe(at));
  }

  setPlaying(playing) {
    this.playing = playing;
    const label = say(playing ? "pause" : "play");
    setAttributes(this.toggle, { title: label, "aria-label": label });
    this.toggle.querySelector("path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
  }
}
