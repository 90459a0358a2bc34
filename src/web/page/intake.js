// Text and files on their way in. The server guesses at each once, and from then on it is entries.

import { Refusal, attempt, isTemporary, postForJson, server, withinLimit } from "./api.js";
import { isBlank, retire, startDocument, store } from "./crossword.js";
import { fieldsFrom, workOf } from "./opened.js";

/** @typedef {import("./crossword.js").Fields} Fields */
/** @typedef {import("./crossword.js").Row} Row */
/** @typedef {import("./crossword.js").Source} Source */
/** @typedef {{condition: string, setting: string, value: string | null}} Advice */
/** @typedef {{message: string, advice?: Advice[]}} Note */
/** @typedef {{heading: string | null, samples: string[], role: string}} Column */
/**
 * @typedef {object} Account
 * @property {string | null} reading How it was guessed at, if it was.
 * @property {Row[]} entries
 * @property {string | null} title
 * @property {object} spelling
 * @property {Note[]} notes
 * @property {Column[]} columns
 * @property {import("./opened.js").Saved | null} saved The rest, if it is a saved puzzle.
 */
/**
 * @typedef {object} Intake
 * @property {Source} source
 * @property {Account | null} account
 * @property {Error | null} error
 * @property {{columns?: Column[], text?: string}} contents What is known of it even if it is refused.
 * @property {Taken | null} taken What its last accepted reading did to the document.
 */
/** @typedef {{before: Row[], after: Row[], title: string, look: Fields, dottedI: string}} Taken */

/** What is said of a table's layout would misread any other table. */
const LAYOUT = ["columns", "header", "skip", "separator"];

let queue = Promise.resolve();
/** Only the latest correction counts. */
let correction = new AbortController();

/**
 * Runs `work` after all earlier work, unless another document is opened first.
 * @param {() => Promise<unknown>} work
 */
function inTurn(work) {
  const { opening } = store.state;
  return (queue = queue.then(async () => void (store.state.opening === opening && (await work()))));
}

/** @param {string} text */
export function addText(text) {
  if (text.trim()) store.update({ unread: [...store.state.unread, { text, name: "", bytes: null, options: {} }] });
  return readUnread();
}

export function addDraft() {
  const { draft } = store.state;
  store.update({ draft: "" });
  return addText(draft);
}

/** Resolves when all that was typed or pasted is among the entries, and else rejects. */
export async function settleIntake() {
  await addDraft();
  const { draft, unread, intake } = store.state;
  if (unread.length > 0 && isTemporary(intake?.error ?? null)) throw intake?.error;
  if (draft && intake?.error) throw new Error("First correct or clear the text under “Your words”, which cannot be read.");
}

/** @param {File} file */
export function openFile(file) {
  const source = { text: "", name: file.name, bytes: "", options: {} };
  const open = () =>
    attempt(
      async () => read({ ...source, bytes: await base64(withinLimit(file)) }, null),
      (error) => store.update({ intake: { source, account: null, error, contents: {}, taken: null } }),
    );
  // Unlike text, a file does not belong to the document that was open when it was picked.
  queue = queue.then(open);
}

/**
 * Whether it can still be read in another way. Once the entries are edited, that would undo the edits.
 * @param {Pick<import("./crossword.js").State, "intake" | "entries">} state
 */
export function isCorrectable({ intake, entries }) {
  if (!intake || intake.account?.reading === null) return false;
  return !intake.taken || intake.taken.after === entries;
}

/** @param {Fields} change To the reading parameters. */
export function correct(change) {
  const { intake } = store.state;
  if (!intake || !isCorrectable(store.state)) return;
  const isOtherSheet = "sheet" in change;
  const kept = Object.entries(intake.source.options).filter(([name]) => !(isOtherSheet && LAYOUT.includes(name)));
  const source = { ...intake.source, options: { ...Object.fromEntries(kept), ...change } };
  store.update({ intake: { ...intake, source } });
  correction.abort();
  const { signal } = (correction = new AbortController());
  inTurn(async () => {
    const { intake: latest, puzzles, look } = store.state;
    if (latest?.source !== source || !isCorrectable(store.state)) return;
    // Another sheet is another list, which must not inherit the work done on this one.
    await read(source, isOtherSheet && (puzzles.length > 0 || look !== latest.taken?.look) ? null : latest.taken, signal);
  });
}

/** @param {Fields} change */
export function respell(change) {
  store.update({ spelling: { ...store.state.spelling, ...change } });
  correct(change);
}

/** Takes what was just added back out of the list, and starts a document with it. */
export function splitOff() {
  const { intake } = store.state;
  if (!intake?.taken || !isCorrectable(store.state)) return;
  store.update({ entries: intake.taken.before, retired: retire(intake.taken.after.slice(intake.taken.before.length)) });
  startDocument({ unread: [intake.source] });
  readUnread();
}

/** Starts a document with the text of a refused file in its box. */
export function openAsText() {
  const { intake } = store.state;
  if (!intake) return;
  const { source, contents } = intake;
  const text = contents.text ?? "";
  startDocument({ name: source.name, draft: text });
  store.update({ intake: { ...intake, source: { ...source, text, bytes: null }, taken: null } });
}

