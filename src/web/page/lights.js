// Lights Out.

import { freshSeed } from "./api.js";
import { byId, count, enable, onPress, onSubmit } from "./dom.js";
import { Game } from "./game.js";
import { Grid, placeName } from "./grid.js";

/** @typedef {{click: {row: number, col: number, remaining: number}} | "solved" | "impossible"} Hint */
/** @typedef {{board: string[], moves: number, lit: number, hint?: Hint}} View */

/** @type {Game<View>} */
const game = new Game("/api/lights", "progress", byId("lights-error", HTMLElement));
const grid = new Grid(byId("lights-grid", HTMLElement), (row, col) => play({ click: { row, col } }));
const undo = byId("lights-undo", HTMLButtonElement);

export function newGame() {
  const size = byId("lights-size", HTMLInputElement).value;
  const seed = byId("lights-start", HTMLSelectElement).value === "random" ? freshSeed() : "";
  game.inTurn(async () => show(await game.start({ size, seed })));
}

/** @param {string | object} event */
function play(event) {
  game.inTurn(async () => show(await game.send(event)));
}

/** @param {View} view */
function show(view) {
  grid.draw(view.board, (cell, light, place) => {
    cell.ariaPressed = String(light === "1");
    cell.ariaLabel = place;
  });
  const hinted = typeof view.hint === "object" ? view.hint.click : null;
  grid.mark((row, col) => row === hinted?.row && col === hinted.col);
  if (hinted) grid.focus(hinted.row, hinted.col);
  enable(undo, view.moves > 0);
  byId("lights-status", HTMLElement).textContent = describe(view);
}

/** @param {View} view */
function describe({ moves, lit, hint }) {
  if (lit === 0) return `All out, in ${count(moves, "move")}!`;
  if (hint === "impossible") return "No clicks can put out this board.";
  if (typeof hint !== "object") return `${count(lit, "light")} on, ${count(moves, "move")}.`;
  const { row, col, remaining } = hint.click;
  return `Try ${placeName(row, col)}: ${count(remaining, "click")} to go.`;
}

onSubmit(byId("lights-form", HTMLFormElement), newGame);
onPress(undo, () => play("undo"));
onPress(byId("lights-hint", HTMLButtonElement), () => play("hint"));
onPress(byId("lights-restart", HTMLButtonElement), () => play("restart"));
