// Present mode: the page's own elements, a screen at a time, so that everything on them still works.
//
// Within a screen, each press plays the next "beat": a line of a derivation, the answer to a
// prediction, or a step of a player. What follows a beat stays out of sight until it is played.

import { all, article, button, html, say, wakeAll } from "./page.js";
import { clearStage, fit, paginate, stage } from "./screens.js";
import { mounted } from "./views.js";

const root = document.documentElement;
const LINES = ".line:not(:first-child)";
const STEPS = 6; // of a long run, one by one; the next press goes to its end

let screens = [];
let at = 0;
const counter = html("span", { role: "status" });

const within = (pieces, selector) =>
  pieces.flatMap((piece) => (piece.matches(selector) ? piece : all(selector, piece)));
const transportOf = (view) => (mounted.get(view)?.player ?? mounted.get(view))?.transport;
const rewind = (views) => views.map(transportOf).forEach((each) => each?.jump(each.first));

// A beat has `left` and `played`, which say whether it can go forward and back, and `move(by)`.
// A move by ±Infinity goes all the way.
function revealing(element) {
  const left = element.classList.contains("unrevealed");
  const move = (by) => element.classList.toggle("unrevealed", by < 0);
  return { element, left, played: !left, move };
}

function opening(element) {
  const move = (by) => (element.open = by > 0);
  return { element, left: !element.open, played: element.open, move };
}

function stepping(element) {
  const transport = transportOf(element);
  const { first, at: here, count } = transport;
  const long = count - first > 2 * STEPS + 1;
  const move = (by) => {
    if (Math.abs(by) > 1) transport.jump(by > 0 ? Infinity : first);
    else if (long && element.dataset.kind === "flipbook") {
      transport.jump(Math.max(here + by * Math.ceil((count - first) / (2 * STEPS)), first));
    } else if (long && here + by > STEPS) transport.jump(by > 0 ? Infinity : STEPS);
    else transport.step(by);
  };
  return { element, left: here < count - 1, played: here > first, move };
}

function beats() {
  const screen = screens[at];
  // A view is played on the screen that it has to itself.
  const alone = screen.every((piece, i) => !i || piece.matches(".fold"));
  return screen.flatMap((piece, i) => {
    if (piece.matches(".fold")) return [];
    const answer = i && !screen[i - 1].closest(".answer") && piece.closest(".answer");
    const repeated = screens[at - 1]?.includes(piece);
    const lines = repeated ? [] : within([piece], LINES).filter((line) => line !== screen[0]);
    const views = alone ? within([piece], ".view").filter(transportOf) : [];
    const choices = within([piece], ".choice.right").map(opening);
    return [...[answer || [], lines].flat().map(revealing), ...views.map(stepping), ...choices];
  });
}

function update() {
  const next = beats().find(({ left }) => left)?.element;
  const last = screens[at].findIndex((piece) => piece.contains(next) || next?.contains(piece));
  screens[at].forEach((piece, i) => piece.classList.toggle("waiting", last >= 0 && i > last));
  counter.textContent = `${at + 1} / ${screens.length}`;
  root.style.setProperty("--presented", (at + 1) / screens.length);
}

function show(screen) {
  at = screen;
  stage(screens[at]);
  if (!article.contains(document.activeElement) || !document.activeElement.checkVisibility?.()) {
    article.focus();
  }
  update();
}

// A screen is reached with nothing played, or from the far side with everything played.
function arrive(screen, finished = false) {
  all(".unrevealed").forEach((element) => element.classList.remove("unrevealed"));
  at = screen;
  rewind(within(screens[at].slice(1), ".view")); // with the words that introduce it
  beats().forEach(({ move }) => move(finished ? Infinity : -Infinity));
  show(screen);
  article.scrollTop = finished ? article.scrollHeight : 0;
}

function go(by) {
  if (root.classList.contains("blank")) return root.classList.remove("blank");
  const next = by > 0 ? beats().find((b) => b.left) : beats().findLast((b) => b.played);
  if (next) {
    next.move(by);
    if (next.element.matches(".choice")) fit(screens[at]);
    next.element.scrollIntoView({ block: "nearest" });
    return update();
  }
  // What cannot be made to fit, such as a visitor's long program, is scrolled through.
  const before = article.scrollTop;
  article.scrollTop += by * 0.7 * article.clientHeight;
  if (Math.abs(article.scrollTop - before) < 2 && screens[at + by]) arrive(at + by, by < 0);
}

const screenOf = (element) =>
  screens.findIndex((screen) =>
    screen.some((piece) => piece.contains(element) || element?.contains(piece)),
  );

