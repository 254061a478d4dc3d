// The way in: draws any view's JSON.

import { html } from "./dom.js";
import { Explorer } from "./explorer.js";
import { mountFlipbook } from "./flipbook.js";
import { mountPage } from "./page.js";
import { mountPlayer } from "./player.js";
import { Practice } from "./practice.js";
import { Stepper } from "./tangents.js";
import { useWords } from "./words.js";

// script() in __init__.py fills these in. The font is STIX Two Math, cut down to Latin, Greek and
// common operators, under the SIL Open Font License; see math-font-licence.txt.
const STYLES = "$styles";
const FONT = "$font";

const KINDS = {
  player: mountPlayer,
  page: mountPage,
  flipbook: mountFlipbook,
  practice: (parent, view) => new Practice(parent, view),
  explorer: (parent, view, ask) => new Explorer(parent, view, ask),
  stepper: (parent, view, ask) => new Stepper(parent, view, ask),
};

// The view goes into a shadow root, which hides the host's children (such as a still) and keeps
// the page's styles and MathJax out. The explorer and the stepper call `ask(setting)`, which
// promises Python's reply, and the object returned for them has a `session`.
export function mount(host, view, ask) {
  useWords(view.words);
  if (view.mathml && ![...document.fonts].some(({ family }) => family.includes("emlib-math"))) {
    document.fonts.add(new FontFace("emlib-math", `url(data:font/woff2;base64,${FONT})`));
  }
  host.lang = view.words.language; // so that the browser picks Japanese forms of the kanji
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.replaceChildren(html("style", {}, STYLES));
  return KINDS[view.kind](shadow, view, ask);
}
