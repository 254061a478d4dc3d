// Colours and marker shapes, from the scene's palette.

import { polyline, svg } from "./dom.js";

export const channels = (code) => [1, 3, 5].map((i) => parseInt(code.slice(i, i + 2), 16));

export const colourOf = ({ colours }, k) => colours[k % colours.length];

export const numberOf = ({ first }, k) => String(first + k);

export const markerOf = ({ markers }, k) => markers[k % markers.length];

// Each point's colour (three numbers a point), and its likeliest component.
export function tint(palette, gamma, n) {
  const K = gamma ? gamma.length / n : 1;
  const pure = Array.from({ length: K }, (_, k) =>
    channels(gamma ? colourOf(palette, k) : palette.grey),
  );
  const [rgb, likeliest] = [new Float32Array(3 * n), new Uint16Array(n)];
  for (let i = 0; i < n; i++) {
    for (let k = 0; k < K; k++) {
      const share = gamma ? gamma[i * K + k] : 1;
      for (let c = 0; c < 3; c++) rgb[3 * i + c] += share * pure[k][c];
      if (gamma && share > gamma[i * K + likeliest[i]]) likeliest[i] = k;
    }
  }
  return { rgb, likeliest };
}

// A pie at [x, y] that is cut by `shares`, as an SVG path for each slice.
/** @param {number[]} centre */
export function slices([x, y], r, shares) {
  const rim = (turn) => [
    x - r * Math.sin(2 * Math.PI * turn),
    y - r * Math.cos(2 * Math.PI * turn),
  ];
  const arcTo = (turn) => `A${r} ${r} 0 0 0 ${rim(turn)}`;
  let end = 0;
  return Array.from(shares, (share) => {
    const start = end;
    end += share;
    // In two halves, because one arc cannot make a whole circle.
    return `M${x} ${y}L${rim(start)}${arcTo((start + end) / 2)}${arcTo(end)}Z`;
  });
}

// How many earlier values equal the i-th. Tied points are piled up like coins.
export const pile = (values, i) => values.slice(0, i).filter((x) => x === values[i]).length;

export function swatch(palette, k, fill = colourOf(palette, k)) {
  const d = `${polyline(markerOf(palette, k).map(([x, y]) => [x, -y]))}Z`;
  return svg("svg", { class: "em-swatch", viewBox: "-1.6 -1.6 3.2 3.2" }, svg("path", { d, fill }));
}

// A canvas's context, cleared, sharp on dense screens, and measured in CSS pixels.
export function blank(canvas, width, height) {
  const ratio = devicePixelRatio;
  const [w, h] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== w || canvas.height !== h) Object.assign(canvas, { width: w, height: h });
  const pen = canvas.getContext("2d");
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}
