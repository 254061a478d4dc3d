// Puts emlib's own players, sliders and explorers in the page.

import { all, fetchJson, html, plan, whenNear } from "./page.js";
import { ask } from "./python.js";

export const mounted = new WeakMap(); // what `mount` returned, for each .view

// A view's shadow root keeps the page's styles out, apart from these.
const STYLES = `
  .em-view { --em-muted: var(--muted); margin-inline: auto; }
  :host(.brief) .em-view:not(.em-detailed) .em-gauge { display: none; }
  @container (max-width: 620px) {
    :host(.brief) .em-view:not(.em-detailed) .em-side { display: none; }
    :host(.brief) .em-view:not(.em-detailed) .em-heading { min-height: 0; }
    :host(.brief) .em-view:not(.em-detailed) .em-caption { display: none; }
    :host(.brief) .em-view:not(.em-detailed) .em-transport { order: 0; }
  }`;

function asker({ recipe }) {
  const text = JSON.stringify(recipe);
  return (setting) => ask({ setup: plan.setup, recipe: text, setting: JSON.stringify(setting) });
}

export async function showView(element, view) {
  const { mount } = await import("emlib-views");
  const host = element.appendChild(html("div", { class: "host" }));
  element.classList.add("awake");
  mounted.set(element, mount(host, view, asker(view)));
  host.shadowRoot.append(html("style", {}, STYLES));
  element.dispatchEvent(new Event("mounted"));
}

// The front page's player goes round until someone takes hold of it.
function loop(element) {
  const { transport } = mounted.get(element);
  element.querySelector(".host").classList.add("brief");
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return transport.jump(Infinity);
  transport.play();
  const timer = setInterval(() => transport.playing || transport.play(), 4000);
  for (const type of ["click", "keydown", "input"]) {
    element.addEventListener(type, () => clearInterval(timer), true);
  }
}

export function startViews() {
  for (const element of all(".view")) {
    whenNear(element, async () => {
      await showView(element, await fetchJson(element.dataset.source));
      if (element.closest(".hero")) loop(element);
    });
  }
}
