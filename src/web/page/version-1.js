// Crossword records of version 1, which kept each list as text, and a list for each puzzle.

import { rewriteAll } from "./storage.js";

/** @typedef {import("./crossword.js").Source} Source */
/** @typedef {Omit<import("./crossword.js").Puzzle, "id" | "spelling"> & {list: number}} OldPuzzle */
/**
 * The first of its lists is its own.
 * @typedef {Pick<import("./crossword.js").Work, "settings" | "look" | "shown"> & {lists: Source[], puzzles: OldPuzzle[]}} OldWork
 */

/**
 * Only the server can make entries of a list, so that waits until the record is opened.
 * @param {OldWork} older
 * @param {import("./crossword.js").Work} empty
 * @returns {import("./crossword.js").Work}
 */
export function fromVersion1({ lists, puzzles, shown, settings, look }, empty) {
  const sources = lists.map((list, index) => ({ ...list, isRetired: index > 0 }));
  return {
    ...empty,
    name: lists[0].name,
    unread: sources.filter(({ text, bytes }) => bytes !== null || text.trim() !== ""),
    spelling: spellingOf(lists[0]),
    settings,
    look: { ...empty.look, ...look },
    puzzles: puzzles.map(({ list, ...puzzle }, index) => ({ ...puzzle, id: `old ${index}`, spelling: spellingOf(lists[list]) })),
    shown,
  };
}

/** @param {Source} list */
function spellingOf({ options }) {
  return Object.fromEntries(Object.entries(options).filter(([name]) => ["language", "drop-accents", "dotted-i"].includes(name)));
}

/** A record began as a copy of the one before it. Each puzzle now stays with its own list alone. */
export function dropCopies() {
  /** @type {(work: OldWork, puzzle: OldPuzzle) => string} */
  const identity = ({ lists }, { list, layout }) => JSON.stringify([lists[list], layout]);
  rewriteAll("crossword", 1, (/** @type {OldWork[]} */ works) => {
    const own = (/** @type {OldWork} */ work) => work.puzzles.filter(({ list }) => list === 0).map((puzzle) => identity(work, puzzle));
    const originals = new Set(works.filter(isSound).flatMap(own));
    return works.map((work) => {
      if (!isSound(work)) return work;
      const puzzles = work.puzzles.filter((puzzle) => puzzle.list === 0 || !originals.has(identity(work, puzzle)));
      if (puzzles.length === work.puzzles.length) return work;
      const used = [...new Set([0, ...puzzles.map(({ list }) => list)])];
      const shown = puzzles.indexOf(work.puzzles[work.shown]);
      return {
        ...work,
        lists: used.map((index) => work.lists[index]),
        puzzles: puzzles.map((puzzle) => ({ ...puzzle, list: used.indexOf(puzzle.list) })),
        shown: shown < 0 ? Math.max(0, puzzles.length - 1) : shown,
      };
    });
  });
}

/** @param {OldWork} work */
function isSound({ lists, puzzles }) {
  return Array.isArray(lists) && Array.isArray(puzzles) && puzzles.every((puzzle) => lists[puzzle?.list]);
}
