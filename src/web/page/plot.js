// A measure of the best layout against time, on a logarithmic scale since most gains come early.

import { html, svg } from "./dom.js";

const [WIDTH, HEIGHT] = [300, 110];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, WIDTH - 4, 8, HEIGHT - 18];
const TICKS_MS = [10, 100, 1000, 10_000];
const LABEL_WIDTH = 44;

/**
 * @param {string} name
 * @param {{ms: number, value: number}[]} points In order of time, and at least one.
 * @param {number} endMs
 */
export function plot(name, points, endMs) {
  const [first, last] = [points[0], points[points.length - 1]];
  const most = Math.max(1, ...points.map((point) => point.value));
  const span = Math.max(endMs, last.ms, 1);
  const x = (/** @type {number} */ ms) => LEFT + ((RIGHT - LEFT) * Math.log1p(ms)) / Math.log1p(span);
  const y = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * value) / most;
  const steps = points.map(({ ms, value }) => `H${x(ms)}V${y(value)}`).join("");
  const curve = `M${x(first.ms)},${y(first.value)}${steps}H${RIGHT}`;
  const ticks = TICKS_MS.filter((ms) => x(ms) < RIGHT - LABEL_WIDTH);
  const marks = [...ticks, span].map((ms) => `M${x(ms)},${BOTTOM}v4`).join("");
  const story = `${name}: from ${first.value} to ${last.value} in ${duration(span)}`;
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": story },
    svg("path", { class: "area", d: `${curve}V${BOTTOM}H${x(first.ms)}Z` }),
    svg("path", { class: "axes", d: `M${LEFT},${TOP}V${BOTTOM}H${RIGHT}${marks}` }),
    svg("path", { class: "curve", d: curve }),
    label(most.toLocaleString("en", { notation: most > 9999 ? "compact" : "standard" }), LEFT - 5, TOP + 4),
    label("0", LEFT - 5, BOTTOM + 4),
    ...[...ticks, span].map((ms) => label(duration(ms), x(ms), HEIGHT - 3)),
  );
  return html("figure", {}, html("figcaption", {}, `${name}: ${last.value}`), picture);
}

/**
 * @param {string} text
 * @param {number} x Where it ends.
 * @param {number} y
 */
function label(text, x, y) {
  return svg("text", { x, y, "text-anchor": "end" }, text);
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
