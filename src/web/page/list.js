// The word list: typed, picked or dropped, and shown as the server reads it.

import { post, withinLimit } from "./api.js";
import { byId, count, enable, html, onFile, onPress, onSubmit, reporting, values } from "./dom.js";

/**
 * A list's bytes, and the parameters that say how to read them.
 * @typedef {{bytes: Blob, query: Record<string, string>}} Source
 */
/** @typedef {{word: string, points: number, clue: string | null, enumeration?: string}} Entry */
/**
 * @typedef {object} Account
 * @property {string} reading
 * @property {string | null} title
 * @property {number} count
 * @property {Entry[]} entries The first of them.
 * @property {number} warning_count
 * @property {string[]} warnings The first of them.
 */

const TYPING_PAUSE_MS = 250;
const EXAMPLE = `Word,Clue
river,Water on its way to the sea
glacier,A very slow river of ice
desert,A place with almost no rain
island,Land with water all around
volcano,A mountain that can erupt
equator,The line round the Earth's middle
canyon,A deep valley with steep sides
delta,Where a river splits at its mouth
ocean,The Pacific is the largest
rain forest,The Amazon is one
compass,Its needle points north
atlas,A book of maps
oasis,A green spot in the sand
tundra,A cold plain without trees
coral reef,A home for clownfish
summit,The top of a mountain
lagoon,Shallow water behind a sandbar
plateau,High and flat land
`;

const text = byId("list-text", HTMLTextAreaElement);
const options = byId("list-options", HTMLFormElement);
const alert = byId("list-error", HTMLElement);
const table = byId("list-table", HTMLElement);
const example = byId("list-example", HTMLButtonElement);
const invitation = text.placeholder;

/**
 * A copy, since a browser refuses to read a file again once it has changed.
 * @type {{bytes: Blob, name: string} | null}
 */
let file = null;
let reading = new AbortController();
let pause = 0;

/** @returns {Source | null} */
export function currentList() {
  if (file) return { bytes: file.bytes, query: { ...values(options), name: file.name } };
  return text.value.trim() ? { bytes: new Blob([text.value]), query: values(options) } : null;
}

/** @param {typeof file} chosen With none, the list is what is typed. */
function choose(chosen) {
  // What was said about one file would misread the next.
  if (file || chosen) options.reset();
  file = chosen;
  text.placeholder = file ? `Using ${file.name}.\nType here to use other words.` : invitation;
}

/** @param {File} picked */
async function open(picked) {
  choose({ bytes: new Blob([await withinLimit(picked).arrayBuffer()]), name: picked.name });
  text.value = "";
  await read();
}

function read() {
  clearTimeout(pause);
  // It would replace what has been typed.
  enable(example, text.value.trim() === "");
  reading.abort();
  reading = new AbortController();
  const { signal } = reading;
  return reporting(alert, async () => {
    const list = currentList();
    try {
      const response = list && (await post("/api/skeleton/words", list.query, list.bytes, signal));
      show(response && (await response.json()));
    } catch (error) {
      if (!signal.aborted) show(null);
      // The message names a flag, which is a field of these settings.
      if (/ --[a-z]/.test(String(error))) byId("list-settings", HTMLDetailsElement).open = true;
      throw error;
    }
  });
}

function readSoon() {
  clearTimeout(pause);
  pause = setTimeout(read, TYPING_PAUSE_MS);
}

/** @param {Account | null} account */
function show(account) {
  const { entries = [], warnings = [], warning_count = 0 } = account ?? {};
  const unshown = warning_count - warnings.length;
  const notes = unshown > 0 ? [...warnings, `and ${unshown} more`] : warnings;
  byId("list-reading", HTMLElement).textContent = account && describe(account);
  byId("list-warnings", HTMLElement).replaceChildren(...notes.map((note) => html("li", {}, note)));
  byId("list-entries", HTMLElement).replaceChildren(...entries.map(row));
  table.hidden = !account;
  table.classList.toggle("without-points", entries.every((entry) => entry.points === 1));
  byId("download-title", HTMLInputElement).placeholder = account?.title ?? "Crossword";
}

/** @param {Account} account */
function describe({ count: words, entries, reading }) {
  const part = entries.length < words ? ` The first ${entries.length} are shown.` : "";
  return `${count(words, "word")}${file ? ` in ${file.name}` : ""}, read as ${reading}.${part}`;
}

/** @param {Entry} entry */
function row({ word, enumeration, clue, points }) {
  const cells = [enumeration ? `${word} ${enumeration}` : word, clue ?? "", String(points)];
  return html("tr", {}, ...cells.map((cell) => html("td", { dir: "auto" }, cell)));
}

text.addEventListener("input", () => {
  choose(null);
  readSoon();
});
options.addEventListener("input", readSoon);
onSubmit(options, read);
onPress(example, () => {
  choose(null);
  options.reset();
  text.value = EXAMPLE;
  read();
});
onFile(
  {
    area: byId("skeleton-view", HTMLElement),
    button: byId("list-open", HTMLButtonElement),
    picker: byId("list-file", HTMLInputElement),
  },
  (picked) => reporting(alert, () => open(picked)),
);
// A browser may have kept the text across a reload.
read();
