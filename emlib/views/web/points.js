// The points, and the histogram of one column, on a canvas: there may be thousands.

import { clamp } from "./dom.js";
import { blank, colourOf, markerOf, slices } from "./ink.js";
import { mix } from "./numbers.js";

const stamps = new Map();

// How much of each pixel a marker covers, as [dx, dy, opacity], from 4 × 4 samples a pixel.
function stamp(corners, radius) {
  const inside = (x, y) =>
    corners.reduce((odd, [ax, ay], i) => {
      const [bx, by] = corners.at(i - 1);
      return odd !== (ay > y !== by > y && x < ax + ((bx - ax) * (y - ay)) / (by - ay));
    }, false);
  const [pixels, reach] = [[], Math.ceil(1.6 * radius)];
  const samples = [-3, -1, 1, 3].flatMap((u, _, all) => all.map((v) => [u / 8, v / 8]));
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const hits = samples.filter(([u, v]) => inside((dx + u) / radius, -(dy + v) / radius));
      if (hits.length) pixels.push([dx, dy, (0.9 * hits.length) / samples.length]);
    }
  }
  return pixels;
}

// The pixels are set here, because filling 2,000 outlines takes a canvas longer than a frame.
export function paintPoints(view, { from, to, t }) {
  const pen = blank(view.canvas, ...view.size);
  if (view.handful && !view.labels) return paintPies(view, pen, from.gamma, to.gamma, t);
  const { width, height } = view.canvas;
  const image = pen.createImageData(width, height);
  const [rgba, ratio] = [image.data, devicePixelRatio];
  const radius = Math.round(10 * ratio * view.radius) / 10;
  if (!stamps.has(radius)) stamps.set(radius, []);
  const [made, kinds] = [stamps.get(radius), view.labels?.of ?? (t < 0.5 ? from : to).likeliest];
  view.places.forEach(([px, py], i) => {
    const [x, y] = [Math.floor(px * ratio), Math.floor(py * ratio)];
    const blend = (c) => from.rgb[3 * i + c] + t * (to.rgb[3 * i + c] - from.rgb[3 * i + c]);
    const colour = [blend(0), blend(1), blend(2)];
    made[kinds[i]] ??= stamp(markerOf(view.scene.palette, kinds[i]), radius);
    for (const pixel of made[kinds[i]]) {
      const [column, over] = [x + pixel[0], pixel[2]];
      const at = 4 * ((y + pixel[1]) * width + column);
      if (column < 0 || column >= width || at < 0 || at >= rgba.length) continue;
      const alpha = over + ((1 - over) * rgba[at + 3]) / 255;
      for (let c = 0; c < 3; c++) rgba[at + c] += (over / alpha) * (colour[c] - rgba[at + c]);
      rgba[at + 3] = 255 * alpha;
    }
  });
  pen.putImageData(image, 0, 0);
  if (view.line && !view.handful) {
    paintBars(view, pen, from.bars, 1 - t);
    paintBars(view, pen, to.bars, t);
  }
}

// Before the first E step there is no γ, and the points are grey.
function paintPies(view, pen, from, to, t) {
  const { stage, palette } = view.scene;
  const gamma = from && to ? mix([...from], [...to], t) : (to ?? from ?? []);
  const K = gamma.length / stage.points.length;
  const paint = (d, colour, opacity) => {
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
    pen.fill(new Path2D(d));
  };
  const coloured = mix(from ? 1 : 0, to ? 1 : 0, t);
  view.places.forEach((place, i) => {
    paint(slices(place, view.radius, [1])[0], palette.grey, 1 - coloured);
    slices(place, view.radius, gamma.slice(i * K, (i + 1) * K)).forEach((d, k) =>
      paint(d, colourOf(palette, k), coloured),
    );
  });
}

function paintBars(view, pen, bars, opacity) {
  const { stage, palette } = view.scene;
  pen.globalAlpha = 0.35 * opacity;
  stage.density.forEach((total, bin) => {
    const [left, right] = [bin, bin + 1].map((i) =>
      clamp(view.x(stage.edges[i]), view.box.left, view.box.right),
    );
    let floor = view.y(0);
    (bars?.[bin] ?? [total]).forEach((height, k) => {
      pen.fillStyle = bars ? colourOf(palette, k) : palette.grey;
      pen.fillRect(left, floor, Math.max(right - left - 1, 0), height * view.y.slope);
      floor += height * view.y.slope;
    });
  });
}
