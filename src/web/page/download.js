// The crossword on the screen, as a file.

import { post } from "./api.js";
import { byId, enable, html, onPress, onSubmit, reporting, values } from "./dom.js";

/**
 * A layout, with the list as it was when the search started.
 * @typedef {{list: import("./list.js").Source, layout: import("./board.js").Layout}} Puzzle
 */

/** Long enough for any browser to have saved the file. */
const KEEP_FILE_MS = 60_000;

const options = byId("download-options", HTMLFormElement);
const title = byId("download-title", HTMLInputElement);
const status = byId("download-status", HTMLElement);
const buttons = byId("download-formats", HTMLElement).querySelectorAll("button");

/** @type {Puzzle | null} */
let puzzle = null;

/** @param {Puzzle | null} newest */
export function offer(newest) {
  puzzle = newest;
  status.textContent = "";
  for (const button of buttons) enable(button, puzzle !== null);
}

/** @param {string} extension */
function download(extension) {
  return reporting(byId("download-error", HTMLElement), async () => {
    if (!puzzle) return;
    status.textContent = "";
    const query = { ...puzzle.list.query, ...values(options), to: extension };
    const body = new Blob([JSON.stringify(puzzle.layout), "\n", puzzle.list.bytes]);
    const response = await post("/api/skeleton/export", query, body);
    const name = `${title.value.trim() || title.placeholder}.${extension}`;
    save(await response.blob(), name);
    /** @type {string[]} */
    const notices = JSON.parse(decodeURIComponent(response.headers.get("Klique-Notices") ?? "[]"));
    status.textContent = [`Downloaded ${name}.`, ...notices.map((notice) => `Note: ${notice}.`)].join(" ");
  });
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

for (const button of buttons) onPress(button, () => download(button.value));
onSubmit(options, () => download("pdf"));
offer(null);
