// Brings a page to life. Without scripts it still reads, with stills in place of the views.

import { LiveCell } from "./cells.js";
import { offerAnswers, offerDownload } from "./lesson.js";
import { startLinks } from "./links.js";
import { all, plan, wakeAll, whenNear } from "./page.js";
import { offerPresenting } from "./present.js";
import { startPrinting } from "./print.js";
import {
  keepPlaceAcrossLanguages,
  openFoldsForLinks,
  previewEquations,
  showProgress,
  stackFlipbooks,
  watchWidths,
} from "./reading.js";
import { keepReplies } from "./replies.js";
import { startSearch } from "./search.js";
import { startViews } from "./views.js";
import { offerWork } from "./work.js";

for (const cell of plan?.cells ?? []) {
  const element = document.getElementById(`cell-${cell.id}`);
  if (cell.editable) new LiveCell(element, cell);
  else if (cell.from?.length) offerAnswers(element, cell);
}
if (plan?.lesson) {
  keepReplies();
  offerDownload();
  offerPresenting();
}
for (const element of all(".own-data")) {
  whenNear(element, async () => {
    const { TableForm } = await import("./table.js");
    return new TableForm(element);
  });
}
if (all("form.sheets").length) import("./sheets.js").then(({ startSheets }) => startSheets());
offerWork();
stackFlipbooks();
startViews();
startLinks();
startSearch();
startPrinting();
watchWidths();
openFoldsForLinks();
previewEquations();
keepPlaceAcrossLanguages();
showProgress();
// Tab would jump over a view or an editor that has not woken yet.
addEventListener("keydown", ({ key }) => key === "Tab" && wakeAll());
