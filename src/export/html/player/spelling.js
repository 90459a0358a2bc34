// Turns typed text into the letters of cells, and says which letters count as the same.

import { cells } from "./puzzle.js";

const alphabet = new Set(cells.map((cell) => cell.answer));
/** The puzzle's language, never the browser's. English has no alphabet rules of its own. */
const locales = [...localesOf(document.documentElement.lang), "en"];
const ignoringAccents = new Intl.Collator(locales, { sensitivity: "base" });
const keepingAccents = new Intl.Collator(locales, { sensitivity: "accent" });
/** In other scripts a mark is part of the letter, as in カ and ガ. */
const HAS_OPTIONAL_MARKS = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Hebrew}\p{sc=Arabic}]/u;

/**
 * The letters that a grid may spell out in two cells.
 * @type {Record<string, string | undefined>}
 */
const DIGRAPHS = {
  Æ: "AE",
  Œ: "OE",
  ẞ: "SS",
  ...(/^de\b/.test(locales[0]) && { Ä: "AE", Ö: "OE", Ü: "UE" }),
};

/** @param {string} tag */
function localesOf(tag) {
  try {
    return Intl.getCanonicalLocales(tag);
  } catch {
    return [];
  }
}

/**
 * Whether `typed` will do for `letter`: E for É, か for カ, but in Spanish not N for Ñ.
 * @param {string} typed
 * @param {string} letter
 */
export function standsFor(typed, letter) {
  if (typed === letter || !typed) {
    return typed === letter;
  }
  return (HAS_OPTIONAL_MARKS.test(letter) ? ignoringAccents : keepingAccents).compare(typed, letter) === 0;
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
  for (const piece of piecesOf(text)) {
    const last = letters.length - 1;
    const digraph = DIGRAPHS[piece];
    if (last >= 0 && isOneCell(letters[last], piece, answers[last] ?? "")) {
      letters[last] += piece;
    } else if (digraph && (!alphabet.has(piece) || answers.slice(last + 1, last + 3).join("") === digraph)) {
      letters.push(...digraph);
    } else {
      letters.push(piece);
    }
  }
  return letters;
}

/**
 * Each letter or digit with its marks, in capitals.
 * @param {string} text
 */
function piecesOf(text) {
  const plain = text
    // Ligatures, and wide and narrow forms. NFKC on everything would take Thai and Korean apart.
    .replace(/[Ĳĳ²³¹\u2070-\u209c\ufb00-\ufdff\ufe70-\uffee]/g, (form) => form.normalize("NFKC"))
    // An apostrophe and the Arabic stretching stroke, which Unicode counts as letters.
    .replace(/[\u02bc\u0640]/g, "")
    // Georgian is written without its capitals.
    .replace(/[^\u10d0-\u10ff]+/g, (run) => run.toLocaleUpperCase(alphabet.has("İ") ? "tr" : locales))
    .normalize("NFC");
  return plain.match(/[\p{L}\p{N}](?:\p{M}|\u200d)*/gu) ?? [];
}

/**
 * Whether `second` continues the cell of `first`, as in Dutch IJ, OE for Œ, or a conjunct.
 * @param {string} first
 * @param {string} second
 * @param {string} answer
 */
function isOneCell(first, second, answer) {
  const both = first + second;
  return first !== answer && (standsFor(both, answer) || [...alphabet].some((letter) => letter.startsWith(both)));
}
