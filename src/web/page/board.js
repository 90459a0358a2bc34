// Draws a crossword's layout.

import { byId, html, setSize } from "./dom.js";

/** @typedef {{word: string, row: number, col: number, dir: "lr" | "tb", cells?: string[]}} Place */
/**
 * One of a search's lines.
 * @typedef {object} Layout
 * @property {number} score
 * @property {number} elapsed_ms
 * @property {number} rows
 * @property {number} cols
 * @property {number} [crossings]
 * @property {Place[]} places
 */

// Its `dir="auto"` mirrors it for a script that runs from right to left.
const board = byId("board", HTMLElement);

/** @param {Layout} layout */
export function drawBoard({ rows, cols, places }) {
  /** @type {Map<string, HTMLElement>} */
  const cells = new Map();
  for (const { word, row, col, dir, cells: letters = [...word] } of places) {
    letters.forEach((letter, step) => {
      const cell = html("span", {}, letter);
      const [down, across] = dir === "tb" ? [step, 0] : [0, step];
      const area = `${row + down + 1} / ${col + across + 1}`;
      cell.style.gridArea = area;
      cells.set(area, cell);
    });
  }
  setSize(board, rows, cols);
  board.replaceChildren(...cells.values());
  board.ariaLabel = `${rows} by ${cols}. ${places.map(describe).join(". ")}`;
}

export function clearBoard() {
  board.replaceChildren();
  board.ariaLabel = "No puzzle yet";
}

/** @param {Place} place */
function describe({ word, row, col, dir }) {
  return `${word}, ${dir === "lr" ? "across" : "down"} from row ${row + 1}, column ${col + 1}`;
}
