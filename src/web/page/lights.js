// Lights Out.

import { freshSeed, limits } from "./api.js";
import { byId, count, enable, onPress, onSubmit, say } from "./dom.js";
import { Game } from "./game.js";
import { Grid, placeName } from "./grid.js";
import { SolutionList } from "./solution.js";

/** @typedef {{row: number, col: number}} Cell */
/** @typedef {{click: Cell}} Move */
/** @typedef {{click: Cell & {remaining: number}} | "solved" | "impossible"} Hint */
/** @typedef {{board: string[], moves: number, lit: number, hint?: Hint}} View */
/** @typedef {{outcome: string, clicks?: string[]}} LastLine */

/** A solution comes at once. The rest of the time goes on a shorter one. */
const SEARCH_SECONDS = 2;

/** @type {Game<View, Move>} */
const game = new Game("lights", { size: "5", start: "on" });
const { store } = game;
const grid = new Grid(byId("lights-grid", HTMLElement), (row, col) => game.play(() => ({ click: { row, col } })));
const list = new SolutionList("lights", () => store.update({ solution: null }));
const next = byId("lights-next", HTMLButtonElement);

export function enter() {
  store.restore();
  if (!store.state.start) newGame();
}

function newGame() {
  const { size, start } = store.state.setup;
  game.start({ size, seed: start === "random" ? freshSeed() : "" });
}

/**
 * The solution's clicks, and after them those that take back a stray one.
 * @param {typeof store.state} state
 */
function steps({ solution, moves }) {
  if (!solution) return [];
  const [needed, made] = [unpaired(solution), unpaired(moves)];
  const strays = [...made].filter(([name]) => !needed.has(name));
  return [...needed, ...strays].map(([text, cell]) => ({ text, cell, isMade: needed.has(text) && made.has(text) }));
}

/**
 * The cells, by name, that are clicked an odd number of times. Two clicks cancel.
 * @param {Move[]} moves
 */
function unpaired(moves) {
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const { click } of moves) {
    const name = placeName(click.row, click.col);
    if (!cells.delete(name)) cells.set(name, click);
  }
  return cells;
}

/**
 * The click that the solution or the hint has next.
 * @param {typeof store.state} state
 */
function nextClick(state) {
  if (!state.view?.lit) return undefined;
  const left = steps(state).filter(({ isMade }) => !isMade);
  if (left.length > 0) return { ...left[0].cell, remaining: left.length };
  return typeof state.view.hint === "object" ? state.view.hint.click : undefined;
}

/** @param {typeof store.state} state */
function draw(state) {
  if (!state.view) return;
  grid.draw(state.view.board, (cell, light, place) => {
    cell.ariaPressed = String(light === "1");
    cell.ariaLabel = place;
  });
  const [all, click] = [steps(state), nextClick(state)];
  const left = new Set(all.filter(({ isMade }) => click && !isMade).map(({ text }) => text));
  grid.mark("planned", (row, col) => left.has(placeName(row, col)));
  grid.markTarget(click && [click.row, click.col]);
  list.draw(all);
  enable(next, click !== undefined);
  say("lights-status", describe(state, state.view));
}

/**
 * @param {typeof store.state} state
 * @param {View} view
 */
function describe(state, { moves, lit, hint }) {
  const click = nextClick(state);
  if (lit === 0) return `All out, in ${count(moves, "move")}!`;
  if (state.search) return "Searching…";
  if (hint === "impossible" || state.outcome === "impossible") return "No clicks can put out this board.";
  if (click) return `Try ${placeName(click.row, click.col)}: ${count(click.remaining, "click")} to go.`;
  if (state.outcome) return "No solution was found in the time.";
  return `${count(lit, "light")} on, ${count(moves, "move")}.`;
}

/** @param {LastLine} last */
function movesOf({ clicks }) {
  return clicks?.flatMap((line, row) => [...line].flatMap((cell, col) => (cell === "1" ? { click: { row, col } } : [])));
}

function focusNextClick() {
  const click = nextClick(store.state);
  if (click) grid.focus(click.row, click.col);
}

game.connect("lights");
store.onChange(
  ({ view, solution, search, outcome }) => [view, solution, search, outcome],
  () => draw(store.state),
);
onSubmit(byId("lights-form", HTMLFormElement), newGame);
onPress(byId("lights-hint", HTMLButtonElement), () => game.ask("hint", focusNextClick));
onPress(byId("lights-solve", HTMLButtonElement), () => game.solve(Math.min(SEARCH_SECONDS, limits.max_seconds), movesOf));
onPress(next, () =>
  game.play(() => {
    const click = nextClick(store.state);
    return click && { click: { row: click.row, col: click.col } };
  }),
);
