// A new release renames the site's files, so a page that was open before it can no longer get them.

const PATIENCE = 5000; // milliseconds

// The names of a page's files, each of which changes with that file's contents.
const namesIn = (page) =>
  JSON.stringify([
    page.getElementById("site-data").dataset.python,
    page.querySelector('script[src*="assets/site.js"]').getAttribute("src"),
    [...page.querySelectorAll(".view[data-source]")].map((view) => view.dataset.source),
  ]);
const ours = namesIn(document);

// The key of the words for a file that could not be fetched: `usual`, unless a release is why.
export async function blame(usual) {
  try {
    const options = { cache: "reload", signal: AbortSignal.timeout(PATIENCE) };
    const text = await (await fetch(location.pathname, options)).text();
    return namesIn(new DOMParser().parseFromString(text, "text/html")) === ours ? usual : "updated";
  } catch {
    return usual;
  }
}
