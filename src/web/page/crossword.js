// The Crossword tab's state, which is one document, and what follows from it.

import { Store } from "./store.js";
import { fromVersion1 } from "./version-1.js";

/** @typedef {Record<string, string>} Fields The values of a form. */
/**
 * An entry as it was typed. `cells` is there only if another program spelled the answer.
 * @typedef {{answer: string, clue?: string, points?: number, cells?: string[], word?: string}} Row
 */
/**
 * Text or a file, on its way to becoming entries.
 * @typedef {object} Source
 * @property {string} text Unless there are `bytes`.
 * @property {string} name Of the file that it came from, if it did.
 * @property {string | null} bytes That file in Base64.
 * @property {Fields} options The server's reading parameters.
 * @property {boolean} [isRetired] Whether it only has the clues of puzzles that are out of date.
 */

/** @typedef {{word: string, row: number, col: number, dir: "lr" | "tb", cells?: string[]}} Place */
/** @typedef {{score: number, elapsed_ms: number, rows: number, cols: number, crossings?: number, places: Place[]}} Layout */
/** @typedef {{outcome: string, elapsed_ms: number, why?: string}} LastLine */
/** @typedef {{ms: number, points: number, words: number, squares: number}} Sample */
/**
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {Layout} layout
 * @property {Fields} settings Those of its search.
 * @property {Fields} spelling As it was then.
 * @property {boolean} isUpdate Whether that search was to keep an earlier layout.
 * @property {number | null} fingerprint Of the list that was searched.
 * @property {Sample[]} samples One for each layout that the search found.
 * @property {LastLine | null} end
 * @property {number} [version] Its number in a set that the command line made.
 */
/**
 * A layout as the downloads have it.
 * @typedef {object} Preview
 * @property {string} title What it is called unless the maker gives a title.
 * @property {boolean} right_to_left
 * @property {{number: number, row: number, col: number, dir: string, word: string, clue: string | null}[]} clues
 * @property {[row: number, col: number][]} given The cells that the solver gets filled in.
 * @property {{word: string, why: string}[]} left_out
 */
/**
 * What the server makes of some entries.
 * @typedef {object} Check
 * @property {Row[]} entries
 * @property {number} count How many of them can be used.
 * @property {({word: string} | {fault: string})[]} verdicts One for each.
 * @property {Record<string, number>} fingerprints Of what a layout depends on, for each aim.
 */

/** The fields of the look that are true or false. */
export const SWITCHES = ["word-bank", "large-print", "lengths", "shading", "blanking", "reveal-buttons", "hint-letters"];

const EMPTY = {
  /** Of the file that it came from, if it did. */
  name: "",
  /** @type {Row[]} */
  entries: [],
  /**
   * Entries that were removed or respelled, which the earlier puzzles may still have.
   * @type {Row[]}
   */
  retired: [],
  /** What is in the box under the table. */
  draft: "",
  /**
   * What has been handed in, and the server has yet to read.
   * @type {Source[]}
   */
  unread: [],
  /** @type {Fields} */
  spelling: {},
  /** @type {Fields} */
  settings: { aim: "make", time: "", seed: "0" },
  /** @type {Fields} */
  look: { author: "", paper: "a4", sheets: "both", shading: "true", blanking: "true", "reveal-buttons": "true", "hint-letters": "true" },
  /** What an opened file says of its look, and the page has no field for. */
  extras: {},
  /** @type {Puzzle[]} */
  puzzles: [],
  /** The index of the puzzle on the screen. */
  shown: 0,
};

/** @typedef {typeof EMPTY} Work */

