// Going from one crossword document to another.

import { isBlank, startDocument, store } from "./crossword.js";
import { byId, count, onPress, say } from "./dom.js";
import { connectEarlier } from "./earlier.js";
import { dropCopies } from "./version-1.js";

const NAME_LENGTH = 60;
const WORDS_NAMED = 6;

export function enter() {
  dropCopies();
  store.restore();
}

/**
 * @param {import("./crossword.js").Work} work
 * @returns {[string, string]}
 */
function describe({ look, name, entries, unread, draft, puzzles }) {
  const answers = entries.slice(0, WORDS_NAMED).map(({ answer }) => answer);
  const start = (answers.join(", ") || unread.at(0)?.text || draft).trim().slice(0, NAME_LENGTH);
  const sizes = [entries.length && count(entries.length, "word"), puzzles.length && count(puzzles.length, "puzzle")];
  return [look.title || name || start || (entries.length + puzzles.length ? "Untitled" : ""), sizes.filter(Boolean).join(", ")];
}

/** @param {import("./storage.js").Saved} [saved] */
function open(saved) {
  store.open(saved);
  byId("list-text", HTMLElement).focus({ preventScroll: true });
}

connectEarlier("earlier", store, describe, open);
store.watch(
  ({ hasReplaced }) => [hasReplaced],
  (hasReplaced) => (byId("list-replaced", HTMLElement).hidden = !hasReplaced),
);
store.watch(
  ({ storageTrouble }) => [storageTrouble],
  (trouble) => say("skeleton-storage", trouble),
);
onPress(byId("list-put-back", HTMLButtonElement), () => store.previous() && open(store.previous()));
onPress(byId("list-new", HTMLButtonElement), () => {
  startDocument();
  byId("list-text", HTMLElement).focus();
});
addEventListener("beforeunload", (event) => store.isAtRisk() && !isBlank(store.state) && event.preventDefault());
