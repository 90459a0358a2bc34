// Searches for a crossword. The puzzle on the screen stays until a search has found another.

import { attempt, freshSeed, isTemporary, limits, server } from "./api.js";
import { request, shownPuzzle, store } from "./crossword.js";
import { byId, onEdit, onPress, onSubmit } from "./dom.js";
import { settle } from "./preview.js";
import { Search } from "./search.js";

/** @typedef {import("./crossword.js").Layout} Layout */
/** @typedef {import("./crossword.js").LastLine} LastLine */
/** @typedef {import("./crossword.js").Puzzle} Puzzle */

const SIZE_FOR_POINTS = "12";

const form = byId("search-form", HTMLFormElement);
let running = Promise.resolve();
/** @type {Search<Layout, LastLine> | null} */
let newest = null;

/** Resolves when the search, if there is one, has ended with its best layout. */
export function stopSearch() {
  store.state.search?.stop();
  return running;
}

/** @param {{seed?: string, keep?: Puzzle | null}} wishes */
function start(wishes = {}) {
  if (!form.reportValidity()) return;
  const earlier = stopSearch();
  const search = (newest = new Search());
  store.update({ search, searchError: null });
  running = earlier.then(async () => {
    const isNewest = () => store.state.search === search;
    await attempt(
      async () => isNewest() && run(search, wishes),
      (searchError) => isNewest() && store.update({ searchError }),
    );
    if (isNewest()) store.update({ search: null });
  });
}

/**
 * @param {Search<Layout, LastLine>} search
 * @param {{seed?: string, keep?: Puzzle | null}} wishes
 */
async function run(search, { seed = store.state.settings.seed, keep = null }) {
  await settle();
  const { check, spelling } = store.state;
  if (store.state.search !== search) return;
  if (!check?.count) throw new Error("First give some words, or try the example.");
  /** @type {Record<string, string>} */
  const settings = { ...store.state.settings, seed };
  const [query, body] = request(store.state, keep, settings);
  const time = settings.time && Math.min(Number(settings.time), limits.max_seconds);
  await search.start(`/api/skeleton/${settings.aim}`, { ...query, time }, body);

  const made = { id: freshSeed(), settings, spelling, isUpdate: keep !== null, fingerprint: check.fingerprints[settings.aim], end: null };
  let puzzle = /** @type {Puzzle | null} */ (null);
  const { outcome, elapsed_ms, why } = await search.follow((layout) => {
    const { elapsed_ms: ms, score: points, places, rows, cols } = layout;
    const samples = [...(puzzle?.samples ?? []), { ms, points, words: places.length, squares: rows * cols }];
    put((puzzle = { ...made, layout, samples, version: keep?.version }));
  });
  if (!puzzle) throw new Error(`No puzzle was found: ${why ?? "the search ended too soon"}`);
  put({ ...puzzle, end: { outcome, elapsed_ms } });
}

/**
 * Adds the puzzle, or brings it up to date. Another tab may have changed the others meanwhile.
 * @param {Puzzle} puzzle
 */
function put(puzzle) {
  const { puzzles, settings } = store.state;
  const index = puzzles.findIndex(({ id }) => id === puzzle.id);
  if (index >= 0) store.update({ puzzles: puzzles.with(index, puzzle) });
  else store.update({ puzzles: [...puzzles, puzzle], shown: puzzles.length, settings: { ...settings, seed: puzzle.settings.seed } });
}

async function discard() {
  await stopSearch();
  const { puzzles, shown, search } = store.state;
  if (search || puzzles.length < 2) return;
  const [rest, next] = [puzzles.toSpliced(shown, 1), Math.max(0, shown - 1)];
  store.update({ puzzles: rest, shown: next, settings: rest[next].settings });
}

/** @param {number} step */
async function browse(step) {
  await stopSearch();
  const shown = store.state.shown + step;
  const puzzle = store.state.puzzles[shown];
  if (puzzle && !store.state.search) store.update({ shown, settings: puzzle.settings });
}

/** @param {Record<string, string>} change */
function setSettings(change) {
  const settings = { ...store.state.settings, ...change };
  if (change.aim === "solve") settings.size ||= SIZE_FOR_POINTS;
  if (change.aim === "make" && settings.size === SIZE_FOR_POINTS) settings.size = "";
  store.update({ settings });
}

// An error is about the list and the settings as they were.
store.onChange(
  ({ entries, draft, settings }) => [entries, draft, settings],
  () => store.update({ searchError: null }),
);
// A search belongs to its document.
store.onChange(
  ({ opening }) => [opening],
  () => newest?.cancel(),
);
server.addEventListener("up", () => isTemporary(store.state.searchError) && store.update({ searchError: null }));

onEdit(form, setSettings);
onSubmit(form, start);
onPress(byId("search-shuffle", HTMLButtonElement), () => start({ seed: freshSeed() }));
onPress(byId("search-update", HTMLButtonElement), () => start({ keep: shownPuzzle(store.state) }));
onPress(byId("search-stop", HTMLButtonElement), stopSearch);
onPress(byId("search-back", HTMLButtonElement), () => browse(-1));
onPress(byId("search-forward", HTMLButtonElement), () => browse(1));
onPress(byId("search-discard", HTMLButtonElement), discard);
addEventListener("pagehide", () => store.state.search?.cancel());
