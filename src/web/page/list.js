// The word list: typed, picked or dropped, and read by the server.

import { Refusal, attempt, isTemporary, postForJson, server, withinLimit } from "./api.js";
import { isBlank, request, store } from "./crossword.js";
import { byId, onEdit, onFile, onPress, onSubmit } from "./dom.js";
import { EXAMPLE } from "./example.js";
import { Refresher } from "./refresher.js";

/** @typedef {import("./crossword.js").List} List */
/** @typedef {import("./crossword.js").Reading} Reading */

const TYPING_PAUSE_MS = 250;
/** Options that are about the words, and so hold however those are laid out. */
const SPELLING = ["language", "drop-accents"];

const box = byId("list-text", HTMLTextAreaElement);
const form = byId("list-options", HTMLFormElement);

const reader = new Refresher((signal) =>
  read(store.state.list, signal, (reading) => store.update({ reading })),
);
let opening = new AbortController();
/** Whether the edit under way replaces all that is in the box. */
let isOverwriting = false;

/**
 * @param {List} list
 * @param {AbortSignal} signal
 * @param {(reading: Reading) => void} onRead Not called after the signal.
 */
function read(list, signal, onRead) {
  const query = { text: String(list.bytes !== null), "points-unused": String(store.state.settings.aim === "make") };
  return attempt(
    async () => {
      const account = isBlank(list) ? null : await postForJson("/api/skeleton/words", ...request(list, query), { signal });
      signal.throwIfAborted();
      onRead({ list, contents: account ?? {}, account, error: null });
    },
    (error) => {
      const contents = /** @type {import("./crossword.js").Contents} */ (error instanceof Refusal ? error.reply : {});
      if (!signal.aborted) onRead({ list, contents, account: null, error });
    },
  );
}

/** The reading of the list as it stands now. Rejects if the server cannot give it. */
export async function currentReading() {
  if (isTemporary(store.state.reading?.error ?? null)) reader.refresh();
  await reader.settle();
  const { reading } = store.state;
  if (!reading || isTemporary(reading.error)) throw reading?.error;
  return reading;
}

/** @param {Record<string, string>} change */
export function setOptions(change) {
  const { list } = store.state;
  store.update({ list: { ...list, options: { ...list.options, ...change } }, refusedFile: null });
}

/**
 * Puts the present list, with its puzzles, among the earlier work.
 * @param {List} list
 * @param {Reading | null} reading
 */
export function replaceList(list, reading = null) {
  const hasReplaced = !isBlank(store.state.list);
  if (hasReplaced) store.branch();
  store.update({ list, refusedFile: null, hasReplaced, ...(reading && { reading }) });
}

/**
 * Replaces the list with a file, if the server accepts it.
 * @param {List} list
 */
export function tryFile(list) {
  opening.abort();
  opening = new AbortController();
  return read(list, opening.signal, (reading) => {
    if (reading.error) store.update({ refusedFile: reading });
    else replaceList(list, reading);
  });
}

/** @param {File} file */
function open(file) {
  const { name, options } = store.state.list;
  // What was said about one file would misread another, but holds for a new version of it.
  const list = { text: "", name: file.name, bytes: null, options: file.name === name ? options : spellingOf(options) };
  return attempt(
    async () => tryFile({ ...list, bytes: await base64(withinLimit(file)) }),
    (error) => store.update({ refusedFile: { list, contents: {}, account: null, error } }),
  );
}

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @param {string} text */
function edit(text) {
  const { list, reading } = store.state;
  const oldText = list.bytes === null ? list.text : (reading?.contents.text ?? "");
  const isAnotherList = (isOverwriting || isBlank(list)) && firstLine(text) !== firstLine(oldText);
  const isConverted = list.bytes !== null && !reading?.contents.is_verbatim;
  const kept = isConverted ? { ...spellingOf(list.options), "dotted-i": list.options["dotted-i"] ?? "" } : list.options;
  const options = isAnotherList ? spellingOf(list.options) : { ...kept, encoding: "" };
  const edited = { text, name: isAnotherList || isConverted ? "" : list.name, bytes: null, options };
  if (isOverwriting || isConverted) replaceList(edited);
  else store.update({ list: edited, refusedFile: null, hasReplaced: false });
  isOverwriting = false;
}

/** @param {string} text */
function firstLine(text) {
  return text.split(/[\r\n]/, 1)[0];
}

/** @param {List["options"]} options */
function spellingOf(options) {
  return Object.fromEntries(Object.entries(options).filter(([name]) => SPELLING.includes(name)));
}

store.onChange(
  ({ list, settings }) => [list, settings.aim],
  () => reader.refresh(store.state.reading ? TYPING_PAUSE_MS : 0),
);
server.addEventListener("up", () => {
  const { reading, refusedFile } = store.state;
  if (isTemporary(reading?.error ?? null)) reader.refresh();
  if (isTemporary(refusedFile?.error ?? null)) store.update({ refusedFile: null });
});

box.addEventListener("beforeinput", ({ inputType }) => {
  // Undoing an overwrite selects all too.
  const isAllSelected = box.selectionStart === 0 && box.selectionEnd === box.value.length;
  isOverwriting = isAllSelected && !inputType.startsWith("history");
});
box.addEventListener("input", () => edit(box.value));
onEdit(form, setOptions);
onSubmit(form, () => reader.settle());
onPress(byId("list-guess", HTMLButtonElement), () => {
  const { list } = store.state;
  store.update({ list: { ...list, options: spellingOf(list.options) } });
});
onPress(byId("list-example", HTMLButtonElement), () => {
  if (store.state.list.text !== EXAMPLE) replaceList({ text: EXAMPLE, name: "", bytes: null, options: {} });
});
onFile(
  {
    area: byId("skeleton-view", HTMLElement),
    button: byId("list-open", HTMLButtonElement),
    picker: byId("list-file", HTMLInputElement),
  },
  open,
);