// After a change of size, stays on the same screen, or goes to the one that holds `element`.
function repaginate(element) {
  const old = screens[at];
  const begun = beats().map((beat) => beat.element);
  screens = paginate();
  const same = screens.findIndex((screen) => screen[0] === old[0] && screen[1] === old[1]);
  at = [screenOf(element), same, screenOf(old[0]), 0].find((screen) => screen >= 0);
  // An answer that has only now come on to the screen must still wait for its press.
  for (const beat of beats()) if (!begun.includes(beat.element)) beat.move(-Infinity);
  show(at);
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
        Home: () => arrive(0),
        End: () => arrive(screens.length - 1, true),
        Escape: leave,
        b: blank,
        ".": blank,
      };
  if (!keys[event.key]) return;
  event.preventDefault();
  event.stopPropagation();
  keys[event.key]();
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
let wasOpen = [];

const fillViews = (on) => all(".host").forEach((host) => host.classList.toggle("em-filling", on));

// Neither a rehearsal nor the talk itself may leave anything that gives an answer away.
// The answers to predictions are opened so that they can be measured, and `beats` hides them.
function setPresenting(on) {
  root.classList.toggle("presenting", on);
  fillViews(on);
  if (on) wasOpen = all("details[open]");
  const open = on ? all("details.answer") : wasOpen;
  all("details").forEach((fold) => (fold.open = open.includes(fold)));
  rewind(all(".view"));
}

function beingRead(blocks) {
  const inSight = (block, share) => {
    const { top, bottom } = block.getBoundingClientRect();
    return bottom > 40 && top < share * innerHeight;
  };
  // The page shifts as pictures load, so the heading that a link led to may be far down the window.
  const linked = article.querySelector(":target > :is(h1, h2, h3), :is(h1, h2, h3):target");
  if (linked && inSight(linked, 1)) return linked;
  const upper = blocks.filter((block) => inSight(block, 0.5));
  return upper.find((block) => block.matches("h1, h2, h3")) ?? upper[0];
}

async function enter(fromHere) {
  const blocks = all("section > :not(section)");
  const onward = blocks.slice(fromHere ? blocks.indexOf(beingRead(blocks)) : 0);
  const full = root.requestFullscreen?.().catch(() => {}); // refused, it fills the window
  await Promise.all([full, wakeAll(), document.fonts.ready]);
  if (root.classList.contains("presenting")) return;
  setPresenting(true);
  for (const picture of all("img[width]")) {
    picture.style.setProperty("--drawn", `${picture.getAttribute("width")}px`);
  }
  article.tabIndex = 0;
  article.append(controls);
  screens = paginate();
  arrive(screenOf(onward.find((block) => screenOf(block) >= 0) ?? screens.at(-1)[0]));
  article.focus();
  listen();
}

function listen() {
  listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  addEventListener("keydown", onKey, options);
  addEventListener("resize", () => repaginate(), options);
  addEventListener("beforeprint", leave, options);
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), options);
  article.addEventListener("mounted", () => (fillViews(true), repaginate()), options);
  const toggled = ({ target }) => {
    if (!target.getClientRects().length) return;
    if (target.matches(".fold:not(.answer)")) repaginate(target);
    else show(at);
  };
  article.addEventListener("toggle", toggled, options);
  // A link within the lesson, such as an equation's number, goes to the screen that holds it.
  const follow = ({ target }) => {
    const id = target.closest('a[href^="#"]')?.hash.slice(1) ?? "";
    const screen = screenOf(document.getElementById(decodeURIComponent(id)));
    if (screen >= 0) arrive(screen, true);
  };
  article.addEventListener("click", follow, options);
  // A cell that is run here has new outputs, which may need screens of their own.
  const runs = new MutationObserver(([{ target }]) => {
    const watched = screens[at].some((piece) => target.contains(piece));
    repaginate(watched ? target.querySelector(".results") : null);
  });
  runs.observe(article, { subtree: true, attributeFilter: ["aria-busy"] });
  listening.signal.addEventListener("abort", () => runs.disconnect());
}

function leave() {
  listening.abort();
  setPresenting(false);
  root.classList.remove("blank");
  clearStage();
  all(".waiting, .unrevealed").forEach((each) => each.classList.remove("waiting", "unrevealed"));
  controls.remove();
  article.removeAttribute("tabindex");
  if (document.fullscreenElement) document.exitFullscreen();
  article.querySelector("button.present").focus({ preventScroll: true });
  const place = screens[at][0].closest("section > *");
  place.scrollIntoView({ behavior: "instant" });
}

export function offerPresenting() {
  const start = article.querySelector("button.present");
  start.hidden = false;
  start.addEventListener("click", () => enter(false));
  addEventListener("keydown", ({ altKey, code, target }) => {
    if (altKey && code === "KeyP" && !target.closest(".cm-editor, input")) enter(true); // π, on a Mac
  });
}
