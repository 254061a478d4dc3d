// Present mode: the page's own blocks, a screen at a time, so that everything on them still works.
//
// Within a screen, each press plays the next "beat": a line of a derivation, the answer to a
// prediction, or a step of a player. What follows a beat stays out of sight until it is played.

import { all, article, button, html, say, wakeAll } from "./page.js";
import { mounted } from "./views.js";

const root = document.documentElement;
const SKIPPED = "section, .tools, .in-jupyter, .is-folded:not(:has(.cell_output, .yours))";
const LINES = ".line:not(:first-child)";
const STEPS = 6; // of a player, one by one; the next press goes to its end

let screens = [];
let at = 0;
const counter = html("span", { role: "status" });

const blocks = () => all("section > *").filter((block) => !block.matches(SKIPPED));
const visible = (element) => !element.parentElement.closest("details:not([open])");

// A heading starts a screen, and so does a block that would not fit on the last.
function paginate() {
  const list = blocks();
  list.forEach((block) => block.classList.remove("offstage"));
  const style = getComputedStyle(article);
  const room =
    article.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
  const box = (block) => block.getBoundingClientRect();
  screens = [];
  for (const block of list) {
    const screen = screens.at(-1) ?? [];
    const titled = screen.length && screen.every((each) => each.matches("h1, h2, h3, h4"));
    const fits = screen.length && box(block).bottom - box(screen[0]).top <= room;
    if (titled || (fits && !block.matches("h2, h3"))) screen.push(block);
    else {
      // The words that lead into an equation go with it, if there is room for both.
      const lead = screen.length > 2 && block.matches(".equation") && screen.at(-1);
      const along = lead && lead.matches("p") && box(block).bottom - box(lead).top <= room;
      screens.push(along ? [screen.pop(), block] : [block]);
    }
  }
}

// Each has `left` and `played`, which say whether it can go forward and back, and `move(by)`.
function beat(element) {
  if (element.matches("details")) {
    return {
      element,
      left: !element.open,
      played: element.open,
      move: (by) => (element.open = by > 0),
    };
  }
  if (element.matches(".view")) {
    const view = mounted.get(element);
    const transport = view?.transport ?? view?.player?.transport;
    const [here, end] = transport ? [transport.at, transport.count - 1] : [0, 0];
    const move = (by) => {
      const far = end > 2 * STEPS && (by > 0 ? here >= STEPS : here > STEPS);
      if (far) transport.jump(by > 0 ? end : STEPS);
      else transport.step(by);
    };
    return { element, left: here < end, played: here > 0, move };
  }
  const left = element.classList.contains("unrevealed");
  return {
    element,
    left,
    played: !left,
    move: (by) => element.classList.toggle("unrevealed", by < 0),
  };
}

const beats = () =>
  screens[at]
    .flatMap((block) => [block, ...block.querySelectorAll("*")])
    .filter((element) => element.matches(`details.answer, .view, ${LINES}`))
    .filter((element) => visible(element) && element !== screens[at][0])
    .map(beat);

function update() {
  const next = beats().find(({ left }) => left)?.element;
  const last = next ? screens[at].findIndex((block) => block.contains(next)) : Infinity;
  screens[at].forEach((block, i) => block.classList.toggle("waiting", i > last));
  counter.textContent = `${at + 1} / ${screens.length}`;
  root.style.setProperty("--presented", (at + 1) / screens.length);
}

function show(screen, finished = false) {
  at = screen;
  for (const block of blocks()) block.classList.toggle("offstage", !screens[at].includes(block));
  for (const line of screens[at].flatMap((block) => all(LINES, block))) {
    line.classList.toggle("unrevealed", !finished);
  }
  if (screens[at][0].matches("details.answer")) screens[at][0].open = true; // or the screen is bare
  article.scrollTop = finished ? article.scrollHeight : 0;
  if (!article.contains(document.activeElement) || !document.activeElement.checkVisibility?.()) {
    article.focus();
  }
  update();
}

