// The search for a crossword, followed live.

import { Search, freshSeed, limits } from "./api.js";
import { clearBoard, drawBoard } from "./board.js";
import { byId, count, enable, html, onPress, onSubmit, reporting } from "./dom.js";
import { offer } from "./download.js";
import { currentList } from "./list.js";
import { plot } from "./plot.js";

/** @typedef {import("./board.js").Layout} Layout */
/**
 * @typedef {object} LastLine
 * @property {keyof typeof OUTCOMES | "impossible"} outcome
 * @property {number | null} score
 * @property {number} elapsed_ms
 * @property {string} [why]
 * @property {{word: string, why: string}[]} left_out
 */
/** @typedef {{ms: number, points: number, words: number, squares: number}} Sample */

const OUTCOMES = {
  optimal: "Done: no better layout exists.",
  deadline: "Done: the best found in the time.",
  interrupted: "Stopped: the best found so far.",
};
/** @type {Record<string, [string, keyof Sample][]>} */
const PLOTS = {
  make: [["Words placed", "words"], ["Squares on the board", "squares"]],
  solve: [["Points", "points"]],
};
const SIZE_FOR_POINTS = "12";
const CLOCK_MS = 100;

const form = byId("search-form", HTMLFormElement);
const aim = byId("search-aim", HTMLSelectElement);
const size = byId("search-size", HTMLInputElement);
const time = byId("search-time", HTMLInputElement);
const stop = byId("search-stop", HTMLButtonElement);
const status = byId("search-status", HTMLElement);
const tally = byId("search-tally", HTMLElement);
const plots = byId("plots", HTMLElement);

let search = new Search();
let seed = 0;

function start() {
  return reporting(byId("search-error", HTMLElement), async () => {
    const list = currentList();
    if (!list) throw new Error("First give some words, or try the example.");
    search.cancel();
    const own = (search = new Search());
    clear();
    enable(stop, true);
    try {
      await follow(own, list, aim.value);
    } catch (error) {
      if (search === own) status.textContent = "";
      throw error;
    } finally {
      if (search === own) enable(stop, false);
    }
  });
}

function clear() {
  clearBoard();
  offer(null);
  showLeftOut([]);
  plots.replaceChildren();
  tally.textContent = "";
  status.textContent = "Searching…";
}

/**
 * @param {Search} own
 * @param {import("./list.js").Source} list
 * @param {string} kind
 */
async function follow(own, list, kind) {
  const query = { ...list.query, size: size.value.trim(), time: time.value, seed };
  /** @type {Sample[]} */
  const samples = [];
  let started = 0;
  const clock = setInterval(() => drawPlots(kind, samples, performance.now() - started), CLOCK_MS);
  try {
    for await (const received of own.lines(`/api/skeleton/${kind}`, query, list.bytes)) {
      const line = /** @type {Layout | LastLine} */ (received);
      started = performance.now() - line.elapsed_ms;
      if ("outcome" in line) {
        showEnd(line);
      } else {
        const { elapsed_ms: ms, score: points, places, rows, cols } = line;
        samples.push({ ms, points, words: places.length, squares: rows * cols });
        showLayout(line);
        offer({ list, layout: line });
      }
      drawPlots(kind, samples, line.elapsed_ms);
    }
  } finally {
    clearInterval(clock);
  }
}

/**
 * @param {string} kind
 * @param {Sample[]} samples
 * @param {number} endMs
 */
function drawPlots(kind, samples, endMs) {
  if (samples.length === 0) return;
  const figures = PLOTS[kind].map(([name, measure]) => {
    const points = samples.map((sample) => ({ ms: sample.ms, value: sample[measure] }));
    return plot(name, points, endMs);
  });
  plots.replaceChildren(...figures);
}

/** @param {Layout} layout */
function showLayout(layout) {
  const { places, rows, cols, crossings, score } = layout;
  const merit = crossings === undefined ? count(score, "point") : count(crossings, "crossing");
  tally.textContent = `${count(places.length, "word")} on ${rows}×${cols}, ${merit}`;
  drawBoard(layout);
}

/** @param {LastLine} line */
function showEnd({ outcome, score, why, left_out }) {
  showLeftOut(left_out);
  if (outcome === "impossible" || score === null) {
    status.textContent = `No puzzle: ${why ?? "the search ended too soon"}.`;
  } else {
    const rest = left_out.length ? `${count(left_out.length, "word")} left out.` : "No word is left out.";
    status.textContent = `${OUTCOMES[outcome]} ${rest}`;
  }
}

/** @param {LastLine["left_out"]} words */
function showLeftOut(words) {
  const items = words.map(({ word, why }) => html("li", {}, html("b", { dir: "auto" }, word), `: ${why}`));
  byId("left-out-words", HTMLElement).replaceChildren(...items);
  byId("left-out", HTMLElement).hidden = words.length === 0;
}

time.max = String(limits.max_seconds);
time.valueAsNumber = Math.min(time.valueAsNumber, limits.max_seconds);
aim.addEventListener("change", () => {
  size.required = aim.value === "solve";
  if (size.required) size.value ||= SIZE_FOR_POINTS;
  else if (size.value === SIZE_FOR_POINTS) size.value = "";
});
onSubmit(form, start);
onPress(stop, () => search.stop());
onPress(byId("search-shuffle", HTMLButtonElement), () => {
  seed = freshSeed();
  form.requestSubmit();
});
addEventListener("pagehide", () => search.cancel());
