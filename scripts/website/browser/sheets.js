// Problem sheets and their answer key, copied from the lessons' own pages.
// The address holds the choices: ?lessons=0,1,2&questions=1&set=3.

import { all, article, fetchJson, fetchPage, html, note, say } from "./page.js";
import { loadPictures } from "./print.js";
import { shrinkToFit } from "./reading.js";

const form = article.querySelector("form.sheets");
const boxes = all("[name=lessons]", form);
const papers = { sheet: html("div", { class: "sheet" }), key: html("div", { class: "sheet key" }) };
const keyFold = html("details", { class: "fold solution" }, html("summary", {}, say("sheetsKey")));
const state = note();
let set = 1; // which numbers the practice problems have; the first are the lessons' own
let sets = 1;

const numberOf = (name) => name.split("_")[0].replace(/^0+(?=\d)/, "");
const markup = (text) => Object.assign(html("template"), { innerHTML: text }).content;
const block = (...children) => html("div", { class: "item" }, ...children);

// A copy that is at home on this page, without what belongs to a screen.
function copy(element, lesson) {
  const holder = html("div", {}, document.importNode(element, true));
  all(".headerlink, .cell_input, details.code, .answer", holder).forEach((each) => each.remove());
  all("[id]", holder).forEach((each) => each.removeAttribute("id"));
  all("a[href]", holder).forEach((a) => (a.href = new URL(a.getAttribute("href"), lesson)));
  return holder.firstElementChild;
}

// A fold's contents, which begin with its name.
function unfold(fold) {
  const [summary, ...contents] = fold.children;
  const name = html("strong", { class: "run-in" }, summary.textContent);
  if (!contents[0].matches("p")) contents.unshift(html("p"));
  contents[0].prepend(name, " ");
  return contents;
}

// Each of these gives an item for the sheet, and one for the key.

async function practiceProblem(view, i) {
  const { problems } = await fetchJson(view.dataset.source);
  sets = problems.length;
  const { statement, solution } = problems[(set - 1) % sets];
  const title = () => html("h4", {}, say("sheetsProblem", { n: i + 1 }));
  return { sheet: block(title(), markup(statement)), key: block(title(), markup(solution)) };
}

function quickQuestion(original, lesson) {
  const question = copy(original, lesson);
  const choices = all(".choice", question);
  const right = choices.findIndex((choice) => choice.matches(".right"));
  const [, ...why] = choices[right].children;
  why[0].querySelector("strong").replaceWith(html("strong", {}, `(${"abcd"[right]})`));
  why[0].prepend(question.querySelector("strong").cloneNode(true), " ");
  choices.forEach((choice) => choice.remove());
  const list = choices.map((choice) => html("li", {}, ...choice.firstElementChild.childNodes));
  return { sheet: block(...question.children, html("ol", { type: "a" }, list)), key: block(why) };
}

function penExercise(section, lesson) {
  const [heading, ...rest] = copy(section, lesson).children;
  // The key has the hints too, since a solution goes on from them and uses their notation.
  const folds = rest.filter((each) => each.matches(".hint, .solution"));
  const title = () => html("h4", {}, ...heading.cloneNode(true).childNodes);
  return {
    sheet: block(title(), rest.slice(0, rest.indexOf(folds[0]))),
    key: block(title(), ...folds.map(unfold)),
  };
}

async function lessonItems(box) {
  const lesson = new URL(`${box.value}.html`, location.href);
  const page = await fetchPage(lesson.pathname);
  const questions = form.questions.checked ? all("div.question", page) : [];
  const items = [
    ...(await Promise.all(all(".view[data-kind=practice]", page).map(practiceProblem))),
    ...questions.map((question) => quickQuestion(question, lesson)),
    ...all(".pen-exercise", page).map((section) => penExercise(section, lesson)),
  ];
  const title = () => html("h3", {}, box.parentElement.textContent.trim());
  return items.length ? [{ sheet: title(), key: title() }, ...items] : [];
}

let latest;

async function fill() {
  const ticked = boxes.filter((box) => box.checked);
  const choices = [`lessons=${ticked.map(({ value }) => numberOf(value))}`];
  if (form.questions.checked) choices.push("questions=1");
  if (set > 1) choices.push(`set=${set}`);
  history.replaceState(null, "", ticked.length ? `?${choices.join("&")}` : location.pathname);

  const request = (latest = {});
  show([], "sheetsLoading");
  try {
    const items = (await Promise.all(ticked.map(lessonItems))).flat();
    if (request === latest) show(items, ticked.length ? "sheetsNothing" : "sheetsEmpty");
  } catch {
    if (request === latest) show([], "sheetsFailed");
  }
}

// `otherwise` names what to say if there are no items.
function show(items, otherwise) {
  const empty = !items.length;
  state.textContent = empty ? say(otherwise) : "";
  state.hidden = !empty;
  for (const [name, paper] of Object.entries(papers)) {
    const heading = html("h2", {}, say(`${name}Heading`, { set: ((set - 1) % sets) + 1 }));
    paper.replaceChildren(heading, ...items.map((item) => item[name]));
    form[name].disabled = empty;
  }
  papers.sheet.hidden = keyFold.hidden = empty;
  papers.sheet.firstChild.after(html("p", {}, say("sheetsAdvice")));
  if (otherwise !== "sheetsLoading") form.fresh.disabled = !article.querySelector(".em-problem");
  shrinkToFit(all(".lines"));
}

export function startSheets() {
  const asked = new URLSearchParams(location.search);
  const lessons = (asked.get("lessons") ?? "").split(",").map((each) => numberOf(each.trim()));
  for (const box of boxes) box.checked = lessons.includes(numberOf(box.value));
  form.questions.checked = asked.get("questions") === "1";
  if (/^[1-9]\d{0,5}$/.test(asked.get("set"))) set = Number(asked.get("set"));

  keyFold.append(papers.key);
  form.after(state, papers.sheet, keyFold);
  form.addEventListener("change", fill);
  form.fresh.addEventListener("click", () => {
    set = (set % sets) + 1;
    fill();
  });
  for (const name of Object.keys(papers)) {
    form[name].addEventListener("click", async () => {
      await Promise.all(loadPictures());
      document.documentElement.classList.toggle("with-solutions", name === "key");
      print();
    });
  }
  fill();
}
