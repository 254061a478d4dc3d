// Small comforts for a reader: wide things that scroll, folds that open for a link, and progress.

import { answers, load, replies } from "./answers.js";
import { all, article, exercises, fetchPage, html, say } from "./page.js";

const SCROLLERS =
  ".lines, .table-wrapper, .highlight > pre, .cell_output .text_html:not(:has(.view))";

// An equation's width, in its own ems, lets the style sheet shrink it to fit.
export function shrinkToFit(equations) {
  const wide = equations.filter((each) => each.scrollWidth > each.offsetWidth);
  const ems = wide.map((each) => each.scrollWidth / parseFloat(getComputedStyle(each).fontSize));
  wide.forEach((each, i) => each.style.setProperty("--width", (ems[i] + 0.3).toFixed(1)));
}

function markEnd({ target }) {
  const left = target.scrollWidth - target.clientWidth - target.scrollLeft;
  target.classList.toggle("at-end", left < 2);
}

// What scrolls shows that it does, and can be reached by keyboard.
function markScrolling(elements) {
  const wide = elements.map((each) => each.scrollWidth > each.offsetWidth + 1);
  elements.forEach((each, i) => {
    each.classList.toggle("scrolls", wide[i]);
    if (wide[i]) each.setAttribute("tabindex", 0);
    else each.removeAttribute("tabindex");
  });
}

const widths = new ResizeObserver((entries) => {
  const resized = entries.map(({ target }) => target);
  requestAnimationFrame(() => {
    shrinkToFit(resized.filter((each) => each.matches(".lines")));
    markScrolling(resized);
  });
});

export function watchWidth(element) {
  widths.observe(element);
  element.addEventListener("scroll", markEnd);
}

export async function watchWidths() {
  await document.fonts.ready;
  all(SCROLLERS).forEach(watchWidth);
}

// On a phone, a flipbook's pages have their panels one under another. See phone.py.
export function stackFlipbooks() {
  if (!matchMedia("(max-width: 32rem)").matches) return;
  for (const { dataset } of all(".view[data-stacked]")) dataset.source = dataset.stacked;
}

export function openFoldsForLinks() {
  const reveal = () => {
    const target = document.querySelector(":target");
    const fold = target?.closest("details:not([open])");
    if (!fold) return;
    fold.open = true;
    target.scrollIntoView();
  };
  addEventListener("hashchange", reveal);
  addEventListener("load", reveal);
}

// Resting on an equation's number shows the equation, even from another lesson.
export function previewEquations() {
  const card = html("div", { class: "preview", inert: "" });
  let resting;
  const hide = () => {
    resting = null;
    card.remove();
  };
  async function show({ currentTarget: link }) {
    resting = link;
    await new Promise((resolve) => setTimeout(resolve, 250));
    if (resting !== link) return;
    const page = await fetchPage(link.pathname).catch(() => null);
    const equation = page?.getElementById(link.hash.slice(1));
    if (!equation || resting !== link) return;
    card.replaceChildren(equation.querySelector(".lines").cloneNode(true));
    article.append(card);
    const { left, top, bottom } = link.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = card;
    card.style.left = `${Math.max(8, Math.min(left - width / 2, innerWidth - width - 24))}px`;
    card.style.top = `${top > height + 16 ? top - height - 8 : bottom + 8}px`;
  }
  for (const link of all("a.cite")) {
    for (const type of ["mouseenter", "focus"]) link.addEventListener(type, show);
    for (const type of ["mouseleave", "blur", "click"]) link.addEventListener(type, hide);
  }
  addEventListener("scroll", () => card.remove(), true);
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}

export function keepPlaceAcrossLanguages() {
  for (const link of all("a.language", document)) {
    link.addEventListener("click", () => {
      const above = all("[id^=section-]").findLast(
        (heading) => heading.getBoundingClientRect().top < innerHeight / 3,
      );
      const section = above && above.id !== "section-0" ? above.id : "";
      link.hash = location.hash.startsWith("#view=") ? location.hash : section;
      link.search = location.search;
    });
  }
}

export function showProgress() {
  const links = all(".sidebar-tree a, .cards a", document);
  const update = () => {
    for (const link of links) {
      const lesson = /(\w+)\.html$/.exec(link.pathname)?.[1];
      const ids = Object.hasOwn(exercises, lesson) ? exercises[lesson] : [];
      const isDone = (id) =>
        load(lesson, id).definitions != null || replies.load(lesson, id).solved;
      const counts = { all: ids.length, done: ids.filter(isDone).length };
      link.querySelector(".done")?.remove();
      if (!counts.done) continue;
      const label = say("progress", counts);
      const text = counts.done === counts.all ? "✓" : `${counts.done}/${counts.all}`;
      link.append(
        html("span", { class: "done", role: "img", title: label, "aria-label": label }, text),
      );
    }
  };
  answers.addEventListener("change", update);
  update();
}
