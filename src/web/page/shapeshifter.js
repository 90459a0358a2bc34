// ShapeShifter: play by hand, or step through a solution.

import { freshSeed, limits } from "./api.js";
import { byId, count, enable, html, onPress, onSubmit, say } from "./dom.js";
import { Game } from "./game.js";
import { Grid, clamp, placeName } from "./grid.js";
import { connectLoader } from "./loader.js";
import { areAlike, compare, covers, farCorner, inDealtOrder, inWords, picture } from "./shapes.js";
import { SolutionList } from "./solution.js";

/** @typedef {import("./grid.js").Position} Position */
/** @typedef {import("./shapes.js").Shape} Shape */
/** @typedef {import("./shapes.js").Move} Move */
/**
 * @typedef {object} View
 * @property {number} modulus
 * @property {number} goal
 * @property {string[]} board
 * @property {Shape[]} shapes Those that are left.
 * @property {boolean} won
 * @property {string[]} [symbols] At the start of a saved page's game, its names for them.
 */
/** @typedef {{outcome: string, moves?: Position[]}} LastLine */

/** @type {Record<string, string>} */
const OUTCOMES = {
  impossible: "There is no way to win from here.",
  deadline: "No solution was found in the time.",
  interrupted: "Stopped.",
};
const CELL_PX = { hand: 13, tray: 8, list: 5 };

/** @type {Game<View, Move>} */
const game = new Game("shapeshifter", { level: "5" });
const { store } = game;
const grid = new Grid(byId("shifter-grid", HTMLElement), place, point);
const list = new SolutionList("shifter", () => store.update({ solution: null }));
const tray = byId("shifter-shapes", HTMLElement);
const [next, rejoin] = ["next", "rejoin"].map((name) => byId(`shifter-${name}`, HTMLButtonElement));

/** The shape in hand, by its place in line. */
let inHand = 0;
/** @type {Position | null} */
let pointed = null;

export function enter() {
  store.restore();
  if (!store.state.start) newGame();
}

function newGame() {
  const { level } = store.state.setup;
  game.start({ title: `Generated level ${level}`, query: { level, seed: freshSeed() } });
}

/** How the game stands against its solution. `step` is the index of the move for the shape in hand, or -1. */
function standing() {
  const { solution, start, view, moves } = store.state;
  if (!solution || !start) return { plan: [], isMade: [], strays: [], step: -1 };
  const plan = inDealtOrder(solution, start.shapes);
  const { isMade, strays } = compare(plan, moves);
  const isNext = (/** @type {Move} */ { apply }, /** @type {number} */ index) => !isMade[index] && areAlike(apply.shape, view?.shapes[inHand]);
  return { plan, isMade, strays, step: strays.length === 0 ? plan.findIndex(isNext) : -1 };
}

/** @returns {Move | undefined} */
function nextMove() {
  const { plan, step } = standing();
  return plan[step];
}

/** @type {import("./grid.js").OnPress} */
function place(cell, isSecondClick) {
  // The second click of a double-click would place the next shape too.
  if (!isSecondClick) game.play(() => moveNear(cell));
}

/**
 * Near an edge, the shape in hand slides back onto the board.
 * @param {Position | null} cell
 * @returns {Move | undefined}
 */
function moveNear(cell) {
  const { view } = store.state;
  const shape = view?.shapes[inHand];
  if (!cell || !shape) return undefined;
  const [lastRow, lastCol] = [view.board.length - shape.length, view.board[0].length - shape[0].length];
  return { apply: { shape, at: [clamp(cell[0], lastRow), clamp(cell[1], lastCol)] } };
}

/** @param {Position | null} cell */
function point(cell) {
  pointed = cell;
  grid.mark("preview", covers(moveNear(cell)));
}

/** @param {number} index */
function takeInHand(index) {
  inHand = index;
  const shape = store.state.view?.shapes[index];
  [...tray.children].forEach((button, each) => (button.ariaPressed = String(each === index)));
  const hand = byId("shifter-hand", HTMLElement);
  hand.replaceChildren(shape ? picture(shape, CELL_PX.hand) : "");
  hand.ariaLabel = shape ? `In hand: the shape ${inWords(shape)}` : "No shape is in hand";
  point(pointed);
  drawSolution();
}

