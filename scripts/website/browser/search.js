// The search page. Pagefind finds and ranks the pages, and each result leads to the place itself.

import { article, html, note, say } from "./page.js";

const SECTIONS = 3; // shown for each page

// Pagefind marks the hits with <mark>. Only that and the text are taken.
function excerpt(markup) {
  const { childNodes } = new DOMParser().parseFromString(markup, "text/html").body;
  const parts = [...childNodes].map(({ nodeName, textContent }) =>
    nodeName === "MARK" ? html("mark", {}, textContent) : textContent,
  );
  return html("p", {}, parts);
}

const score = (section) => section.weighted_locations.reduce((sum, hit) => sum + hit.weight, 0);

const equationOn = (page, query) => page.anchors.find(({ id }) => id === `eq-${query}`);

function result(page, query) {
  const sections = page.sub_results.toSorted((a, b) => score(b) - score(a)).slice(0, SECTIONS);
  const equation = equationOn(page, query);
  // A page that is about the query opens at its top.
  const named = page.meta.title.toLowerCase().includes(query.toLowerCase());
  const best = named ? page.url : sections[0].url;
  const link = (href, text) => html("a", { href }, text);
  const section = ({ url, title, excerpt: markup }) =>
    html("li", {}, title !== page.meta.title && link(url, title), excerpt(markup));
  return html(
    "li",
    {},
    html("h2", {}, link(equation ? `${page.url}#${equation.id}` : best, page.meta.title)),
    html("ul", {}, sections.map(section)),
  );
}

async function find(query) {
  const pagefind = await import(new URL("search/pagefind.js", import.meta.url).href);
  await pagefind.options({ baseUrl: new URL("..", import.meta.url).pathname });
  const { results } = await pagefind.search(query);
  const pages = await Promise.all(results.map((each) => each.data()));
  // Pagefind shortens an unknown word until it matches, and in mathematics one letter always does.
  const stems = query.toLowerCase().match(/\b[a-z]{3}/g) ?? [];
  const found = pages.filter(({ content }) =>
    stems.every((stem) => content.toLowerCase().includes(stem)),
  );
  // An equation itself comes before any page that only mentions it, however often.
  const holders = found.filter((page) => equationOn(page, query));
  return [...holders, ...found.filter((page) => !holders.includes(page))];
}

export async function startSearch() {
  const list = article.querySelector("#search-results");
  const typed = new URLSearchParams(location.search).get("q");
  if (!list || !typed?.trim()) return;
  for (const box of document.querySelectorAll("input[name=q]")) box.value = typed;
  const query = typed.normalize("NFKC").replace(/[()]/g, " ").trim();
  const state = note();
  list.before(state);
  try {
    const pages = await find(query);
    list.append(...pages.map((page) => result(page, query)));
    state.textContent = say(pages.length ? "searchCount" : "searchNothing", {
      count: pages.length,
    });
  } catch (error) {
    console.warn(error);
    state.textContent = say("loadFailed");
  }
}
