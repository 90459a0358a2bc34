// A board of buttons with numbered rows and columns. It is one stop for the Tab key, with arrow
// keys inside it.

import { html, setSize } from "./dom.js";

/** @typedef {[row: number, col: number]} Position */
/** @typedef {(row: number, col: number) => void} AtCell */
/** @typedef {(cell: Position, isSecondClick: boolean) => void} OnPress */

/** @type {Partial<Record<string, [number, number]>>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export class Grid {
  /** @type {HTMLButtonElement[][]} */
  #cells = [];
  /** @type {[rows: HTMLElement[], cols: HTMLElement[]]} */
  #numbers = [[], []];
  /** @type {HTMLButtonElement | undefined} */
  #tabStop;
  /** Each target is brought into view once, so that the player can scroll away from it. */
  #revealed = "";
  #element;
  #onPress;
  #onPoint;

  /**
   * @param {HTMLElement} element
   * @param {OnPress} onPress
   * @param {(cell: Position | null) => void} onPoint Told where the mouse or the keyboard points.
   */
  constructor(element, onPress, onPoint = () => {}) {
    this.#element = element;
    this.#onPress = onPress;
    this.#onPoint = onPoint;
    for (const leaving of ["pointerleave", "focusout"]) element.addEventListener(leaving, () => onPoint(null));
  }

  /**
   * @param {string[]} board A character for each cell.
   * @param {(cell: HTMLButtonElement, symbol: string, place: string) => void} paint
   */
  draw(board, paint) {
    const [rows, cols] = [board.length, board[0].length];
    if (rows !== this.#cells.length || cols !== this.#cells[0].length) this.#build(rows, cols);
    this.#each((cell, row, col) => paint(cell, board[row][col], placeName(row, col)));
  }

  /**
   * @param {"planned" | "preview"} mark
   * @param {(row: number, col: number) => boolean} isMarked
   */
  mark(mark, isMarked) {
    this.#each((cell, row, col) => cell.classList.toggle(mark, isMarked(row, col)));
  }

  /**
   * @param {Position | undefined} target The cell to click.
   * @param {Position | undefined} farCorner Of the cells to bring into view with it.
   */
  markTarget(target, farCorner = target) {
    const corners = String([target, farCorner]);
    if (target && farCorner && corners !== this.#revealed) this.#reveal(target, farCorner);
    this.#revealed = corners;
    this.#each((cell, row, col) => cell.classList.toggle("target", row === target?.[0] && col === target[1]));
    this.#numbers.forEach((numbers, axis) => {
      numbers.forEach((number, index) => number.classList.toggle("target", index === target?.[axis]));
    });
  }

  /** @type {AtCell} */
  focus(row, col) {
    this.#cells[clamp(row, this.#cells.length - 1)][clamp(col, this.#cells[0].length - 1)].focus();
  }

  /**
   * Scrolls a board that is larger than its frame. Unlike scrollIntoView, this leaves the page, and
   * so the button under the player's finger, where it is.
   * @param {Position} first
   * @param {Position} last
   */
  #reveal(first, last) {
    const [from, to] = [first, last].map(([row, col]) => this.#cells[row][col].getBoundingClientRect());
    const frame = this.#element.getBoundingClientRect();
    // The numbers stay in view, over the cells at the top and the left.
    const left = this.#numbers[0][0].getBoundingClientRect().right;
    const top = this.#numbers[1][0].getBoundingClientRect().bottom;
    this.#element.scrollBy(
      shiftToShow([from.left, to.right], [left, frame.left + this.#element.clientWidth]),
      shiftToShow([from.top, to.bottom], [top, frame.top + this.#element.clientHeight]),
    );
  }

  /** @param {(cell: HTMLButtonElement, row: number, col: number) => unknown} visit */
  #each(visit) {
    this.#cells.forEach((line, row) => line.forEach((cell, col) => visit(cell, row, col)));
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  #build(rows, cols) {
    this.#cells = Array.from({ length: rows }, (_, row) =>
      Array.from({ length: cols }, (_, col) => this.#cell(row, col)),
    );
    // Each cell's label has its numbers already.
    const numbers = (/** @type {number} */ length) =>
      Array.from({ length }, (_, index) => html("small", { "aria-hidden": "true" }, String(index + 1)));
    const [rowNumbers, colNumbers] = (this.#numbers = [numbers(rows), numbers(cols)]);
    const lines = this.#cells.map((line, row) =>
      html("div", { role: "row" }, rowNumbers[row], ...line.map((cell) => html("div", { role: "gridcell" }, cell))),
    );
    this.#element.replaceChildren(html("div", { "aria-hidden": "true" }, html("small"), ...colNumbers), ...lines);
    setSize(this.#element, rows, cols);
    this.#revealed = "";
    this.#moveTabStop(this.#cells[0][0]);
  }

  /**
   * @param {number} row
   * @param {number} col
   */
  #cell(row, col) {
    const cell = html("button", { type: "button", tabindex: "-1" });
    cell.addEventListener("click", ({ detail }) => this.#onPress([row, col], detail > 1));
    cell.addEventListener("pointerenter", ({ pointerType }) => pointerType === "touch" || this.#onPoint([row, col]));
    cell.addEventListener("focus", () => {
      this.#moveTabStop(cell);
      if (cell.matches(":focus-visible")) this.#onPoint([row, col]);
    });
    cell.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (!move || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.focus(row + move[0], col + move[1]);
    });
    return cell;
  }

  /** @param {HTMLButtonElement} cell */
  #moveTabStop(cell) {
    if (this.#tabStop) this.#tabStop.tabIndex = -1;
    this.#tabStop = cell;
    cell.tabIndex = 0;
  }
}

/**
 * How far to scroll so that a span is in the middle of a window, unless it is inside already. Of a
 * span that does not fit, the start is shown.
 * @param {[number, number]} span
 * @param {[number, number]} window
 */
function shiftToShow([start, end], [low, high]) {
  if (start >= low && end <= high) return 0;
  return Math.min((start + end - low - high) / 2, start - low);
}

/**
 * People count from 1.
 * @param {number} row
 * @param {number} col
 */
export function placeName(row, col) {
  return `row ${row + 1}, column ${col + 1}`;
}

/**
 * @param {number} index
 * @param {number} last
 */
export function clamp(index, last) {
  return Math.max(0, Math.min(index, last));
}
