// Lights Out.

import { freshSeed, limits } from "./api.js";
import { byId, count, enable, onPress, onSubmit, say } from "./dom.js";
import { Game } from "./game.js";
import { Grid, placeName } from "./grid.js";
import { connectLoader } from "./loader.js";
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
const board = byId("lights-grid", HTMLElement);
const grid = new Grid(board, ([row, col]) => (isSetting ? flipOne(row, col) : game.play(() => ({ click: { row, col } }))));
const list = new SolutionList("lights", () => store.update({ solution: null }));
const [next, set, clear] = ["next", "set", "clear"].map((name) => byId(`lights-${name}`, HTMLButtonElement));

/** Whether a click flips one light, so that the player can copy a board. */
let isSetting = false;

export function enter() {
  store.restore();
  if (!store.state.start) newGame();
}

function newGame() {
  const { size, start } = store.state.setup;
  const isRandom = start === "random";
  setSetting(false);
  game.start({ title: isRandom ? "Random board" : "All on", query: { size, seed: isRandom ? freshSeed() : "" } });
}

/** @param {boolean} on */
function setSetting(on) {
  isSetting = on;
  set.ariaPressed = String(on);
  clear.hidden = !on;
  draw(store.state);
}

/** @param {(isOn: boolean, row: number, col: number) => boolean} isLit */
function setLights(isLit) {
  game.startFrom((view) => {
    const rows = view.board.map((line, row) => [...line].map((light, col) => Number(isLit(light === "1", row, col))));
    return { title: "Your board", body: JSON.stringify(rows) };
  });
}

/** @type {import("./grid.js").AtCell} */
function flipOne(row, col) {
  setLights((isOn, atRow, atCol) => isOn !== (atRow === row && atCol === col));
}

/**
 * The clicks by which the solution puts out the board as it stands, in reading order. Two clicks on
 * a cell cancel, so a click that the solution did not have is among them, to take it back.
 * @param {typeof store.state} state
 */
function clicksLeft({ solution, moves, view }) {
  if (!solution || !view?.lit || isSetting) return [];
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const { click } of [...solution, ...moves]) {
    const name = placeName(click.row, click.col);
    if (!cells.delete(name)) cells.set(name, click);
  }
  return [...cells.values()].sort((one, other) => one.row - other.row || one.col - other.col);
}

/** @param {typeof store.state} state */
function hintedClick({ view }) {
  return typeof view?.hint === "object" && !isSetting ? view.hint.click : undefined;
}

/**
 * The next click of the solution or, without one, of the hint.
 * @param {typeof store.state} state
 */
function nextClick(state) {
  const left = clicksLeft(state);
  return left.length > 0 ? { ...left[0], remaining: left.length } : hintedClick(state);
}

/** @param {typeof store.state} state */
function draw(state) {
  if (!state.view) return;
  grid.draw(state.view.board, (cell, light, place) => {
    cell.ariaPressed = String(light === "1");
    cell.ariaLabel = place;
  });
  const names = clicksLeft(state).map(({ row, col }) => placeName(row, col));
  const [planned, click] = [new Set(names), nextClick(state)];
  grid.mark("planned", (row, col) => planned.has(placeName(row, col)));
  grid.markTarget(click && [click.row, click.col]);
  list.draw(names.map((text) => ({ text })), names.length > 0 ? 0 : -1);
  enable(next, click !== undefined);
  say("lights-status", describe(state, state.view));
}

/**
 * @param {typeof store.state} state
 * @param {View} view
 */
function describe(state, { moves, lit, hint }) {
  const click = nextClick(state);
  if (isSetting) return `${count(lit, "light")} on. Click the lights to set them one by one, then press Solve.`;
  if (lit === 0) return moves > 0 ? `All out, in ${count(moves, "move")}!` : "No light is on.";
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

function solve() {
  setSetting(false);
  game.solve(Math.min(SEARCH_SECONDS, limits.max_seconds), movesOf, () => Boolean(store.state.view?.lit));
}

function hint() {
  setSetting(false);
  const asker = document.activeElement;
  game.ask("hint", () => {
    // A player who has gone another way may be closer to the end than the old solution is.
    const hinted = hintedClick(store.state);
    if (hinted && hinted.remaining < clicksLeft(store.state).length) store.update({ solution: null });
    const click = nextClick(store.state);
    // Enter then makes the click. A player who has moved on meanwhile keeps the focus.
    if (click && document.activeElement === asker) grid.focus(click.row, click.col);
  });
}

game.connect("lights");
connectLoader("lights", game, "board", () => setSetting(false));
store.onChange(
  ({ view, solution, search, outcome }) => [view, solution, search, outcome],
  () => draw(store.state),
);
onSubmit(byId("lights-form", HTMLFormElement), newGame);
onPress(set, () => setSetting(!isSetting));
onPress(clear, () => setLights(() => false));
onPress(byId("lights-hint", HTMLButtonElement), hint);
onPress(byId("lights-solve", HTMLButtonElement), solve);
board.addEventListener("keydown", ({ key, ctrlKey, altKey, metaKey }) => key === "h" && !(ctrlKey || altKey || metaKey) && hint());
onPress(next, () =>
  game.play(() => {
    const click = nextClick(store.state);
    return click && { click: { row: click.row, col: click.col } };
  }),
);
