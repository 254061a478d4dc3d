// node typeset.js IN OUT: from a list of [TeX, displayed] to {html, css}. The pages then need
// MathJax's fonts, but not MathJax.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import MathJax from "mathjax";

await MathJax.init({
  loader: {
    load: ["input/tex", "output/chtml", "a11y/assistive-mml"],
    require: createRequire(import.meta.url), // its own import() takes C: for a URL's scheme
  },
  tex: {
    packages: { "[-]": ["noundefined"] },
    formatError(_, error) {
      throw new Error(error.message);
    },
  },
  output: { mtextFont: "sans-serif" }, // a line's reason is set as the prose is
  chtml: { fontURL: "fonts" },
});
const { adaptor } = MathJax.startup;

const html = [];
for (const [tex, display] of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  const node = await MathJax.tex2chtmlPromise(tex, { display }).catch((error) => {
    throw new Error(`MathJax cannot typeset ${tex}: ${error.message}`);
  });
  // Half of the markup is notes for MathJax's own menu. The browser measures words better too.
  const lean = adaptor
    .outerHTML(node)
    .replace(/ (data-[\w-]+|xmlns|unselectable|texclass)="[^"]*"/g, "")
    .replace(/<mjx-utext [^>]*>/g, "<mjx-utext>");
  html.push(lean);
}
const css = adaptor.cssText(MathJax.chtmlStylesheet());
writeFileSync(process.argv[3], JSON.stringify({ html, css }));
