// The Crossword tab's state, and what follows from it.

import { Store } from "./store.js";

/**
 * A word list, and how to read it.
 * @typedef {object} List
 * @property {string} text What is typed, unless there are `bytes`.
 * @property {string} name Of the file that it came from, if it did.
 * @property {string | null} bytes That file in Base64, until the list is edited.
 * @property {Record<string, string>} options The server's reading parameters.
 */
/** @typedef {{condition: string, setting: string, value: string | null}} Advice */
/** @typedef {{message: string, advice?: Advice[]}} Note */
/** @typedef {{heading: string | null, samples: string[], role: string}} Column */
/** @typedef {{word: string, points: number, clue: string | null, enumeration?: string}} Entry */
/**
 * What the server can say of a list, even of one that it refuses.
 * @typedef {object} Contents
 * @property {Column[]} [columns]
 * @property {string} [text] A file as text to edit.
 * @property {boolean} [is_verbatim] Whether that is the file's own text, as opposed to its entries.
 */
/**
 * @typedef {object} Account
 * @property {string} reading
 * @property {string | null} title
 * @property {number} count
 * @property {Entry[]} entries The first of them.
 * @property {Note[]} notes
 * @property {Record<string, number>} fingerprints Of what a layout depends on, for each aim.
 */
/** @typedef {{list: List, contents: Contents, account: Account | null, error: Error | null}} Reading */

/** @typedef {{word: string, row: number, col: number, dir: "lr" | "tb", cells?: string[]}} Place */
/** @typedef {{score: number, elapsed_ms: number, rows: number, cols: number, crossings?: number, places: Place[]}} Layout */
/** @typedef {{outcome: string, elapsed_ms: number, why?: string, left_out: {word: string, why: string}[]}} LastLine */
/** @typedef {{ms: number, points: number, words: number, squares: number}} Sample */
/**
 * @typedef {object} Puzzle
 * @property {Layout} layout
 * @property {List} list Where its clues come from: the latest list that had all its words.
 * @property {Record<string, string>} settings Those of its search.
 * @property {boolean} isUpdate Whether that search was to keep an earlier layout.
 * @property {number} fingerprint Of the list that was searched.
 * @property {Sample[]} samples One for each layout that the search found.
 * @property {LastLine | null} end
 */
/**
 * A layout as the downloads have it.
 * @typedef {object} Preview
 * @property {string} title What it is called unless the maker gives a title.
 * @property {boolean} right_to_left
 * @property {{number: number, row: number, col: number, dir: string, word: string, clue: string | null}[]} clues
 * @property {[row: number, col: number][]} given The cells that the solver gets filled in.
 */

export const store = new Store({
  name: "crossword",
  most: 50,
  upgrades: [],
  work: {
    list: /** @type {List} */ ({ text: "", name: "", bytes: null, options: {} }),
    /** @type {Record<string, string>} */
    settings: { aim: "make", time: "2", seed: "0" },
    /** @type {Record<string, string>} */
    look: { paper: "a4", sheets: "both", "reveal-buttons": "true", "hint-letters": "true" },
    /** @type {Puzzle[]} */
    puzzles: [],
    /** The index of the puzzle on the screen. */
    shown: 0,
  },
  transient: {
    /** The latest to have arrived, which may be of an earlier list. */
    reading: /** @type {Reading | null} */ (null),
    /** A file that was not accepted, and so has not replaced the list. */
    refusedFile: /** @type {Reading | null} */ (null),
    /** Whether the list has just replaced another. */
    hasReplaced: false,
    search: /** @type {import("./search.js").Search<Layout, LastLine> | null} */ (null),
    searchError: /** @type {Error | null} */ (null),
    preview: /** @type {Preview & {layout: Layout} | null} */ (null),
    previewError: /** @type {Error | null} */ (null),
    downloadStatus: "",
    downloadError: /** @type {Error | null} */ (null),
  },
  // A list may take megabytes, so it is stored once however many puzzles use it.
  pack: ({ list, puzzles, ...rest }) => {
    const lists = [...new Set([list, ...puzzles.map((puzzle) => puzzle.list)])];
    return { ...rest, lists, puzzles: puzzles.map((puzzle) => ({ ...puzzle, list: lists.indexOf(puzzle.list) })) };
  },
  unpack: ({ lists, puzzles, ...rest }) => ({
    ...rest,
    list: lists[0],
    puzzles: puzzles.map((/** @type {{list: number}} */ puzzle) => ({ ...puzzle, list: lists[puzzle.list] })),
  }),
});

/** @typedef {typeof store.state} State */

/** @param {State} state */
export function shownPuzzle({ puzzles, shown }) {
  return puzzles.at(shown) ?? null;
}

/** @param {Partial<Puzzle>} change */
export function updateShownPuzzle(change) {
  const { puzzles, shown } = store.state;
  store.update({ puzzles: puzzles.map((puzzle, index) => (index === shown ? { ...puzzle, ...change } : puzzle)) });
}

/**
 * Whether the list no longer has just the words that the puzzle on the screen was made from.
 * @param {State} state
 */
export function isOutOfDate(state) {
  const [puzzle, { reading }] = [shownPuzzle(state), state];
  if (!puzzle || !reading) return false;
  if (!reading.account) return reading.list !== puzzle.list;
  return reading.account.fingerprints[puzzle.settings.aim] !== puzzle.fingerprint;
}

/** @param {List} list */
export function isBlank({ text, bytes }) {
  return bytes === null && text.trim() === "";
}

/**
 * A request's parameters and body.
 * @param {List} list
 * @param {import("./api.js").Query} query
 * @param {Layout} [layout] It goes on a line before the list.
 * @returns {[import("./api.js").Query, Blob]}
 */
export function request({ text, name, bytes, options }, query, layout) {
  const content = bytes === null ? text : Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0));
  return [{ ...options, name, ...query }, new Blob([layout ? `${JSON.stringify(layout)}\n` : "", content])];
}