export function readUnread() {
  return inTurn(async () => {
    for (const source of store.state.unread) {
      if (store.state.unread.includes(source) && isTemporary(await read(source, null))) break;
    }
  });
}

/**
 * Resolves to the error, if there is one.
 * @param {Source} source
 * @param {Taken | null} taken What to undo first, if this is a correction.
 * @param {AbortSignal} [signal]
 */
async function read(source, taken, signal) {
  const { opening, entries, spelling, settings, unread } = store.state;
  const isQueued = unread.some((other) => isSame(other, source));
  const isNewList = source.bytes !== null && !taken && !isQueued;
  const isOwnSpelling = !source.isRetired && (!isNewList || isBlank(store.state));
  const query = {
    ...(isOwnSpelling && spelling),
    ...(taken && { "dotted-i": taken.dottedI }),
    name: source.name,
    "points-unused": String(settings.aim === "make"),
    "has-clues": String(entries.some((row) => row.clue)),
    ...source.options,
  };
  const body = source.bytes === null ? source.text : Uint8Array.from(atob(source.bytes), (byte) => byte.charCodeAt(0));
  // Meanwhile the user may have opened another document or edited this one, or another tab read it.
  const isWanted = () =>
    isNewList ||
    (store.state.opening === opening &&
      (!taken || taken.after === store.state.entries) &&
      (!isQueued || store.state.unread.some((other) => isSame(other, source))));
  let failure = /** @type {Error | null} */ (null);
  await attempt(
    async () => {
      /** @type {Account} */
      const account = await postForJson("/api/skeleton/words", query, new Blob([body]), { signal });
      signal?.throwIfAborted();
      if (isWanted()) accept(source, account, taken, isNewList);
    },
    (error) => isWanted() && refuse(source, (failure = error), taken),
  );
  return failure;
}

/**
 * @param {Source} source
 * @param {Account} account
 * @param {Taken | null} taken
 * @param {boolean} isNewList
 */
function accept(source, account, taken, isNewList) {
  if (isNewList && !account.saved) startDocument({ name: source.name });
  const { draft, unread, retired, puzzles } = store.state;
  store.update({ unread: unread.filter((other) => !isSame(other, source)), draft: draft === source.text ? "" : draft });
  if (source.isRetired) {
    const placed = new Set(puzzles.flatMap(({ layout }) => layout.places.map(({ word }) => word)));
    store.update({ retired: [...retired, ...account.entries.filter(({ word = "" }) => placed.has(word))] });
    return;
  }
  const entries = account.entries.map((row) => ({ ...row, word: undefined }));
  if (account.saved) startDocument({ name: source.name, entries, ...workOf(account.saved, account.spelling) });
  store.update({ intake: { source, account, error: null, contents: account, taken: account.saved ? null : take(entries, account, taken) } });
}

/**
 * Adds the rows that the list does not have yet. A first list also gives its title and its spelling.
 * @param {Row[]} rows
 * @param {Account} account
 * @param {Taken | null} earlier
 * @returns {Taken}
 */
function take(rows, account, earlier) {
  const { entries, look, spelling } = store.state;
  const before = earlier?.before ?? entries;
  const identity = (/** @type {Row} */ { answer, clue = "" }) => `${answer}\n${clue}`;
  const known = new Set(before.map(identity));
  const after = [...before, ...rows.filter((row) => !known.has(identity(row)))];
  const title = before.length === 0 ? (account.title ?? "") : "";
  const isUntitled = (look.title ?? "") === (earlier?.title ?? "");
  store.update({
    entries: after,
    retired: retire(entries.slice(before.length)),
    look: isUntitled ? { ...look, title } : look,
    spelling: before.length === 0 ? fieldsFrom(account.spelling) : spelling,
  });
  const isLookUntouched = !earlier || earlier.look === look;
  return { before, after, title, look: isLookUntouched ? store.state.look : earlier.look, dottedI: earlier?.dottedI ?? spelling["dotted-i"] ?? "" };
}

/**
 * Text that cannot be read goes back into the box. What the server failed to read waits for it.
 * @param {Source} source
 * @param {Error} error
 * @param {Taken | null} taken
 */
function refuse(source, error, taken) {
  const { draft, unread } = store.state;
  const contents = /** @type {Intake["contents"]} */ (error instanceof Refusal ? error.reply : {});
  const text = source.bytes === null ? source.text : contents.text;
  const rest = unread.filter((other) => !isSame(other, source));
  if (rest.length < unread.length && text && !isTemporary(error)) {
    store.update({ unread: rest, draft: draft ? `${text}\n${draft}` : text });
    source = { ...source, text, bytes: null };
  }
  store.update({ intake: { source, account: null, error, contents, taken } });
}

/**
 * @param {Source} one
 * @param {Source} other
 */
function isSame(one, other) {
  return one.text === other.text && one.bytes === other.bytes && one.isRetired === other.isRetired;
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

store.onChange(({ opening }) => [opening], readUnread);
server.addEventListener("up", () => {
  if (!isTemporary(store.state.intake?.error ?? null)) return;
  store.update({ intake: null });
  readUnread();
});
