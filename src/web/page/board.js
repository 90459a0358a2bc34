// Draws a crossword's layout.

import { byId, html, setSize } from "./dom.js";

const board = byId("board", HTMLElement);

/**
 * @param {import("./crossword.js").Layout | undefined} layout
 * @param {import("./crossword.js").Preview | null} preview There is none while the search runs.
 */
export function drawBoard(layout, preview) {
  /** @type {Map<string, HTMLElement>} */
  const cells = new Map();
  const area = (/** @type {number} */ row, /** @type {number} */ col) => `${row + 1} / ${col + 1}`;
  for (const { word, row, col, dir, cells: letters = [...word] } of layout?.places ?? []) {
    letters.forEach((letter, step) => {
      cells.set(dir === "tb" ? area(row + step, col) : area(row, col + step), html("span", {}, letter));
    });
  }
  for (const [place, cell] of cells) cell.style.gridArea = place;
  for (const { row, col, number } of preview?.clues ?? []) cells.get(area(row, col))?.setAttribute("data-number", String(number));
  for (const [row, col] of preview?.given ?? []) cells.get(area(row, col))?.classList.add("given");

  if (layout) setSize(board, layout.rows, layout.cols);
  else board.removeAttribute("style");
  // Either way, it is mirrored for a script that runs from right to left.
  board.dir = preview ? (preview.right_to_left ? "rtl" : "ltr") : "auto";
  board.replaceChildren(...cells.values());
  board.ariaLabel = layout ? `${layout.rows} by ${layout.cols}. ${layout.places.map(describe).join(". ")}` : "No puzzle yet";
}

/** @param {import("./crossword.js").Place} place */
function describe({ word, row, col, dir }) {
  return `${word}, ${dir === "lr" ? "across" : "down"} from row ${row + 1}, column ${col + 1}`;
}
