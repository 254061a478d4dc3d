// Links to an explorer's start. One ends #view=CELL&start=SETTING, with JSON in URL-safe Base64.

import { all, button, html, note, say, wake } from "./page.js";
import { mounted } from "./views.js";

const encode = (setting) =>
  btoa(JSON.stringify(setting)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

function decode(text) {
  try {
    return JSON.parse(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return null;
  }
}

// Only the page's own explorers have links. One that shows the visitor's data has none.
const explorers = all('.view[data-kind="explorer"]');
const opening = new WeakMap(); // each explorer's first reply

function offerLink(element) {
  const { session } = mounted.get(element);
  opening.set(element, session.shown);
  const box = html("input", { readonly: "", hidden: "", "aria-label": say("share") });
  const state = html("span", { role: "status" });
  let shared;
  const share = async () => {
    shared = encode(session.wanted); // which Python may not have answered yet
    const url = new URL(location.pathname, location.href);
    url.hash = new URLSearchParams({ view: element.dataset.cell, start: shared });
    Object.assign(box, { value: url.href, hidden: false });
    box.select();
    try {
      await navigator.clipboard.writeText(url.href);
      state.textContent = say("copied");
    } catch {
      state.textContent = say("copyByHand");
    }
  };
  const withdraw = () => {
    if (encode(session.wanted) !== shared) [box.hidden, state.textContent] = [true, ""];
  };
  element.addEventListener("emlib-setting", withdraw, true);
  element.append(html("div", { class: "share" }, button(say("share"), share), box, state));
}

const badLink = note(say("badLink"));
const cover = html("div", { class: "cover" });
let following; // the link that is being opened

// Until Python has answered, the explorer has only the usual run to show, so it is covered.
// Python checks the setting as numbers and choices. Nothing that the link holds is ever shown.
async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("view") && !link.has("start")) return;
  following = link;
  badLink.remove();
  const named = explorers.find(({ dataset }) => dataset.cell === link.get("view"));
  const element = named ?? explorers[0];
  if (!element) return all("h1")[0].after(badLink);
  cover.replaceChildren(note(say("openingLink")));
  element.append(cover);
  element.closest("details")?.setAttribute("open", "");
  await wake(element);
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const session = mounted.get(element)?.session;
  if (!session) return cover.remove();
  const setting = decode(link.get("start"));
  try {
    const reply = named && setting && !setting.sketch && (await session.ask(setting));
    if (following !== link) return;
    session.accept(reply?.scene ? reply : opening.get(element));
    if (!reply?.scene) element.prepend(badLink);
    cover.remove();
  } catch (error) {
    if (following !== link) return;
    cover.replaceChildren(note(error.message), button(say("tryAgain"), followLink));
  }
}

export function startLinks() {
  for (const element of explorers) element.addEventListener("mounted", () => offerLink(element));
  addEventListener("hashchange", followLink);
  followLink();
}
