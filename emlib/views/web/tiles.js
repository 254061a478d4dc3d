// Data that are pictures: each centre as a large tile, above pictures that it is responsible for.

import { channels, colourOf, numberOf } from "./ink.js";

const MEMBERS = 4; // rows and columns of small pictures under each centre

// Returns the place of each small picture, so that it can be pointed at.
export function drawTiles(pen, area, em, { stage, palette }, { shapes, from, to, t }) {
  const [width, height] = area;
  const [rows, columns] = stage.tile;
  const [low, high] = stage.limits[0];
  const K = shapes.mu.length;
  const tall = Math.max(rows / columns, 0.25);
  const size = Math.min(width / (1.12 * K), (height - 2 * em) / (2.1 * tall));
  const [margin, top] = [
    (width - size * (1.12 * K - 0.12)) / 2,
    (height - 2.1 * tall * size) / 2 + em,
  ];
  const ink = pen.fillStyle;

  function tile(values, k, x, y, side) {
    const rgb = channels(colourOf(palette, k));
    const edgeX = (column) => Math.round(x + (column * side) / columns);
    const edgeY = (row) => Math.round(y + (row * side * tall) / rows);
    values.forEach((value, d) => {
      const [row, column] = [Math.floor(d / columns), d % columns];
      const [left, up] = [edgeX(column), edgeY(row)];
      pen.fillStyle = `rgba(${rgb},${0.07 + (0.93 * (value - low)) / (high - low)})`;
      pen.fillRect(left, up, edgeX(column + 1) - left, edgeY(row + 1) - up);
    });
  }

  const places = [];
  const shares = t < 0.5 ? from : to;
  Object.assign(pen, { font: `${em}px system-ui, sans-serif`, textAlign: "center" });
  shapes.mu.forEach((mu, k) => {
    const [x, cell] = [margin + 1.12 * size * k, size / MEMBERS];
    Object.assign(pen, { globalAlpha: shapes.opacity[k], fillStyle: ink });
    pen.fillText(`k = ${numberOf(palette, k)}`, x + size / 2, top - 0.5 * em);
    tile(mu, k, x, top, size);
    const members = [...stage.points.keys()].filter(
      (i) => shares.gamma && shares.likeliest[i] === k,
    );
    members.slice(0, MEMBERS ** 2).forEach((i, slot) => {
      const left = x + cell * ((slot % MEMBERS) + 0.04);
      const up = top + tall * (1.1 * size + cell * Math.floor(slot / MEMBERS));
      tile(stage.points[i], k, left, up, 0.92 * cell);
      places[i] = [left + cell / 2, up + (tall * cell) / 2];
    });
  });
  return places;
}
