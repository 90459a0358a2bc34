// Gives the puzzle on the screen the list's latest clues, and learns how the downloads will have it.

import { attempt, isTemporary, postForJson, server } from "./api.js";
import { request, shownPuzzle, store, updateShownPuzzle } from "./crossword.js";
import { Refresher } from "./refresher.js";

const previewer = new Refresher((signal) =>
  attempt(
    () => preview(signal),
    (previewError) => signal.aborted || store.update({ previewError }),
  ),
);

/** @param {AbortSignal} signal */
async function preview(signal) {
  const [puzzle, { reading, look, search }] = [shownPuzzle(store.state), store.state];
  if (!puzzle || !reading || search) return;
  for (const list of new Set([reading.account ? reading.list : puzzle.list, puzzle.list])) {
    const reply = await postForJson("/api/skeleton/preview", ...request(list, look, puzzle.layout), { signal });
    signal.throwIfAborted();
    // The list no longer has all the layout's words.
    if (reply === null) continue;
    if (list !== puzzle.list) updateShownPuzzle({ list });
    store.update({ preview: { ...reply, layout: puzzle.layout }, previewError: null });
    return;
  }
}

/** Resolves when the puzzle has the clues of the latest reading. */
export async function settlePreview() {
  if (store.state.previewError) previewer.refresh();
  await previewer.settle();
  if (store.state.previewError) throw store.state.previewError;
}

store.onChange(
  (state) => [shownPuzzle(state)?.layout, state.reading, state.search, state.look.reveal, state.look["hint-letters"]],
  () => previewer.refresh(),
);
server.addEventListener("up", () => isTemporary(store.state.previewError) && previewer.refresh());
