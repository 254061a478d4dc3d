// Files to and from the visitor's own disk. Nothing here touches the network.

import { button, html } from "./page.js";

export function offerFile(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A button that asks for a file, with its hidden input.
export function chooser(text, accept, open) {
  const input = html("input", { type: "file", accept, hidden: "" });
  input.addEventListener("change", async () => {
    if (input.files.length) await open(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  });
  return [button(text, () => input.click()), input];
}
