// Cuts a lesson into screens for Present mode, and puts one of them on the stage.
//
// A screen is a list of the page's own elements, called pieces. A piece may be on several screens:
// a picture is shown with the paragraph before it, and again with the paragraph after it.

import { all, article } from "./page.js";
import { shrinkToFit } from "./reading.js";

const ALWAYS_CUT = `section, .cell, .cell_output, .results, .fold[open],
  .is-practice :is(.text_html, .view), :is(.own-data, .own-data *):has(.view)`;
const CUT_IF_TALL = `ul, ol, blockquote, .math-wrapper, .equation, .derivation,
  .table-wrapper, .text_html:has(> table), table, tbody`;
const REPEATED = "thead, .number"; // on every screen of what is cut
const TITLES = "h1, h2, h3, h4, summary";
const OPENERS = "h2, h3, div.question, .working";
const FOLLOWERS = ".fold:not([open]), .controls, .facts"; // these never begin a screen
const OUTPUTS = ".cell_output > *, .results > *";
const DISCUSSED = `${OUTPUTS}, .table-wrapper, .math-wrapper`;
const WIDE = ".lines, .table-wrapper, .text_html";

// As shares of the screen's height.
const TALLEST = 1.25; // that is shrunk to fit, and not cut
const WORDS = 0.5; // that may stand beside a picture
const LEAST_PICTURE = 0.62;
const SIZES = [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65];

const box = (element) => element.getBoundingClientRect();
const lesson = () => article.querySelector("section");
const isTitle = (piece) => piece.matches(TITLES);
const shows = (piece, kind) => piece.matches(`:is(${kind}, :has(${kind})):not(${FOLLOWERS})`);
const isPicture = (piece) => shows(piece, "img, .view");
const isParagraph = (piece) => piece.matches("p") && !isPicture(piece);

// A heading and a line of instructions stay with the first question.
const isPreamble = (screen, piece) =>
  !isTitle(piece) && isTitle(screen[0]) && screen.length === 2 && isParagraph(screen[1]);

function room() {
  const { paddingTop, paddingBottom } = getComputedStyle(article);
  return article.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
}

function cut(element, tallest) {
  if (element.matches(REPEATED) || !element.getClientRects().length) return [];
  const tall = element.matches(CUT_IF_TALL) && box(element).height > tallest;
  if (!tall && !element.matches(ALWAYS_CUT)) return box(element).height ? [element] : [];
  // A list would count only the items that are on the screen.
  all(":scope:is(ol) > li", element).forEach((item, i) => (item.value = element.start + i));
  return [...element.children].flatMap((child) => cut(child, tallest));
}

export function clearStage() {
  all(".offstage").forEach((element) => element.classList.remove("offstage"));
  article.classList.remove("pictured");
  article.style.removeProperty("--size");
  article.style.removeProperty("--picture");
}

