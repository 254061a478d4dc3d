// A slider over ready-made pictures.

import { html } from "./dom.js";
import { Transport } from "./transport.js";

export function mountFlipbook(parent, { pages, first }) {
  const picture = html("img");
  const caption = html("p", { "aria-live": "polite" });
  const root = html("div", { class: "em-view em-flipbook" }, picture, caption);
  parent.append(root);
  const transport = new Transport(root, {
    show(from, to) {
      picture.src = `data:image/png;base64,${pages[to].picture}`;
      picture.alt = caption.textContent = pages[to].caption;
    },
    pace: () => ({ move: 0, rest: Math.min(900, 7000 / pages.length) }),
    describe: (at) => pages[at].caption,
  });
  root.append(transport.element);
  transport.load(pages.length, first, first);
  return { root, transport };
}
