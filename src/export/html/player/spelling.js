// Turns typed text into the letters of cells, and says which letters count as the same.
// The rules are the maker's, which the page holds as two tables.

import { cells, element } from "./puzzle.js";

/** @type {Record<"capitals" | "plain", Record<string, string | undefined>>} */
const RULES = JSON.parse(element("spelling").textContent ?? "");
const LETTER = /[\p{L}\p{N}]\p{M}*/gu;

const alphabet = [...new Set(cells.map((cell) => cell.answer))];
/**
 * A search for a fill asks about the same few letters many thousand times.
 * @type {Map<string, string>}
 */
const plainForms = new Map();

/**
 * Whether `typed` will do for `letter`: E for É, か for カ, but in Spanish not N for Ñ.
 * @param {string} typed
 * @param {string} letter
 */
export function standsFor(typed, letter) {
  return typed === letter || (typed !== "" && plain(typed) === plain(letter));
}

/**
 * The cells' worth of letters in `text`, which is typed into cells that should hold `answers`.
 * The grid's own letters decide where a cell ends, since browsers disagree on graphemes.
 * @param {string} text
 * @param {string[]} answers
 */
export function spell(text, answers) {
  /** @type {string[]} */
  const letters = [];
  for (const piece of inCapitals(text).match(LETTER) ?? []) {
    const last = letters.length - 1;
    const parts = plain(piece).match(LETTER) ?? [];
    if (last >= 0 && isOneCell(letters[last], piece, answers[last] ?? "")) {
      letters[last] += piece;
    } else if (parts.length > 1 && !standsFor(piece, answers[last + 1] ?? "")) {
      // As Œ is where the grid has O and E.
      letters.push(...parts);
    } else {
      letters.push(piece);
    }
  }
  return letters;
}

/**
 * As the maker would write it in the grid.
 * @param {string} text
 */
function inCapitals(text) {
  const characters = text.normalize("NFC").match(/[\p{L}\p{N}\p{M}]/gu) ?? [];
  return characters.map((each) => RULES.capitals[each] ?? each.toUpperCase()).join("").normalize("NFC");
}

/**
 * Without what a solver may leave out.
 * @param {string} letters
 */
function plain(letters) {
  const form = plainForms.get(letters) ?? [...inCapitals(letters)].map((each) => RULES.plain[each] ?? each).join("");
  plainForms.set(letters, form);
  return form;
}

/**
 * Whether `second` continues the cell of `first`, as in Dutch IJ, OE for Œ, or a conjunct.
 * @param {string} first
 * @param {string} second
 * @param {string} answer
 */
function isOneCell(first, second, answer) {
  const both = first + second;
  return !standsFor(first, answer) && (plain(answer).startsWith(plain(both)) || alphabet.some((letter) => letter.startsWith(both)));
}
