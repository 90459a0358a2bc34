// Learns what the server makes of the entries, and how the downloads will have the puzzle on the screen.

import { attempt, isTemporary, postForJson, server } from "./api.js";
import { request, shownPuzzle, store } from "./crossword.js";
import { settleIntake } from "./intake.js";
import { Refresher } from "./refresher.js";

const TYPING_PAUSE_MS = 200;

const previewer = new Refresher((signal) =>
  attempt(
    () => preview(signal),
    (previewError) => signal.aborted || store.update({ previewError }),
  ),
);

/** @param {AbortSignal} signal */
async function preview(signal) {
  const [{ entries }, puzzle] = [store.state, settledPuzzle(store.state)];
  const reply = await postForJson("/api/skeleton/preview", ...request(store.state, puzzle), { signal });
  signal.throwIfAborted();
  const { puzzle: drawn, ...check } = reply;
  store.update({ check: { ...check, entries }, preview: drawn && { ...drawn, layout: puzzle?.layout }, previewError: null });
}

/**
 * A running search changes the layout too often.
 * @param {import("./crossword.js").State} state
 */
function settledPuzzle(state) {
  return state.search ? null : shownPuzzle(state);
}

/** Resolves when the check and the preview are of all that has been typed. */
export async function settle() {
  await settleIntake();
  if (store.state.previewError) previewer.refresh();
  await previewer.settle();
  if (store.state.previewError) throw store.state.previewError;
}

store.onChange(
  ({ entries, look }) => [entries, look.reveal],
  () => previewer.refresh(TYPING_PAUSE_MS),
);
store.onChange(
  (state) => [state.opening, state.intake, state.spelling, settledPuzzle(state)?.layout, state.look["hint-letters"], state.look.blanking],
  () => previewer.refresh(),
);
server.addEventListener("up", () => isTemporary(store.state.previewError) && previewer.refresh());
