// Searches for a crossword. The puzzle on the screen stays until a search has found another.

import { attempt, freshSeed, isTemporary, limits, server } from "./api.js";
import { request, shownPuzzle, store, updateShownPuzzle } from "./crossword.js";
import { byId, onEdit, onPress, onSubmit } from "./dom.js";
import { currentReading } from "./list.js";
import { Search } from "./search.js";

/** @typedef {import("./crossword.js").Layout} Layout */
/** @typedef {import("./crossword.js").LastLine} LastLine */

/** How many puzzles there are to go back to. */
const MOST_PUZZLES = 20;
const SIZE_FOR_POINTS = "12";

const form = byId("search-form", HTMLFormElement);
let running = Promise.resolve();

/** Resolves when the search, if there is one, has ended with its best layout. */
export function stopSearch() {
  store.state.search?.stop();
  return running;
}

/** @param {{seed?: string, keep?: Layout}} wishes */
function start(wishes = {}) {
  if (!form.reportValidity()) return;
  const earlier = stopSearch();
  /** @type {Search<Layout, LastLine>} */
  const search = new Search();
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
 * @param {{seed?: string, keep?: Layout}} wishes
 */
async function run(search, { seed = store.state.settings.seed, keep }) {
  const { list, account, error } = await currentReading();
  if (error) throw new Error("First correct the list, which cannot be read.");
  if (!account) throw new Error("First give some words, or try the example.");
  /** @type {Record<string, string>} */
  const settings = { ...store.state.settings, seed };
  const { aim, size = "", time, words = "" } = settings;
  const seconds = Math.min(Number(time), limits.max_seconds);
  const query = { size: size.trim(), time: seconds, seed, words, keep: String(keep !== undefined) };
  await search.start(`/api/skeleton/${aim}`, ...request(list, { ...store.state.look, ...query }, keep));

  /** @type {import("./crossword.js").Sample[]} */
  let samples = [];
  const end = await search.follow((layout) => {
    const { elapsed_ms: ms, score: points, places, rows, cols } = layout;
    samples = [...samples, { ms, points, words: places.length, squares: rows * cols }];
    if (samples.length > 1) updateShownPuzzle({ layout, list, samples });
    else add({ layout, list, settings, isUpdate: keep !== undefined, fingerprint: account.fingerprints[aim], samples, end: null });
  });
  if (samples.length === 0) throw new Error(`No puzzle was found: ${end.why ?? "the search ended too soon"}`);
  updateShownPuzzle({ end });
}

/** @param {import("./crossword.js").Puzzle} puzzle */
function add(puzzle) {
  const puzzles = [...store.state.puzzles, puzzle].slice(-MOST_PUZZLES);
  store.update({ puzzles, shown: puzzles.length - 1, settings: { ...store.state.settings, seed: puzzle.settings.seed } });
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
  ({ list, settings }) => [list, settings],
  () => store.update({ searchError: null }),
);
server.addEventListener("up", () => isTemporary(store.state.searchError) && store.update({ searchError: null }));

onEdit(form, setSettings);
onSubmit(form, start);
onPress(byId("search-shuffle", HTMLButtonElement), () => start({ seed: freshSeed() }));
onPress(byId("search-update", HTMLButtonElement), () => start({ keep: shownPuzzle(store.state)?.layout }));
onPress(byId("search-stop", HTMLButtonElement), stopSearch);
onPress(byId("search-back", HTMLButtonElement), () => browse(-1));
onPress(byId("search-forward", HTMLButtonElement), () => browse(1));
addEventListener("pagehide", () => store.state.search?.cancel());