function go(by) {
  if (root.classList.contains("blank")) return root.classList.remove("blank");
  const next = by > 0 ? beats().find((b) => b.left) : beats().findLast((b) => b.played);
  // What is taller than the screen is scrolled through before the next beat or screen.
  const edge = next?.element ?? screens[at].at(by > 0 ? -1 : 0);
  const { top, bottom } = edge.getBoundingClientRect();
  const beyond =
    by > 0 ? (next ? top + 60 : bottom) > article.clientHeight : (next ? bottom : top) < 0;
  const before = article.scrollTop;
  if (beyond) article.scrollTop += by * 0.7 * article.clientHeight;
  if (article.scrollTop !== before) return;
  if (next) {
    next.move(by);
    if (by > 0) next.element.scrollIntoView({ block: "nearest" });
    update();
  } else if (screens[at + by]) show(at + by, by < 0);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const blank = () => root.classList.toggle("blank");
  // A clicker's keys are always ours. The others belong to a player or an editor that has them.
  const clicker = { PageDown: () => go(1), PageUp: () => go(-1), F5: () => {} };
  const busy = event.target.closest(".host, .cm-editor, input");
  const keys = busy
    ? clicker
    : {
        ...clicker,
        ...Object.fromEntries(["ArrowRight", "ArrowDown"].map((key) => [key, clicker.PageDown])),
        ...Object.fromEntries(["ArrowLeft", "ArrowUp"].map((key) => [key, clicker.PageUp])),
        ...(event.target.closest("button, summary") ? {} : { " ": clicker.PageDown }),
        Home: () => show(0),
        End: () => show(screens.length - 1, true),
        Escape: leave,
        b: blank,
        ".": blank,
      };
  if (!keys[event.key]) return;
  event.preventDefault();
  event.stopPropagation();
  keys[event.key]();
}

function repaginate(first = screens[at][0]) {
  const hidden = all(".unrevealed");
  paginate();
  show(
    Math.max(
      screens.findIndex((screen) => screen.includes(first)),
      0,
    ),
    true,
  );
  hidden.forEach((line) => line.classList.add("unrevealed"));
  update();
}

const controls = html(
  "div",
  { class: "presenter" },
  button("‹", () => go(-1), { "aria-label": say("back") }),
  counter,
  button("›", () => go(1), { "aria-label": say("forward") }),
  button("×", leave, { "aria-label": say("leave") }),
);
let listening;

async function enter() {
  const first = blocks().find((block) => block.getBoundingClientRect().bottom > 40);
  const full = root.requestFullscreen?.().catch(() => {}); // refused, it fills the window
  await Promise.all([full, wakeAll()]);
  if (root.classList.contains("presenting")) return;
  root.classList.add("presenting");
  article.tabIndex = 0;
  article.append(controls);
  repaginate(first);
  show(at);
  article.focus();
  listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  addEventListener("keydown", onKey, options);
  addEventListener("resize", () => repaginate(), options);
  addEventListener("beforeprint", leave, options);
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), options);
  article.addEventListener("toggle", update, options);
  article.addEventListener("em-step", () => setTimeout(update), options);
  // A link within the lesson, such as an equation's number, goes to the screen that holds it.
  const follow = ({ target }) => {
    const place = document.getElementById(target.closest('a[href^="#"]')?.hash.slice(1));
    const screen = screens.findIndex((each) =>
      each.some((b) => b.contains(place) || place?.contains(b)),
    );
    if (screen >= 0) show(screen, true);
  };
  article.addEventListener("click", follow, options);
}

function leave() {
  listening.abort();
  root.classList.remove("presenting", "blank");
  for (const name of ["offstage", "waiting", "unrevealed"]) {
    all(`.${name}`).forEach((element) => element.classList.remove(name));
  }
  controls.remove();
  article.removeAttribute("tabindex");
  if (document.fullscreenElement) document.exitFullscreen();
  article.querySelector("button.present").focus({ preventScroll: true });
  screens[at][0].scrollIntoView({ behavior: "instant" });
}

export function offerPresenting() {
  const start = article.querySelector("button.present");
  start.hidden = false;
  start.addEventListener("click", enter);
  addEventListener("keydown", ({ altKey, code, target }) => {
    if (altKey && code === "KeyP" && !target.closest(".cm-editor, input")) enter(); // π, on a Mac
  });
}
