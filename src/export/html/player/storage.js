// Keeps progress in the browser. Whatever an earlier version saved must still open.

import { cells, element } from "./puzzle.js";

/**
 * @typedef {object} Progress
 * @property {string[]} letters One for each cell in reading order, and empty where nothing is typed.
 * @property {number[]} revealed The places in `letters` of those that a Reveal button filled in.
 */

const VERSION = 2;
const KEY = `klique puzzle ${element("board").dataset.puzzle}`;
/** Version 1 knew a puzzle by its grid alone, and saved the letters with commas between them. */
const KEY_OF_VERSION_1 = `klique ${cells.map((cell) => `${cell.row}-${cell.col}${cell.answer}`).join("")}`;

/**
 * What this tab last read or wrote. Anything else in the store is the work of another tab.
 * @type {string | null | undefined}
 */
let lastSeen;
let isFromLaterVersion = false;

/**
 * The saved progress, unless there is none or this tab has it already.
 * @returns {Progress | undefined}
 */
export function loadIfChanged() {
  try {
    const text = localStorage.getItem(KEY);
    if (text === lastSeen) {
      return undefined;
    }
    lastSeen = text;
    const saved = text === null ? fromVersion1() : JSON.parse(text);
    isFromLaterVersion = saved.version > VERSION;
    return isFromLaterVersion ? undefined : { letters: saved.letters.map(String), revealed: [...saved.revealed] };
  } catch {
    // Storage is blocked, or what it holds is damaged.
    return undefined;
  }
}

/** The old entry stays, for the old file to open. */
function fromVersion1() {
  return { version: 1, letters: localStorage.getItem(KEY_OF_VERSION_1)?.split(",") ?? [], revealed: [] };
}

/**
 * Tells whether it worked. Progress that a later version saved is never overwritten.
 * @param {Progress} progress
 */
export function save(progress) {
  if (isFromLaterVersion) {
    return false;
  }
  try {
    const text = JSON.stringify({ version: VERSION, ...progress });
    localStorage.setItem(KEY, text);
    lastSeen = text;
    return true;
  } catch {
    return false;
  }
}
