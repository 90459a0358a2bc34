// ShapeShifter's shapes and moves: their pictures, and how a game stands against a solution.

import { svg } from "./dom.js";

/** @typedef {string[]} Shape */
/** @typedef {{apply: {shape: Shape, at: import("./grid.js").Position}}} Move */

/**
 * @param {Shape} shape
 * @param {number} cellPx
 */
export function picture(shape, cellPx) {
  const [rows, cols] = [shape.length, shape[0].length];
  const squares = shape.flatMap((line, y) =>
    [...line].map((cell, x) => svg("rect", { x, y, width: 0.9, height: 0.9, class: cell === "1" ? "filled" : "blank" })),
  );
  return svg("svg", { class: "shape", viewBox: `0 0 ${cols} ${rows}`, width: cols * cellPx, height: rows * cellPx }, ...squares);
}

/** @param {Shape} shape */
export function inWords(shape) {
  return `with rows ${shape.map((line) => [...line].join(" ")).join("; ")}`;
}

/**
 * @param {Move | undefined} move
 * @returns {(row: number, col: number) => boolean}
 */
export function covers(move) {
  if (!move) return () => false;
  const { shape, at } = move.apply;
  return (row, col) => shape[row - at[0]]?.[col - at[1]] === "1";
}

/**
 * @param {Move} move
 * @returns {import("./grid.js").Position}
 */
export function farCorner({ apply: { shape, at } }) {
  return [at[0] + shape.length - 1, at[1] + shape[0].length - 1];
}

/**
 * @param {Shape | undefined} one
 * @param {Shape | undefined} other
 */
export function areAlike(one, other) {
  return String(one) === String(other);
}

/**
 * The solution's moves in the order in which the shapes were dealt, which the real game insists on.
 * @param {Move[]} solution
 * @param {Shape[]} shapes
 */
export function inDealtOrder(solution, shapes) {
  const unused = [...solution];
  return shapes.flatMap((shape) => unused.splice(unused.findIndex(({ apply }) => areAlike(apply.shape, shape)), 1));
}

/**
 * @param {Move[]} solution
 * @param {Move[]} moves
 * @returns {{isMade: boolean[], strays: Move[]}} Which of the solution's moves are made, and the
 *   moves that are not among them.
 */
export function compare(solution, moves) {
  const key = (/** @type {Move} */ { apply }) => `${apply.shape} ${apply.at}`;
  const isMade = solution.map(() => false);
  const strays = moves.filter((move) => {
    const index = solution.findIndex((planned, at) => !isMade[at] && key(planned) === key(move));
    if (index >= 0) isMade[index] = true;
    return index < 0;
  });
  return { isMade, strays };
}
