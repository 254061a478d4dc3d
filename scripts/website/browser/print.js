// A handout. The browser's own Print command gives the one without solutions.

import { all, plan } from "./page.js";

const { classList } = document.documentElement;
let opened = [];

export const loadPictures = (within) =>
  all("img", within).map((picture) => {
    picture.loading = "eager";
    return picture.decode().catch(() => {});
  });

// A handout has the lesson's own code and outputs, so each cell that can change is copied now.
function copyCells() {
  return (plan?.lesson ? all(".is-runs") : []).map((cell) => {
    const copy = cell.cloneNode(true);
    copy.removeAttribute("id");
    copy.classList.add("on-paper");
    return { cell, copy };
  });
}

export function startPrinting() {
  const copies = copyCells();
  addEventListener("beforeprint", () => {
    copies.forEach(({ cell, copy }) => cell.before(copy));
    loadPictures();
    const closed = all(":is(details.fold, .choice.right):not([open])");
    closed.forEach((fold) => (fold.open = true));
    opened.push(...closed);
  });
  addEventListener("afterprint", () => {
    opened.forEach((fold) => (fold.open = false));
    opened = [];
    copies.forEach(({ copy }) => copy.remove());
    classList.remove("with-solutions", "without-code");
  });
  for (const menu of all(".tools .menu")) {
    menu.hidden = false;
    document.addEventListener(
      "click",
      ({ target }) => menu.contains(target) || (menu.open = false),
    );
    menu.addEventListener("keydown", ({ key }) => key === "Escape" && close(menu));
  }
  for (const choice of all("[data-print]")) {
    choice.addEventListener("click", async () => {
      const menu = choice.closest("details");
      close(menu);
      await Promise.all([loadPictures(), ...copies.map(({ copy }) => loadPictures(copy))].flat());
      classList.toggle("without-code", menu.querySelector("input").checked);
      classList.toggle("with-solutions", choice.dataset.print === "with");
      print();
    });
  }
}

function close(menu) {
  menu.open = false;
  menu.firstElementChild.focus();
}