export function paginate() {
  clearStage();
  shrinkToFit(all(".lines"));
  const full = room();
  const pieces = cut(lesson(), TALLEST * full);
  const screens = [];
  const height = (run) => {
    const header = run[0].matches("tr") && run[0].closest("table").tHead;
    return (box(run.at(-1)).bottom - box(run[0]).top + (header ? box(header).height : 0)) / full;
  };

  // Begins a screen with `piece` and the words that lead to it, which leave the last screen if
  // they end it. Those that explain a picture stay there as well.
  function begin(piece, lead = []) {
    const last = screens.at(-1) ?? [];
    const moved = [];
    const moves = (each) => isTitle(each) || (lead.includes(each) && !last.some(isPicture));
    while (last.length && moves(last.at(-1))) moved.unshift(last.pop());
    const onlyRepeats = last.every((each) => screens.at(-2)?.includes(each));
    if (!last.length || (moved.length && onlyRepeats)) screens.pop();
    screens.push([...new Set([...moved, ...lead, piece])]);
  }

  // The last paragraph of this section, with any equation or list that completes it.
  // The paragraph before that comes too, if there is room and it would be left alone on its screen.
  function wordsBefore(i) {
    const from = pieces.slice(0, i).findLastIndex((each) => isParagraph(each) || isTitle(each));
    const words = pieces
      .slice(from, i)
      .filter((each) => !each.closest(`.cell, ${FOLLOWERS}`) && !isPicture(each));
    const [first] = screens.at(-1);
    const alone = first === pieces[from - 1] && isParagraph(first) && !first.closest(".answer");
    return alone && height([first, ...words]) <= WORDS ? [first, ...words] : words;
  }

  // Words that are too long to stand beside a picture are left behind, but a list of things to try
  // goes with it, an item at a time. A view then has a screen to itself, to be played on.
  function introduce(picture, words) {
    if (words.length < 2 || height(words) <= WORDS) begin(picture, words);
    else if (words.length === 2 && words[1].matches("ol, ul")) {
      const [paragraph, list] = words;
      if (screens.at(-1).at(-1) === list) screens.at(-1).pop();
      begin(picture, [paragraph]);
      screens.push(...cut(list, 0).map((item) => [item, picture]));
    } else begin(picture);
    if (shows(picture, ".view") && screens.at(-1).length > 1) screens.push([picture]);
  }

  let unexplained = null; // a picture that no paragraph has followed yet, except in an answer

  // An equation, a table, code or an answer takes the paragraph before it along to a new screen,
  // and an output takes its code as well. A paragraph has the equation, table or output
  // before it repeated.
  function turn(piece, i) {
    const answers = piece.closest(".answer") && !pieces[i - 1].closest(".answer");
    const depends = answers || !(isParagraph(piece) || isTitle(piece));
    const cell = piece.closest(".cell");
    const own = pieces.slice(0, i).findLastIndex((each) => !cell?.contains(each)) + 1;
    const leads = [isParagraph(pieces[own - 1]) ? own - 1 : own, own]
      .map((from) => pieces.slice(from, i))
      .filter((lead) => !lead.some(isPicture) && height([...lead, piece]) <= TALLEST);
    const discussed = isParagraph(piece) && pieces[i - 1].matches(DISCUSSED);
    if (discussed && !isPicture(pieces[i - 1]) && height([pieces[i - 1], piece]) <= 1) {
      screens.push([pieces[i - 1], piece]);
    } else begin(piece, depends ? leads[0] : []);
    unexplained = null;
  }

  pieces.forEach((piece, i) => {
    const screen = screens.at(-1);
    const opens = piece.closest(OPENERS)?.contains(pieces[i - 1]) === false;
    if (!screen || (opens && !isPreamble(screen, piece))) {
      begin(piece);
      unexplained = null;
    } else if (piece.matches(FOLLOWERS)) screen.push(piece);
    else if (isPicture(piece)) {
      introduce(piece, wordsBefore(i));
      unexplained = piece;
    } else if (screen.some(isPicture)) {
      const words = [...screen.slice(screen.findIndex(isPicture) + 1), piece];
      const explains = isParagraph(piece) || piece.matches(OUTPUTS);
      if (unexplained && explains && height([piece]) <= WORDS) {
        if (words.length > 1 && screen[0] === unexplained && height(words) <= WORDS) {
          screen.push(piece);
        } else screens.push([unexplained, piece]);
        if (isParagraph(piece) && !piece.closest(".answer")) unexplained = null;
      } else turn(piece, i);
    } else if (screen.every(isTitle) || height([...screen, piece]) <= 1) screen.push(piece);
    else turn(piece, i);
  });

  return screens;
}

// A picture takes the room that the words leave, and the words shrink until everything fits.
export function fit(screen) {
  const { style, classList } = article;
  const pictured = screen.some(isPicture);
  classList.toggle("pictured", pictured);
  const full = room();
  const wide = screen
    .filter((piece) => !piece.matches(FOLLOWERS))
    .flatMap((piece) => piece.closest(WIDE) ?? all(WIDE, piece));
  for (const size of SIZES) {
    style.setProperty("--size", size);
    if (pictured) {
      style.setProperty("--picture", "1px");
      const spare = Math.floor(full - box(lesson()).height);
      style.setProperty("--picture", `${Math.max(spare, LEAST_PICTURE * full)}px`);
    }
    const narrow = pictured || wide.every((each) => each.scrollWidth <= each.clientWidth + 1);
    if (narrow && box(lesson()).height <= full + 1) return;
  }
}

export function stage(screen) {
  const visit = (element) => {
    const holds = screen.some((piece) => element.contains(piece));
    element.classList.toggle("offstage", !holds && !element.matches(REPEATED));
    if (holds && !screen.includes(element)) [...element.children].forEach(visit);
  };
  visit(lesson());
  fit(screen);
}
