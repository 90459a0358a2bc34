// Draws the page from the game.

import { cells, element, slots } from "./puzzle.js";
import { standsFor } from "./spelling.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./puzzle.js").Cell} Cell */

/** In rems. A finger cannot hit a smaller cell, so the page offers to zoom in. */
const SMALL_CELL = 1.25;

/**
 * @param {Game} game
 * @param {Cell | undefined} composing A cell that an input method is writing in, to be left alone.
 */
export function draw(game, composing) {
  for (const cell of cells) {
    drawCell(game, cell, cell === composing);
  }
  for (const slot of slots) {
    slot.clue?.classList.toggle("active", slot === game.slot);
  }
  const entered = slots.map((slot) => slot.cells.map((cell) => game.letterIn(cell)));
  const complete = entered.filter((letters) => letters.every(Boolean)).map((letters) => letters.join(""));
  const unmatched = new Set(complete);
  const items = [...document.querySelectorAll("[data-word]")];
  // An exact match comes first, so that PÊCHE does not also strike out PÉCHÉ.
  const inexact = items.filter((item) => !item.classList.toggle("used", unmatched.delete(wordOf(item))));
  for (const item of inexact) {
    item.classList.toggle("used", [...unmatched].some((word) => standsFor(word, wordOf(item))));
  }
  setText(element("current"), game.slot.clue?.textContent ?? "");
  setText(element("status"), statusOf(game));
  if (element("unsaved").hidden === game.unsaved) {
    element("unsaved").hidden = !game.unsaved;
    measure();
  }
}

/** @param {Element} item */
function wordOf(item) {
  return item.getAttribute("data-word") ?? "";
}

/**
 * @param {Game} game
 * @param {Cell} cell
 * @param {boolean} isComposing
 */
function drawCell(game, cell, isComposing) {
  const { input } = cell;
  const letter = game.letterIn(cell);
  if (!isComposing && input.value !== letter) {
    input.value = letter;
  }
  input.classList.toggle("composing", isComposing);
  input.classList.toggle("long", [...letter].length > 2);
  input.classList.toggle("revealed", game.isRevealed(cell));
  input.classList.toggle("active", game.slot.cells.includes(cell));
  input.classList.toggle("cursor", cell === game.cursor);
  input.ariaInvalid = game.markedWrong.has(cell) ? "true" : null;
  // The grid is one stop for the Tab key.
  input.tabIndex = cell === game.cursor ? 0 : -1;
}

/**
 * A screen reader would repeat a message that is set again.
 * @param {HTMLElement} target
 * @param {string} text
 */
function setText(target, text) {
  if (target.textContent !== text) {
    target.textContent = text;
    target.scrollTop = 0;
  }
}

/** @param {Game} game */
function statusOf(game) {
  const empty = cells.filter((cell) => !game.letterIn(cell)).length;
  if (cells.every((cell) => game.isRight(cell))) {
    const revealed = cells.filter((cell) => game.isRevealed(cell)).length;
    return revealed === 0 ? "Solved!" : `Finished, with ${revealed} ${revealed === 1 ? "letter" : "letters"} revealed.`;
  }
  if (game.checked) {
    return `${game.markedWrong.size} wrong, ${empty} empty`;
  }
  return empty === 0 ? "The grid is full, but something is wrong." : "";
}

/** @param {Game} game */
export function focusCursor({ cursor }) {
  cursor.input.focus({ preventScroll: true });
  // With its letter selected, the cell takes a new one in its place.
  cursor.input.select();
}

/** @param {Game} game */
export function scrollToCursor({ cursor, slot }) {
  const lists = element("lists");
  if (slot.clue && lists.scrollHeight > lists.clientHeight) {
    const [clue, pane] = [slot.clue.getBoundingClientRect(), lists.getBoundingClientRect()];
    lists.scrollTop += Math.min(clue.top - pane.top, Math.max(0, clue.bottom - pane.bottom));
  }
  cursor.input.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {Game} game */
export function scrollToEndOfWord({ slot }) {
  slot.cells.at(-1)?.input.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Sets the page up for its script, and keeps it measured as the window changes. */
export function watchLayout() {
  const clueBar = element("clue-bar");
  const clues = slots.map((slot) => slot.clue?.textContent ?? "");
  clueBar.dataset.longest = clues.reduce((longest, clue) => (clue.length > longest.length ? clue : longest));
  clueBar.hidden = !clueBar.dataset.longest;
  // Without a script the buttons would do nothing.
  element("controls").hidden = false;
  measure();
  addEventListener("resize", measure);
}

/** Tells the style sheet what it cannot find out for itself. */
function measure() {
  const [root, bar, controls, zoom] = [document.documentElement, ...["bar", "controls", "zoom"].map(element)];
  const isSmall = cells[0].input.offsetWidth < SMALL_CELL * parseFloat(getComputedStyle(root).fontSize);
  zoom.hidden = !isSmall && zoom.ariaPressed !== "true";
  root.style.setProperty("--bar", `${bar.offsetHeight}px`);
  root.style.setProperty("--controls", `${controls.offsetHeight}px`);
}
