// What the build tells a page, and small helpers. Text always goes in as text, never as markup.

import { blame } from "./release.js";

const source = document.getElementById("site-data");
export const { words, plan, exercises } = JSON.parse(source.textContent);
export const pythonFiles = JSON.parse(source.dataset.python);
export const article = document.querySelector("article");

export const say = (key, values = {}) =>
  words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

export const all = (selector, within = article) => [...within.querySelectorAll(selector)];

export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function button(text, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", action);
  return element;
}

export const note = (...children) => html("p", { class: "note", role: "status" }, ...children);

async function fetchFile(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} for ${url}`);
  return response;
}

export const fetchJson = async (url) => (await fetchFile(url)).json();

const documents = new Map([[location.pathname, document]]);

// Another page of the site, as a document.
export async function fetchPage(path) {
  if (!documents.has(path)) {
    const text = await (await fetchFile(path)).text();
    documents.set(path, new DOMParser().parseFromString(text, "text/html"));
  }
  return documents.get(path);
}

// The heavy parts of a page wake as the reader nears them.
const sleepers = new Map();
const observer = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && wake(entry.target)),
  { rootMargin: "900px" },
);

export function whenNear(element, action) {
  let done;
  const failed = async () => element.before(note(say(await blame("loadFailed"))));
  sleepers.set(element, () => (done ??= action().catch(failed)));
  observer.observe(element);
}

export const wake = (element) => sleepers.get(element)();
export const wakeAll = () => Promise.all([...sleepers.keys()].map(wake));