/** @param {View | null} view */
function drawPosition(view) {
  if (!view) return;
  grid.draw(view.board, (cell, digit, where) => {
    const { name, short } = symbol(view, Number(digit));
    cell.textContent = name;
    cell.dataset.short = short;
    cell.ariaLabel = `${name}, ${where}`;
  });
  byId("shifter-grid", HTMLElement).classList.toggle("named", store.state.start?.symbols !== undefined);
  byId("shifter-cycle", HTMLElement).replaceChildren(...cycle(view));
  tray.replaceChildren(...view.shapes.map(shapeButton));
  const takenBack = store.state.undone?.apply.shape;
  takeInHand(Math.max(0, view.shapes.findIndex((shape) => areAlike(shape, takenBack))));
}

function drawSolution() {
  const { plan, isMade, strays, step } = standing();
  const move = nextMove();
  grid.mark("planned", covers(move));
  grid.markTarget(move?.apply.at, move && farCorner(move));
  const steps = plan.map(({ apply: { shape, at } }, index) => ({
    text: placeName(...at),
    isMade: isMade[index],
    picture: picture(shape, CELL_PX.list),
  }));
  list.draw(steps, step);
  enable(next, move !== undefined);
  rejoin.hidden = strays.length === 0;
  drawStatus();
}

function drawStatus() {
  say("shifter-status", describe(store.state));
}

/** @param {typeof store.state} state */
function describe({ view, moves, search, outcome }) {
  if (!view) return "";
  if (view.won) return "Solved: every cell is at the goal!";
  if (search) return `Searching, for up to ${count(limits.max_seconds, "second")}…`;
  const { plan, strays, step } = standing();
  if (step >= 0) return `Move ${step + 1} of ${plan.length}: top left corner at ${placeName(...plan[step].apply.at)}.`;
  if (outcome) return `${OUTCOMES[outcome]}${outcome === "impossible" && moves.length ? " Undo or restart." : ""}`;
  if (strays.length > 0) return `You have left the solution, by ${count(strays.length, "move")}.`;
  if (view.shapes.length === 0) return "No shapes are left, and some cells are not at the goal. Undo or restart.";
  return `${count(view.shapes.length, "shape")} to place.`;
}

/**
 * A symbol's name, and how many steps it is short of the goal.
 * @param {View} view
 * @param {number} number
 */
function symbol({ goal, modulus }, number) {
  return { name: store.state.start?.symbols?.[number] ?? String(number), short: String((goal - number + modulus) % modulus) };
}

/**
 * The symbols in their order, ending at the goal.
 * @param {View} view
 */
function cycle(view) {
  const symbols = Array.from({ length: view.modulus }, (_, step) => symbol(view, (view.goal + 1 + step) % view.modulus));
  return symbols.flatMap(({ name, short }) => [html("b", { "data-short": short }, name), short === "0" ? "is the goal" : "→"]);
}

/**
 * @param {Shape} shape
 * @param {number} index
 */
function shapeButton(shape, index) {
  const label = `Shape ${index + 1}, ${inWords(shape)}`;
  const button = html("button", { type: "button", "aria-label": label }, picture(shape, CELL_PX.tray));
  onPress(button, () => takeInHand(index));
  return button;
}

/**
 * @param {LastLine} last
 * @param {View} view
 */
function movesOf({ moves }, { shapes }) {
  return moves?.map((at, index) => ({ apply: { shape: shapes[index], at } }));
}

game.connect("shifter");
connectLoader("shifter", game, "game");
store.watch(({ view }) => [view], drawPosition);
// A new solution is shown from its first move.
store.watch(
  ({ solution }) => [solution],
  (solution) => takeInHand(solution ? 0 : inHand),
);
store.onChange(({ search, outcome }) => [search, outcome], drawStatus);
onSubmit(byId("shifter-form", HTMLFormElement), newGame);
// While the solution in hand still wins, a search could only hide it and swap it for another.
onPress(byId("shifter-solve", HTMLButtonElement), () => game.solve(limits.max_seconds, movesOf, () => !nextMove()));
onPress(next, () => game.play(nextMove));
onPress(rejoin, () => {
  // This button is about to go.
  next.focus();
  game.goBack((moves) => {
    const { strays } = standing();
    return moves.filter((move) => !strays.includes(move));
  });
});
