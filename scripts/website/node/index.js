// node index.js PAGES OUT: Pagefind's index of a folder of pages, one for each language.

import { close, createIndex } from "pagefind";

function checked(result) {
  if (result.errors.length) throw new Error(result.errors.join("\n"));
  return result;
}

const [path, outputPath] = process.argv.slice(2);
const { index } = checked(
  await createIndex({
    excludeSelectors: [
      "mjx-math",
      ".lines .maths",
      ".headerlink",
      ".tools",
      ".in-jupyter",
      ".saved",
      ".note",
    ],
    includeCharacters: ".", // so that an equation's number is one word
  }),
);
checked(await index.addDirectory({ path }));
checked(await index.writeFiles({ outputPath }));
await close();
