// The numbers behind the picture: the parameters, and one point's E step.

import { html } from "./dom.js";
import { colourOf, numberOf, swatch } from "./ink.js";
import { along, fixed, fromLog, significant } from "./numbers.js";
import { say } from "./words.js";

function table(palette, columns, K, footer) {
  const row = (first, cells, attributes = {}) =>
    html("tr", attributes, html("th", {}, first), cells);
  const heads = columns.map(({ head, changed }) =>
    html("th", changed ? { class: "em-changed" } : {}, head),
  );
  const rows = Array.from({ length: K }, (_, k) => {
    const cells = columns.map(({ cell }) => html("td", {}, cell(k)));
    return row([swatch(palette, k), numberOf(palette, k)], cells);
  });
  const totals = footer?.map((text) => html("td", {}, text));
  return html("table", {}, row("k", heads), rows, totals && row("", totals, { class: "em-total" }));
}

function matrix(rows) {
  if (rows.flat().length === 1) return rows[0][0];
  const style = `grid-template-columns: repeat(${rows[0].length}, auto)`;
  const entries = rows.flat().map((entry) => html("span", {}, entry));
  return html("span", { class: "em-matrix", style }, entries);
}

const coordinates = ({ limits, equal }, point) =>
  point.map((x, d) => (x == null ? "?" : along(x, limits[equal ? 0 : d])));

// The parameters of a model that has no components, or the transition matrix of one in time order.
export function besideTable({ palette }, { table: rows, shapes: { A }, phase }) {
  const changed = phase === "M";
  if (rows) {
    const cell = (text, i, j) =>
      html(i && j ? "td" : "th", !i && j && changed ? { class: "em-changed" } : {}, text);
    return html(
      "table",
      {},
      rows.map((row, i) =>
        html(
          "tr",
          {},
          row.map((text, j) => cell(text, i, j)),
        ),
      ),
    );
  }
  if (!A) return null;
  const shade = (j, k) =>
    `background: color-mix(in srgb, ${colourOf(palette, k)} ${60 * A[j][k]}%, transparent)`;
  const columns = A.map((_, k) => ({
    head: say("to", { k: numberOf(palette, k) }),
    cell: (j) =>
      html("span", { class: "em-move", style: shade(j, k) }, fixed(A[j][k], A.length > 4 ? 2 : 3)),
    changed,
  }));
  const result = table(palette, columns, A.length);
  result.querySelector("th").textContent = say("from");
  result.classList.toggle("em-crowded", A.length > 4);
  return result;
}

export function parameterTable({ stage, palette, words }, { mu, L, pi }, phase, N_k) {
  const [piName, muName, SigmaName] = words.symbols;
  const changed = phase === "M";
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const covariance = (a, b) => (dot(a, b) ** 2 < 1e-24 * dot(a, a) * dot(b, b) ? 0 : dot(a, b));
  const Sigma = (k) => L[k].map((a) => L[k].map((b) => significant(covariance(a, b))));
  const count = (k) => (N_k ? fixed(N_k[k], 1) : "–");
  const columns = [{ head: ["N", html("sub", {}, "k")], cell: count, changed: phase === "E" }];
  const add = (head, cell) => columns.push({ head, cell, changed });
  if (pi) add(piName, (k) => fixed(pi[k], 3));
  // Matrices take two lines each. With many components, their entries go side by side.
  const crowded = mu.length > 3 && mu[0].length === 2;
  if (crowded) {
    add(muName, (k) => coordinates(stage, mu[k]).join(", "));
    if (L) add(`${SigmaName}: xx, xy, yy`, (k) => [...Sigma(k)[0], Sigma(k)[1][1]].join(", "));
  } else if (stage.kind !== "tiles") {
    add(muName, (k) => matrix(coordinates(stage, mu[k]).map((x) => [x])));
    if (L) add(SigmaName, (k) => matrix(Sigma(k)));
  }
  const result = table(palette, columns, mu.length);
  // A collapse brings powers of ten, which need the room.
  result.classList.toggle("em-crowded", crowded || result.textContent.includes("×"));
  return result;
}

// Python did the E step. This only lays out its ln ρ and γ for point i.
export function workingTable({ stage, palette, working }, i, iteration, shares, labels) {
  const { logWeight, N_k } = shares;
  const K = N_k.length;
  const [logRho, gamma] = [shares.logRho, shares.gamma].map((all) =>
    all?.subarray(i * K, (i + 1) * K),
  );
  const terms = logWeight
    ? [
        (k) => fromLog(logWeight[k]),
        (k) => (logWeight[k] > -Infinity ? fromLog(logRho[k] - logWeight[k]) : "–"),
        (k) => fromLog(logRho[k]),
      ]
    : logRho
      ? [(k) => significant(-logRho[k])]
      : [];
  const columns = [...terms, (k) => fixed(gamma[k], 3)].map((cell, j) => ({
    head: j < terms.length ? working[j] : working.at(-1),
    cell,
  }));
  const top = logWeight && Math.max(...logRho);
  const total =
    logWeight && top + Math.log(logRho.reduce((sum, value) => sum + Math.exp(value - top), 0));
  const shared = gamma.reduce((a, b) => a + b);
  const footer = logWeight && ["", say("sum"), fromLog(total), fixed(shared, 3)];
  const row = say(stage.inFile ? "fileRow" : "row", { row: stage.rows[i] });
  const place = () => say("place", { place: coordinates(stage, stage.points[i]).join(", ") });
  const label = labels ? `, ${labels.names[labels.of[i]]}` : "";
  const expected = shares.expected?.[stage.holed.indexOf(i)];
  return [
    html("p", {}, html("b", {}, row), stage.kind === "tiles" ? "" : ` ${place()}`, label),
    expected
      ? html("p", {}, say("expectedAt", { place: coordinates(stage, expected).join(", ") }))
      : "",
    html("p", { class: "em-quiet" }, say("workedIn", { iteration })),
    table(palette, columns, K, footer),
  ];
}
