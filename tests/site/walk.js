// Presses Page Down from the first screen to the last, and returns what an audience would miss.
// It runs in the page, as a round trip for each of several thousand presses would be slow. It knows
// nothing of how the screens were chosen, and only measures what is drawn.
async () => {
  const article = document.querySelector("article");
  const all = (selector, within = article) => [...within.querySelectorAll(selector)];
  const drawn = (element) => element.checkVisibility({ visibilityProperty: true });
  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  const counter = article.querySelector(".presenter [role=status]");
  const floor = counter.getBoundingClientRect().top;

  const CONTENT =
    "h1, h2, h3, p, li, tr, pre, img, .cm-line, .maths, .em-boxes, summary, button, .host";
  const IN_VIEW = ".em-view, .em-rows > *, .em-side > *, .em-view > *, math, table, input";
  const OPTIONAL = `.tools, .in-jupyter, .work, .presenter, .saved, .share, details.code,
    .awake > img, .is-practice :is(.host, .cell_input), .answer > summary, [hidden], .results, .yours details,
    details:not(.answer, .right) > :not(summary)`;
  const content = all(CONTENT).filter((each) => !each.closest(".presenter"));
  const unseen = new Set(content.filter((each) => !each.closest(OPTIONAL)));
  const faults = new Set();
  const report = (fault, element) => {
    const name = element.textContent.trim().slice(0, 50) || element.className;
    faults.add(`${counter.textContent}: ${fault}: <${element.localName}> ${name}`);
  };

  function isWhole(element) {
    const box = element.getBoundingClientRect();
    const inside = ({ left, top, right, bottom }) =>
      box.left > left - 2 && box.top > top - 2 && box.right < right + 2 && box.bottom < bottom + 2;
    if (!inside({ left: 0, top: 0, right: innerWidth, bottom: floor })) return false;
    for (let each = element; each && each !== article; each = each.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(each);
      if (overflowX !== "visible" && each.scrollWidth > each.clientWidth + 2) return false;
      if (overflowY === "auto" && each.scrollHeight > each.clientHeight + 2) return false;
    }
    return true;
  }

  // The paragraph that stands right before a picture, with nothing but code between them.
  function introduction(picture) {
    let block = picture.closest("section > *, .fold.answer:not(.cell *) > *");
    block = block.previousElementSibling;
    return block?.matches("p:not(:has(img))") ? block : null;
  }

  const met = new Set();
  function inspect() {
    const shown = content.filter(drawn);
    for (const element of shown) {
      unseen.delete(element);
      if (!isWhole(element)) report("cut off", element);
      if (element.matches("p, li") && size(element) < 18) report("small text", element);
      if (element.matches("pre, .cm-line") && size(element) < 15) report("small code", element);
      if (element.matches("img, .host") && !met.has(element)) {
        met.add(element);
        const words = introduction(element);
        if (words && !drawn(words)) report("parted from its picture", words);
      }
      if (!element.shadowRoot) continue;
      const parts = all(IN_VIEW, element.shadowRoot).filter(drawn);
      if (size(parts[0]) < 18) report("small view", parts[0]);
      parts.filter((part) => !isWhole(part)).forEach((part) => report("cut off", part));
    }
    const bare = (each) => each.closest("h2, h3, details:not([open])");
    if (shown.every(bare)) report("nothing to read", shown[0] ?? article);
  }

  const views = all(".host");
  const sliders = views.flatMap((host) => all(".em-transport input", host.shadowRoot));
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const state = () =>
    [counter.textContent, article.scrollTop, all(".unrevealed").length, all("[open]").length]
      .concat(sliders.map(({ value }) => value))
      .join();
  for (let last; last !== state();) {
    last = state();
    if (views.some(drawn) || all("img, .cm-editor, details.choice").some(drawn)) await frame();
    inspect();
    article.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  }
  unseen.forEach((element) => report("never shown", element));
  sliders.filter(({ value, max }) => value !== max).forEach((each) => report("not played", each));
  return [...faults];
};
