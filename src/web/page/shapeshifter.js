// ShapeShifter: play by hand, or step through a solution.

import { freshSeed, limits } from "./api.js";
import { byId, count, enable, html, onFile, onPress, onSubmit, say } from "./dom.js";
import { Game } from "./game.js";
import { Grid, clamp, placeName } from "./grid.js";
import { compare, covers, inWords, picture } from "./shapes.js";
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
const grid = new Grid(byId("shifter-grid", HTMLElement), (...cell) => game.play(() => moveNear(cell)), point);
const list = new SolutionList("shifter", () => store.update({ solution: null }));
const tray = byId("shifter-shapes", HTMLElement);
const box = byId("shifter-text", HTMLTextAreaElement);
const [next, rejoin] = ["next", "rejoin"].map((name) => byId(`shifter-${name}`, HTMLButtonElement));

/** The shape in hand, by its place in line. */
let inHand = 0;
/** @type {Position | null} */
let pointed = null;
/** The text that was last tried as a game. */
let tried = "";

export function enter() {
  store.restore();
  if (!store.state.start) newGame();
}

function newGame() {
  game.start({ level: store.state.setup.level, seed: freshSeed() });
}

/** @param {Blob | string} saved */
function load(saved) {
  game.start({}, saved, () => {
    // The next level's page must not be pasted into this one's.
    if (box.value === saved) box.value = "";
    byId("shifter-game", HTMLElement).scrollIntoView({ block: "nearest" });
  });
}

function standing() {
  return compare(store.state.solution, store.state.moves);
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
  [...tray.children].forEach((button, place) => (button.ariaPressed = String(place === index)));
  const hand = byId("shifter-hand", HTMLElement);
  hand.replaceChildren(shape ? picture(shape, CELL_PX.hand) : "");
  hand.ariaLabel = shape ? `In hand: the shape ${inWords(shape)}` : "No shape is in hand";
  const move = standing().next;
  const planned = String(move?.apply.shape) === String(shape) ? move : undefined;
  grid.mark("planned", covers(planned));
  grid.markTarget(planned?.apply.at);
  point(pointed);
}

/**
 * @param {View | null} view
 * @param {Move[] | null} solution
 */
function draw(view, solution) {
  if (!view) return;
  grid.draw(view.board, (cell, digit, place) => {
    const { name, short } = symbol(view, Number(digit));
    cell.textContent = name;
    cell.dataset.short = short;
    cell.ariaLabel = `${name}, ${place}`;
  });
  byId("shifter-grid", HTMLElement).classList.toggle("named", store.state.start?.symbols !== undefined);
  byId("shifter-cycle", HTMLElement).replaceChildren(...cycle(view));
  tray.replaceChildren(...view.shapes.map(shapeButton));
  const { isMade, strays, next: move } = standing();
  takeInHand(Math.max(0, view.shapes.map(String).indexOf(String(move?.apply.shape))));
  list.draw(
    (solution ?? []).map(({ apply: { shape, at } }, index) => ({
      text: placeName(...at),
      isMade: isMade[index],
      picture: picture(shape, CELL_PX.list),
    })),
  );
  enable(next, move !== undefined);
  rejoin.hidden = strays.length === 0;
}

/** @param {typeof store.state} state */
function describe({ view, moves, search, outcome }) {
  if (!view) return "";
  if (view.won) return "Solved: every cell is at the goal!";
  if (search) return `Searching, for up to ${count(limits.max_seconds, "second")}…`;
  const { isMade, strays, next: move } = standing();
  if (move) return `Move ${isMade.indexOf(false) + 1} of ${isMade.length}: top left corner at ${placeName(...move.apply.at)}.`;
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
store.watch(({ view, solution }) => [view, solution], draw);
store.watch(
  (state) => [describe(state)],
  (status) => say("shifter-status", status),
);
onSubmit(byId("shifter-form", HTMLFormElement), newGame);
onPress(byId("shifter-load", HTMLButtonElement), () => {
  if (box.value.trim()) load((tried = box.value));
  else store.update({ setupError: new Error("First paste a game into the box.") });
});
// What is pasted replaces a text that was refused.
box.addEventListener("paste", () => box.value === tried && box.select());
box.addEventListener("input", () => store.update({ setupError: null }));
onFile(
  {
    area: byId("shifter-view", HTMLElement),
    button: byId("shifter-open", HTMLButtonElement),
    picker: byId("shifter-file", HTMLInputElement),
  },
  load,
);
onPress(byId("shifter-solve", HTMLButtonElement), () => game.solve(limits.max_seconds, movesOf));
onPress(next, () => game.play(() => standing().next));
onPress(rejoin, () =>
  game.goBack((moves) => {
    const { strays } = standing();
    return moves.filter((move) => !strays.includes(move));
  }),
);
