// The puzzle, as the markup gives it. Nothing here changes while it is solved.
// Rows and columns count from 1, from where reading starts.

/** @typedef {"across" | "down"} Direction */
/**
 * @typedef {object} Cell
 * @property {number} index Its place in reading order.
 * @property {number} row
 * @property {number} col
 * @property {string} answer
 * @property {boolean} given
 * @property {HTMLInputElement} input
 */
/**
 * The cells of one word.
 * @typedef {object} Slot
 * @property {Direction} direction
 * @property {Cell[]} cells
 * @property {HTMLElement | null} clue A fill-in puzzle has none.
 * @property {boolean} unclued Whether any word without a clue may go here, if it fits.
 */

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Cell[]} */
export const cells = [...element("grid").querySelectorAll("input")].map((input, index) => ({
  index,
  row: Number(input.dataset.row),
  col: Number(input.dataset.col),
  answer: input.dataset.letter ?? "",
  given: input.classList.contains("given"),
  input,
}));

const cellsByPlace = new Map(cells.map((cell) => [`${cell.row}-${cell.col}`, cell]));

export const slots = [...findSlots("across"), ...findSlots("down")];

/**
 * @param {Cell} cell
 * @param {Direction} direction
 * @param {number} distance
 */
export function neighbour({ row, col }, direction, distance) {
  return cellsByPlace.get(direction === "across" ? `${row}-${col + distance}` : `${row + distance}-${col}`);
}

/**
 * @param {Direction} direction
 * @returns {Slot[]}
 */
function findSlots(direction) {
  const starts = cells.filter((cell) => !neighbour(cell, direction, -1) && neighbour(cell, direction, 1));
  return starts.map((start) => {
    const run = [start];
    for (let next = neighbour(start, direction, 1); next; next = neighbour(next, direction, 1)) {
      run.push(next);
    }
    const clue = document.getElementById(`${direction}-${start.row}-${start.col}`);
    return { direction, cells: run, clue, unclued: !clue || clue.hasAttribute("data-unclued") };
  });
}
