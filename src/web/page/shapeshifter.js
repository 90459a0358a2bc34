// ShapeShifter: play by hand, or step through a solution.

import { Search, freshSeed, limits } from "./api.js";
import { byId, count, enable, html, onFile, onPress, onSubmit, reporting, svg } from "./dom.js";
import { Game } from "./game.js";
import { Grid, clamp, placeName } from "./grid.js";

/** @typedef {string[]} Shape */
/** @typedef {[row: number, col: number]} Corner */
/** @typedef {{modulus: number, goal: number, board: string[], shapes: Shape[], won: boolean}} View */
/** @typedef {{outcome: keyof typeof OUTCOMES, moves?: Corner[]}} LastLine */

const OUTCOMES = {
  solved: "",
  impossible: "There is no way to win from here.",
  deadline: "No solution was found in the time.",
  interrupted: "Stopped.",
};
const SHAPE_CELL_PX = 11;

const alert = byId("shifter-error", HTMLElement);
const status = byId("shifter-status", HTMLElement);
const tray = byId("shifter-shapes", HTMLElement);
const boardElement = byId("shifter-grid", HTMLElement);
const [stop, undo, next] = ["stop", "undo", "next"].map((name) => byId(`shifter-${name}`, HTMLButtonElement));
/** @type {Game<View>} */
const game = new Game("/api/shapeshifter", "show", alert);
const grid = new Grid(boardElement, place, (row, col) => outline(cornerNear(row, col)));

/** @type {View} */
let view = { modulus: 0, goal: 0, board: [], shapes: [], won: false };
/** The shape in hand, by its place in line. */
let chosen = 0;
let movesMade = 0;
/**
 * A solution that the game is following. Its last moves are those of the shapes that are left.
 * @type {Corner[]}
 */
let plan = [];
/** @type {Search | null} */
let search = null;

export function newGame() {
  start({ level: byId("shifter-level", HTMLInputElement).value, seed: freshSeed() });
}

/**
 * @param {import("./api.js").Query} query
 * @param {Blob | string} saved
 */
function start(query, saved = "") {
  game.inTurn(async () => {
    const dealt = await game.start(query, saved);
    [movesMade, plan] = [0, []];
    show(dealt);
  });
}

/** @returns {Corner | undefined} */
function plannedMove() {
  return plan[plan.length - view.shapes.length];
}

/**
 * Near an edge, the shape in hand slides back onto the board.
 * @param {number} row
 * @param {number} col
 * @returns {Corner | undefined}
 */
function cornerNear(row, col) {
  const [{ board }, shape] = [view, view.shapes[chosen]];
  return shape && [clamp(row, board.length - shape.length), clamp(col, board[0].length - shape[0].length)];
}

/** @type {import("./grid.js").AtCell} */
function place(row, col) {
  game.inTurn(() => apply(chosen, cornerNear(row, col)));
}

/**
 * @param {number} index
 * @param {Corner | undefined} at
 */
async function apply(index, at) {
  if (!at) return;
  const after = await game.send({ apply: { shape: view.shapes[index], at } });
  if (index !== 0 || String(at) !== String(plannedMove())) plan = [];
  movesMade += 1;
  show(after);
}

async function takeBack() {
  const before = await game.send("undo");
  if (before.shapes.length > plan.length) plan = [];
  movesMade -= 1;
  show(before);
}

async function solve() {
  if (!game.location) return;
  search?.cancel();
  const own = (search = new Search());
  status.textContent = `Searching, for up to ${limits.max_seconds} seconds…`;
  enable(stop, true);
  try {
    for await (const line of own.lines(`${game.location}/solve`, { time: limits.max_seconds })) {
      const { outcome, moves = [] } = /** @type {LastLine} */ (line);
      [search, plan] = [null, moves];
      show(view);
      if (outcome !== "solved") status.textContent = OUTCOMES[outcome];
    }
  } finally {
    if (search === own) show(view);
  }
}

