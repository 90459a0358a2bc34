// Draws the crossword, its clues, and how its search went.

import { isTemporary, limits } from "./api.js";
import { drawBoard } from "./board.js";
import { isOutOfDate, shownPuzzle, store } from "./crossword.js";
import { byId, count, drawForm, enable, html, say, sentence } from "./dom.js";
import { inOwnWords } from "./fields.js";
import { plot } from "./plot.js";

/** @typedef {import("./crossword.js").Puzzle} Puzzle */
/** @typedef {import("./crossword.js").Preview} Preview */
/** @typedef {import("./crossword.js").State} State */

/** @type {Record<string, string>} */
const OUTCOMES = {
  optimal: "Done: no better layout exists.",
  deadline: "Done: the best found in the time.",
  interrupted: "Stopped: the best found so far.",
  saved: "As it was saved.",
};
/** @type {Record<string, [string, keyof import("./crossword.js").Sample][]>} */
const PLOTS = {
  make: [["Words placed", "words"], ["Squares on the board", "squares"]],
  solve: [["Points", "points"]],
};
const CLOCK_MS = 100;

let clock = 0;

/** @param {Record<string, string>} settings */
function drawSettings(settings) {
  drawForm(byId("search-form", HTMLFormElement), settings);
  byId("search-size", HTMLInputElement).required = settings.aim === "solve";
  byId("search-words", HTMLInputElement).disabled = settings.aim === "solve";
}

/** @param {State} state */
function drawControls({ search, puzzles, shown }) {
  enable(byId("search-stop", HTMLButtonElement), search !== null);
  enable(byId("search-back", HTMLButtonElement), shown > 0);
  enable(byId("search-forward", HTMLButtonElement), shown < puzzles.length - 1);
  byId("search-history", HTMLElement).hidden = puzzles.length < 2;
  say("search-place", `${shown + 1} of ${puzzles.length}`);
}

/** @param {State} state */
function status(state) {
  const puzzle = shownPuzzle(state);
  if (state.search && !state.settings.time) return "Searching…";
  if (state.search) return `Searching, for up to ${count(Math.min(Number(state.settings.time), limits.max_seconds), "second")}…`;
  if (!puzzle) return "The puzzle appears here, and improves as you watch.";
  const preview = shownPreview(state);
  if (isOutOfDate(state) || !preview || state.unread.length > 0) return "";
  const [{ left_out }, outcome] = [preview, puzzle.end?.outcome ?? "interrupted"];
  const picked = puzzle.layout.places.length + left_out.length;
  const listed = state.check?.count ?? picked;
  const part = picked < listed ? ` ${picked} of the list's ${listed} words were picked.` : "";
  const none = part ? "All are placed." : "No word is left out.";
  const how = puzzle.isUpdate && outcome !== "interrupted" ? "Updated." : OUTCOMES[outcome];
  return `${how}${part} ${left_out.length ? `${count(left_out.length, "word")} left out.` : none}`;
}

/** @param {State} state */
function whyOutOfDate(state) {
  if (state.search || !isOutOfDate(state)) return "";
  return "Out of date: the list has changed since this puzzle was made.";
}

/** @param {import("./crossword.js").Layout | undefined} layout */
function tally(layout) {
  if (!layout) return "";
  const { places, rows, cols, crossings, score } = layout;
  const merit = crossings === undefined ? count(score, "point") : count(crossings, "crossing");
  return `${count(places.length, "word")} on ${rows}×${cols}, ${merit}`;
}

/**
 * @param {Puzzle | null} puzzle
 * @param {boolean} isSearching
 */
function drawPlots(puzzle, isSearching) {
  clearInterval(clock);
  const plots = byId("plots", HTMLElement);
  if (!puzzle?.samples.length) return plots.replaceChildren();
  const { samples, settings, end, layout } = puzzle;
  const draw = (/** @type {number} */ endMs) => {
    const figures = PLOTS[settings.aim].map(([name, measure]) => {
      const points = samples.map((sample) => ({ ms: sample.ms, value: sample[measure] }));
      return plot(name, points, endMs);
    });
    plots.replaceChildren(...figures);
  };
  const started = performance.now() - layout.elapsed_ms;
  if (isSearching && !end) clock = setInterval(() => draw(performance.now() - started), CLOCK_MS);
  return draw((end ?? layout).elapsed_ms);
}

/** @param {Preview["left_out"]} words */
function drawLeftOut(words = []) {
  const items = words.map(({ word, why }) => html("li", {}, html("b", { dir: "auto" }, word), `: ${why}`));
  byId("left-out-words", HTMLElement).replaceChildren(...items);
  byId("left-out", HTMLElement).hidden = words.length === 0;
}

/** @param {Preview | null} preview */
function drawClues(preview) {
  const { clues = [], given = [] } = preview ?? {};
  for (const [id, way] of [["clues-across", "lr"], ["clues-down", "tb"]]) {
    const items = clues
      .filter(({ dir }) => dir === way)
      .map(({ number, word, clue }) => html("li", { value: String(number), dir: "auto" }, clue ?? "", " ", html("b", {}, word)));
    byId(id, HTMLElement).replaceChildren(...items);
  }
  byId("clues", HTMLElement).hidden = clues.length === 0;
  say("search-given", given.length ? `The solver is given ${count(given.length, "shaded letter")}.` : "");
}

/** @param {State} state */
function shownPreview(state) {
  return state.preview?.layout === shownPuzzle(state)?.layout ? state.preview : null;
}

store.watch(({ settings }) => [settings], drawSettings);
store.watch((state) => [shownPuzzle(state)?.layout, shownPreview(state)], drawBoard);
store.watch((state) => [shownPreview(state)], drawClues);
store.watch((state) => [shownPuzzle(state), state.search !== null], drawPlots);
store.watch((state) => [isOutOfDate(state) ? undefined : shownPreview(state)?.left_out], drawLeftOut);
store.watch(
  (state) => [state],
  (state) => {
    drawControls(state);
    say("search-status", status(state));
    say("search-tally", tally(shownPuzzle(state)?.layout));
    say("search-error", sentence(inOwnWords(state.searchError ?? (isTemporary(state.previewError) ? null : state.previewError))));
    const why = whyOutOfDate(state);
    say("search-stale-why", why);
    byId("search-stale", HTMLElement).hidden = why === "";
    byId("board", HTMLElement).classList.toggle("stale", why !== "");
  },
);
