// The components as SVG: ellipses or bell curves, borders, paths and numbered badges.

import { polyline, svg } from "./dom.js";
import { colourOf, numberOf } from "./ink.js";
import { mix } from "./numbers.js";

// The 1σ ellipse of Σ = L Lᵀ on the screen: its two radii, and the angle of the first.
export function screenEllipse([[a], [b, c]], x, y) {
  const [p, q, r] = [a * x.slope, b * y.slope, c * y.slope];
  const [xx, xy, yy] = [p * p, p * q, q * q + r * r];
  const major = Math.sqrt((xx + yy) / 2 + Math.hypot((xx - yy) / 2, xy));
  const round = Math.hypot(xx - yy, xy) < 1e-6 * xx;
  const angle = round ? 0 : Math.atan2(2 * xy, xx - yy) / 2;
  return { radii: [major, Math.abs(p * r) / major], angle };
}

export function drawComponents(view, moment, draw = component) {
  const { shapes, ringed, chosen, failed } = moment;
  const ks = [...shapes.mu.keys()];
  return [
    ...borders(view, shapes),
    ...ks.map((k) => draw(view, moment, k)),
    ...(view.line && shapes.L ? [bell(view, shapes, ks, "em-sum")] : []),
    ...ringed.filter((i) => view.places[i]).map((i) => ring(view, i, "em-culprit")),
    ...ks.filter((k) => k !== failed).map((k) => badge(view, moment, k)),
    ...(failed == null ? [] : [badge(view, moment, failed)]), // on top of the others
    ...(view.places[chosen] ? [ring(view, chosen, "em-chosen")] : []),
  ];
}

function component(view, { shapes, trail, ahead, destination }, k) {
  const path = (centres, name) =>
    svg("path", { class: name, d: polyline(centres.map((mu) => view.toScreen(mu[k]))) });
  const parts = view.line ? [] : [path(ahead, "em-ahead"), path([...trail, shapes.mu], "em-trail")];
  if (trail.length && !view.line) {
    const [cx, cy] = view.toScreen(trail[0][k]);
    parts.push(svg("circle", { class: "em-origin", cx, cy, r: 0.16 * view.em }));
  }
  if (destination) {
    const [cx, cy] = view.toScreen(destination.mu[k]);
    const ghost = [
      svg("circle", { cx, cy, r: 0.3 * view.em }),
      ...outline(view, destination, k, 1),
    ];
    parts.push(svg("g", { class: "em-ghost", opacity: destination.opacity[k] }, ghost));
  }
  parts.push(...outline(view, shapes, k, view.scene.radii.length));
  const look = { color: colourOf(view.scene.palette, k), opacity: shapes.opacity[k] };
  return svg("g", { class: "em-component", "data-k": k, ...look }, parts);
}

function outline(view, shapes, k, count) {
  if (!shapes.L) return [];
  if (view.line) return [bell(view, shapes, [k], "em-bell")];
  const { radii, angle } = screenEllipse(shapes.L[k], view.x, view.y);
  const transform = `translate(${view.toScreen(shapes.mu[k])}) rotate(${(angle * 180) / Math.PI})`;
  return view.scene.radii.slice(0, count).map((radius) => {
    // SVG draws nothing for a radius of zero, and a collapse should stay visible.
    const [rx, ry] = radii.map((r) => Math.max(radius * r, 0.01));
    return svg("ellipse", { "data-radius": radius, rx, ry, transform });
  });
}

// The sum of the bell curves `ks`, sampled finely near each one's centre.
function bell(view, { mu, L, pi }, ks, name) {
  const [low, high] = view.x.limits;
  const near = ks.flatMap((k) =>
    Array.from({ length: 81 }, (_, i) => mu[k][0] + L[k][0][0] * (i / 10 - 4)),
  );
  const xs = [low, high, ...near.filter((x) => low < x && x < high)].sort((a, b) => a - b);
  const height = (x, k) =>
    (pi[k] * Math.exp(-(((x - mu[k][0]) / L[k][0][0]) ** 2) / 2)) /
    (Math.sqrt(2 * Math.PI) * L[k][0][0]);
  const total = (x) => ks.reduce((sum, k) => sum + height(x, k), 0);
  const d = polyline(xs.map((x) => [view.x(x), Math.max(view.y(total(x)), -1e4)]));
  return svg("path", { class: name, d });
}

// For each pair of centres, the stretch of their bisector that no third centre is nearer to.
// It is worked out here, as in shapes.py, so that it stays true during a glide or a drag.
function borders(view, { mu }) {
  if (!view.scene.stage.borders) return [];
  const centres = mu.map(([x, y = 0]) => [x, y]);
  const far = 4 * Math.max(...[view.x, view.y].map(({ limits }) => limits[1] - limits[0]));
  const pairs = centres.flatMap((a, j) => centres.slice(j + 1).map((b) => [a, b]));
  return pairs.flatMap(([a, b]) => {
    const [gap, middle] = [Math.hypot(b[0] - a[0], b[1] - a[1]), mix(a, b, 0.5)];
    const along = [(a[1] - b[1]) / gap, (b[0] - a[0]) / gap];
    let [low, high] = [-far, far];
    for (const c of centres.filter((c) => c !== a && c !== b)) {
      const towards = (v) => (c[0] - a[0]) * v[0] + (c[1] - a[1]) * v[1];
      const [slope, room] = [towards(along), towards(c.map((x, d) => (x - b[d]) / 2))];
      if (slope < 0) low = Math.max(low, room / slope);
      else if (slope > 0 || room < 0) high = Math.min(high, slope ? room / slope : -far);
    }
    if (!gap || low >= high) return [];
    const ends = [low, high].map((t) => view.toScreen(middle.map((x, d) => x + t * along[d])));
    const d = view.line ? `M${ends[0][0]} 0V${view.box.bottom}` : polyline(ends);
    return svg("path", { class: "em-border", d });
  });
}

function badge(view, { shapes, failed }, k) {
  const place = view.series
    ? [view.box.right, view.y(shapes.mu[k][0])]
    : view.toScreen(shapes.mu[k]);
  const pinned = view.pin(place);
  const outside = Math.hypot(pinned[0] - place[0], pinned[1] - place[1]) > view.em;
  const attributes = {
    class: `em-badge${k === failed ? " em-failed" : ""}${outside ? " em-outside" : ""}`,
    color: colourOf(view.scene.palette, k),
    opacity: k === failed ? 1 : shapes.opacity[k],
    transform: `translate(${pinned})`,
  };
  const number = svg("text", {}, numberOf(view.scene.palette, k));
  return svg("g", attributes, svg("circle", { r: 0.6 * view.em }), number);
}

function ring(view, i, name) {
  const [cx, cy] = view.places[i];
  return svg("circle", { class: name, cx, cy, r: view.radius + 0.25 * view.em });
}