/** @param {View} newest */
function show(newest) {
  // Its answer would be for another position.
  search?.cancel();
  [search, view] = [null, newest];
  grid.draw(view.board, (cell, symbol, name) => {
    cell.textContent = symbol;
    cell.dataset.short = stepsShort(Number(symbol));
    cell.ariaLabel = `${symbol}, ${name}`;
  });
  byId("shifter-cycle", HTMLElement).replaceChildren(...cycle());
  tray.replaceChildren(...view.shapes.map(shapeButton));
  choose(0);
  enable(stop, false);
  enable(undo, movesMade > 0);
  enable(next, plannedMove() !== undefined);
  status.textContent = describe();
}

function describe() {
  if (view.won) return "Solved: every cell is at the goal!";
  if (view.shapes.length === 0) return "No shapes are left, and some cells are not at the goal. Undo to try again.";
  const move = plannedMove();
  if (!move) return `${count(view.shapes.length, "shape")} to place.`;
  return `Move ${movesMade + 1} of ${movesMade + view.shapes.length}: top left corner at ${placeName(...move)}.`;
}

/** @param {number} symbol */
function stepsShort(symbol) {
  return String((view.goal - symbol + view.modulus) % view.modulus);
}

/** The symbols in their order, ending at the goal. */
function cycle() {
  const symbols = Array.from({ length: view.modulus }, (_, step) => (view.goal + 1 + step) % view.modulus);
  return symbols.flatMap((symbol) => {
    const chip = html("b", { "data-short": stepsShort(symbol) }, String(symbol));
    return [chip, symbol === view.goal ? "is the goal" : "→"];
  });
}

/** @param {number} index */
function choose(index) {
  chosen = index;
  [...tray.children].forEach((button, place) => (button.ariaPressed = String(place === index)));
  outlinePlan();
}

function outlinePlan() {
  outline(chosen === 0 ? plannedMove() : undefined);
}

/** @param {Corner | undefined} corner Where to show the shape in hand. */
function outline(corner) {
  const shape = view.shapes[chosen];
  grid.mark((row, col) => corner !== undefined && shape[row - corner[0]]?.[col - corner[1]] === "1");
}

/**
 * @param {Shape} shape
 * @param {number} index
 */
function shapeButton(shape, index) {
  const [rows, cols] = [shape.length, shape[0].length];
  const squares = shape.flatMap((line, y) =>
    [...line].flatMap((cell, x) => (cell === "1" ? [svg("rect", { x, y, width: 0.9, height: 0.9 })] : [])),
  );
  const size = { viewBox: `0 0 ${cols} ${rows}`, width: cols * SHAPE_CELL_PX, height: rows * SHAPE_CELL_PX };
  const label = `Shape ${index + 1}, with rows ${shape.map((line) => [...line].join(" ")).join("; ")}`;
  const button = html("button", { type: "button", "aria-label": label }, svg("svg", size, ...squares));
  onPress(button, () => choose(index));
  return button;
}

boardElement.addEventListener("pointerleave", outlinePlan);
boardElement.addEventListener("focusout", outlinePlan);
onSubmit(byId("shifter-form", HTMLFormElement), newGame);
onPress(byId("shifter-load", HTMLButtonElement), () => start({}, byId("shifter-text", HTMLTextAreaElement).value));
onFile(
  {
    area: byId("shifter-view", HTMLElement),
    button: byId("shifter-open", HTMLButtonElement),
    picker: byId("shifter-file", HTMLInputElement),
  },
  (file) => start({}, file),
);
// The search starts in its turn, but play need not wait for its end.
onPress(byId("shifter-solve", HTMLButtonElement), () => game.inTurn(async () => void reporting(alert, solve)));
onPress(stop, () => search?.stop());
onPress(undo, () => game.inTurn(takeBack));
onPress(next, () => game.inTurn(() => apply(0, plannedMove())));
addEventListener("pagehide", () => search?.cancel());
