// A saved puzzle, as the page's own state.

import { store } from "./crossword.js";

/** @typedef {import("./crossword.js").Layout} Layout */
/**
 * @typedef {object} Saved
 * @property {{reveal: string[], labels: object, given?: object, version?: number}} look And the page's own fields.
 * @property {{"for-points": boolean}} search And the size, the number of words and the seed.
 * @property {Layout | null} layout
 * @property {number | null} fingerprint There is none if the layout is out of date.
 * @property {import("./crossword.js").Row[]} retired
 */

/**
 * @param {Saved} saved
 * @param {object} spelled
 * @returns {Partial<import("./crossword.js").Work>}
 */
export function workOf({ look, search, layout, fingerprint, retired }, spelled) {
  const { reveal, labels, given, version, ...plain } = look;
  const { "for-points": isForPoints, ...wishes } = search;
  const settings = { ...store.fresh().settings, ...fieldsFrom(wishes), aim: isForPoints ? "solve" : "make" };
  const spelling = fieldsFrom(spelled);
  const end = { outcome: "saved", elapsed_ms: 0 };
  return {
    retired,
    spelling,
    settings,
    // A comma plays no part in a word, and would cut it in two here.
    look: { ...fieldsFrom(plain), reveal: reveal.map((word) => word.replaceAll(",", "")).join(", ") },
    extras: { labels, given },
    puzzles: layout ? [{ id: "saved", layout, settings, spelling, isUpdate: false, fingerprint, samples: [], end, version }] : [],
  };
}

/** @param {object} values */
export function fieldsFrom(values) {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}
