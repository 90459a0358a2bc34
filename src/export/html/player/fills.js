// Words without clues may fit the grid in several ways, and each way is a solution.

import { cells, slots } from "./puzzle.js";
import { standsFor } from "./spelling.js";

/** @typedef {import("./puzzle.js").Slot} Slot */

/** Keeps the page quick in the largest grids. Past this, only forced moves are made. */
const MAX_TRIES = 200_000;

const answerKey = cells.map((cell) => cell.answer);
const openSlots = slots.filter((slot) => slot.unclued);
const openWords = openSlots.map((slot) => slot.cells.map((cell) => cell.answer));
const cluedCells = new Set(slots.flatMap((slot) => (slot.unclued ? [] : slot.cells)));
/** The letters that every solution shares with the answer key, whatever the other words do. */
const fixedLetters = cells.map((cell) => (cell.given || cluedCells.has(cell) ? cell.answer : ""));

/**
 * The solution that contradicts the fewest of `letters`, and none of those that were `revealed`.
 * @param {string[]} letters One for each cell, and empty where nothing is typed.
 * @param {Set<number>} revealed
 * @returns {string[]}
 */
export function nearestSolution(letters, revealed) {
  /** @type {(index: number, letter: string) => boolean} */
  const contradicts = (index, letter) => letters[index] !== "" && !standsFor(letters[index], letter);
  /** @type {(fill: string[]) => number} */
  const errorsIn = (fill) => fill.filter((letter, index) => letter && contradicts(index, letter)).length;

  const start = fixedLetters.map((letter, index) => letter || (revealed.has(index) ? letters[index] : ""));
  const keyAgrees = start.every((letter, index) => !letter || letter === answerKey[index]);
  let best = { fill: answerKey, errors: keyAgrees ? errorsIn(answerKey) : Infinity };
  /** Only a fill with fewer errors than this is of interest. */
  let bound = 0;
  let tries = 0;

  /**
   * Branch and bound, on the slot that has the fewest words left to try.
   * @param {string[]} fill
   * @param {number} errors
   * @param {Slot[]} empty
   * @param {string[][]} words
   */
  function search(fill, errors, empty, words) {
    if (empty.length === 0) {
      best = { fill, errors };
      bound = errors;
      return;
    }
    let [slot, moves] = [empty[0], movesIn(empty[0], fill, errors, words)];
    for (const other of empty.slice(1)) {
      if (moves.length <= 1) {
        break;
      }
      const otherMoves = movesIn(other, fill, errors, words);
      [slot, moves] = otherMoves.length < moves.length ? [other, otherMoves] : [slot, moves];
    }
    for (const move of moves.sort((first, second) => first.errors - second.errors)) {
      if (move.errors < bound && (tries < MAX_TRIES || moves.length === 1)) {
        const next = [...fill];
        slot.cells.forEach((cell, place) => (next[cell.index] = move.word[place]));
        search(next, move.errors, without(empty, slot), without(words, move.word));
      }
    }
  }

  /**
   * The words that fit `slot` and may yet beat the best fill, each with the errors it leads to.
   * @param {Slot} slot
   * @param {string[]} fill
   * @param {number} errors
   * @param {string[][]} words
   */
  function movesIn(slot, fill, errors, words) {
    const indices = slot.cells.map((cell) => cell.index);
    const ofLength = words.filter((word) => word.length === indices.length);
    tries += ofLength.length;
    return ofLength
      .filter((word) => indices.every((index, place) => !fill[index] || fill[index] === word[place]))
      .map((word) => {
        const added = indices.filter((index, place) => !fill[index] && contradicts(index, word[place]));
        return { word, errors: errors + added.length };
      })
      .filter((move) => move.errors < bound);
  }

  // Looking first for a fill without errors leaves no choice in a full grid, so none is ever missed.
  for (const most of [1, Infinity]) {
    bound = Math.min(most, best.errors);
    if (errorsIn(start) < bound) {
      search(start, errorsIn(start), openSlots, openWords);
    }
  }
  return best.fill;
}

/**
 * @template T
 * @param {T[]} items
 * @param {T} item
 */
function without(items, item) {
  return items.filter((each) => each !== item);
}