export const store = new Store({
  name: "crossword",
  upgrades: [(older) => fromVersion1(older, EMPTY)],
  isShared: true,
  work: EMPTY,
  isDisposable: (work) => isBlank(work) && !work.look.title,
  transient: {
    /** The last text or file to be read, or refused. */
    intake: /** @type {import("./intake.js").Intake | null} */ (null),
    /** The entry that was just removed, and where it stood. */
    removed: /** @type {{row: Row, index: number} | null} */ (null),
    /** Whether this document has just taken another's place. */
    hasReplaced: false,
    /** The latest to have arrived, which may be of earlier entries. */
    check: /** @type {Check | null} */ (null),
    search: /** @type {import("./search.js").Search<Layout, LastLine> | null} */ (null),
    searchError: /** @type {Error | null} */ (null),
    preview: /** @type {Preview & {layout: Layout} | null} */ (null),
    previewError: /** @type {Error | null} */ (null),
    downloadStatus: "",
    downloadError: /** @type {Error | null} */ (null),
  },
});

/** @typedef {typeof store.state} State */

/**
 * Puts the present document among the earlier ones. Only the author and the paper go on to the
 * next, unless the settings were made for a list that was yet to come.
 * @param {Partial<Work>} work
 */
export function startDocument(work = {}) {
  const { state } = store;
  const { spelling, settings, look } = state;
  const habits = { look: { ...EMPTY.look, author: look.author ?? "", paper: look.paper } };
  if (isBlank(state) && !work.puzzles) store.update({ ...store.fresh(), spelling, settings, look, ...work });
  else store.start({ ...EMPTY, ...habits, ...work });
  store.update({ hasReplaced: !isBlank(state) });
}

/** @param {Work} work */
export function isBlank({ entries, draft, unread, puzzles }) {
  return entries.length + unread.length + puzzles.length === 0 && draft.trim() === "";
}

/**
 * `retired`, with those of `rows` that a puzzle may need.
 * @param {Row[]} rows
 */
export function retire(rows) {
  const { retired, puzzles, search } = store.state;
  if (puzzles.length === 0 && !search) return retired;
  return [...new Map([...retired, ...rows].map((row) => [row.answer, row])).values()];
}

/** @param {Work} work */
export function shownPuzzle({ puzzles, shown }) {
  return puzzles.at(shown) ?? null;
}

/**
 * Whether the list no longer has just the words that the puzzle on the screen was made from.
 * @param {State} state
 */
export function isOutOfDate(state) {
  const [puzzle, { check, unread }] = [shownPuzzle(state), state];
  return puzzle !== null && check !== null && unread.length === 0 && check.fingerprints[puzzle.settings.aim] !== puzzle.fingerprint;
}

/**
 * A request's parameters and body, for the document with this puzzle or with none.
 * @param {Work} work
 * @param {Puzzle | null} puzzle
 * @param {Fields} settings
 * @returns {[import("./api.js").Query, string]}
 */
export function request({ entries, retired, spelling, look, extras }, puzzle, settings = puzzle?.settings ?? {}) {
  const { aim = "make", size = "", words = "", seed = "" } = settings;
  const body = {
    contents: {
      entries,
      spelling: typedSpelling(spelling),
      look: {
        ...extras,
        ...Object.fromEntries(SWITCHES.map((name) => [name, look[name] === "true"])),
        title: look.title?.trim() || undefined,
        author: look.author,
        paper: look.paper,
        sheets: look.sheets,
        reveal: (look.reveal ?? "").split(",").flatMap((word) => word.trim() || []),
        version: puzzle?.version,
      },
    },
    puzzle: puzzle && { layout: puzzle.layout, fingerprint: puzzle.fingerprint, spelling: typedSpelling(puzzle.spelling), retired },
  };
  const isForPoints = aim === "solve";
  const query = { size: size.trim(), words: isForPoints ? "" : words, seed: seed.trim(), "for-points": String(isForPoints) };
  return [{ ...query, document: "true" }, JSON.stringify(body)];
}

/** @param {Fields} spelling */
function typedSpelling({ language, "drop-accents": dropAccents, "dotted-i": dottedI }) {
  return { language, "drop-accents": dropAccents === "true", "dotted-i": dottedI ? dottedI === "true" : undefined };
}
