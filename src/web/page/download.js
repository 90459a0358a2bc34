// The crossword on the screen as a file, and the whole document as one to open again.

import { Refusal, attempt, isTemporary, post, received, server } from "./api.js";
import { isBlank, isOutOfDate, request, shownPuzzle, store } from "./crossword.js";
import { byId, drawForm, enable, html, onEdit, onPress, onSubmit, say, sentence } from "./dom.js";
import { inOwnWords } from "./fields.js";
import { stopSearch } from "./make.js";
import { settle } from "./preview.js";

/** Long enough for any browser to have saved the file. */
const KEEP_FILE_MS = 60_000;
/**
 * What can be done here about the setting that a refusal names.
 * @type {Record<string, string>}
 */
const REMEDIES = {
  font: "Download HTML, which uses the browser's fonts, or install such a font where the server runs.",
  "drop-accents": "“Drop accents” is under the list.",
};

const form = byId("download-options", HTMLFormElement);
const buttons = byId("download-formats", HTMLElement).querySelectorAll("button");
const saveButton = byId("list-save", HTMLButtonElement);

/** @param {string} extension */
async function download(extension) {
  // Otherwise the screen would go on to another layout than the file's.
  await stopSearch();
  await settle();
  const [puzzle, { look, settings }] = [shownPuzzle(store.state), store.state];
  const name = `${look.title?.trim() || untitled(store.state)}.${extension}`;
  const warning = isOutOfDate(store.state) ? ["Note: this is the puzzle on the screen, which is out of date."] : [];
  store.update({ downloadStatus: `Preparing ${name}…`, downloadError: null });
  const [query, body] = request(store.state, puzzle, puzzle?.settings ?? settings);
  const response = await post("/api/skeleton/export", { ...query, to: extension }, body);
  save(await received(response.blob()), name);
  /** @type {string[]} */
  const notices = JSON.parse(decodeURIComponent(response.headers.get("Klique-Notices") ?? "[]"));
  const notes = notices.map((notice) => sentence(`Note: ${notice}`));
  store.update({ downloadStatus: [`Downloaded ${name}.`, ...warning, ...notes].join(" ") });
}

/** @param {string} extension */
function tryDownload(extension) {
  return attempt(
    () => download(extension),
    (downloadError) => store.update({ downloadStatus: "", downloadError }),
  );
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function save(file, name) {
  const address = URL.createObjectURL(file);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEEP_FILE_MS);
}

/** @param {import("./crossword.js").State} state */
function untitled({ preview }) {
  return preview?.title ?? "Crossword";
}

/** @param {Error | null} error */
function explain(error) {
  const setting = error instanceof Refusal && "setting" in error.reply ? String(error.reply.setting) : "";
  return `${sentence(inOwnWords(error))} ${REMEDIES[setting] ?? ""}`.trim();
}

// What was said of a download is about the puzzle and the choices as they were.
store.onChange(
  (state) => [state.entries, state.look, shownPuzzle(state)?.layout],
  () => store.update({ downloadStatus: "", downloadError: null }),
);
server.addEventListener("up", () => isTemporary(store.state.downloadError) && store.update({ downloadError: null }));
store.watch(
  (state) => [state],
  (state) => {
    drawForm(form, state.look);
    byId("download-title", HTMLInputElement).placeholder = untitled(state);
    for (const button of buttons) enable(button, shownPuzzle(state) !== null);
    enable(saveButton, !isBlank(state));
    say("download-status", state.downloadStatus);
    say("download-error", explain(state.downloadError));
  },
);

onEdit(form, (change) => store.update({ look: { ...store.state.look, ...change } }));
for (const button of buttons) onPress(button, () => tryDownload(button.value));
onPress(saveButton, async () => {
  await tryDownload("ipuz");
  if (store.state.downloadError) byId("download-error", HTMLElement).scrollIntoView({ block: "nearest" });
});
onSubmit(form, () => shownPuzzle(store.state) && tryDownload("pdf"));
