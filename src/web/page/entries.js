// The list as a table, whose entries can be edited and removed.

import { retire, store } from "./crossword.js";
import { byId, count, enable, html, onPress, say, sentence, setValue, smallButton } from "./dom.js";
import { addText } from "./intake.js";

/** @typedef {import("./crossword.js").Row} Row */
/** @typedef {import("./crossword.js").State} State */

/** More fields than this make typing slow. */
const PAGE_ROWS = 100;
const FAULTS_NAMED = 5;
const MOST_POINTS = 2 ** 32 - 1;

const table = byId("list-table", HTMLElement);
const body = byId("list-entries", HTMLTableSectionElement);
const finder = byId("list-find", HTMLInputElement);

let page = 0;
/**
 * The places of the entries that the table shows. They stay while one is typed in, even if it is no
 * longer what was looked for.
 * @type {number[]}
 */
let shown = [];
/** What typing has made of an answer so far. No puzzle has that. @type {Row | null} */
let halfTyped = null;

function choosePage() {
  const [{ entries }, sought] = [store.state, finder.value.trim().toLowerCase()];
  const isFound = (/** @type {Row} */ { answer, clue }) => `${answer}\n${clue ?? ""}`.toLowerCase().includes(sought);
  const found = entries.flatMap((row, index) => (isFound(row) ? index : []));
  const lastPage = Math.max(0, Math.ceil(found.length / PAGE_ROWS) - 1);
  page = Math.min(page, lastPage);
  shown = found.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
  byId("list-pages", HTMLElement).hidden = entries.length <= PAGE_ROWS && !sought;
  enable(byId("list-previous", HTMLButtonElement), page > 0);
  enable(byId("list-next", HTMLButtonElement), page < lastPage);
  say("list-page", found.length ? `${page * PAGE_ROWS + 1} to ${page * PAGE_ROWS + shown.length} of ${found.length}` : "None");
}

/** @param {number} number From 0. */
function turnTo(number) {
  page = number;
  choosePage();
  draw();
  table.scrollTop = 0;
}

/** Rows are used again, so that the field with the cursor stays as it is. */
function draw() {
  const { entries, check, settings } = store.state;
  while (body.rows.length > shown.length) body.deleteRow(-1);
  while (body.rows.length < shown.length) body.append(newRow());
  shown.forEach((index, place) => {
    const isChecked = check?.entries.length === entries.length;
    drawRow(body.rows[place], entries[index], index + 1, isChecked ? check.verdicts[index] : undefined);
  });
  table.hidden = entries.length === 0;
  const hasPoints = settings.aim === "solve" || entries.some(({ points }) => points !== undefined);
  table.classList.toggle("without-points", !hasPoints && document.activeElement?.getAttribute("name") !== "points");
  say("list-count", entries.length ? count(entries.length, "word") : "");
}

function newRow() {
  const field = (/** @type {string} */ name) => html("input", { name, dir: "auto", autocomplete: "off" });
  const points = html("input", { name: "points", inputmode: "numeric", placeholder: "1", autocomplete: "off" });
  const remove = smallButton("×", () => removeAt(row.sectionRowIndex));
  const cells = [[field("answer"), html("small", { dir: "auto" })], [field("clue")], [points], [remove]];
  const row = html("tr", {}, html("th", { scope: "row" }), ...cells.map((parts) => html("td", {}, ...parts)));
  return row;
}

/**
 * @param {HTMLTableRowElement} row
 * @param {Row} entry
 * @param {number} number
 * @param {import("./crossword.js").Check["verdicts"][number] | undefined} verdict
 */
function drawRow(row, entry, number, verdict) {
  const [answer, clue, points] = row.querySelectorAll("input");
  const fault = verdict && "fault" in verdict;
  const word = verdict && "word" in verdict ? verdict.word : "";
  row.cells[0].textContent = String(number);
  row.classList.toggle("unused", fault === true);
  setValue(answer, entry.answer);
  setValue(clue, entry.clue ?? "");
  if (pointsOf(points.value) !== entry.points) points.value = String(entry.points ?? "");
  answer.ariaLabel = `Answer ${number}`;
  clue.ariaLabel = `Clue ${number}`;
  points.ariaLabel = `Points ${number}`;
  clue.title = clue.value;
  row.querySelector("button")?.setAttribute("aria-label", `Remove entry ${number}`);
  const isPlain = word === entry.answer.toUpperCase().replace(/[\s'’-]/g, "");
  row.querySelector("small")?.replaceChildren(fault ? "Not used" : isPlain ? "" : word);
}

/** @param {State["check"]} check */
function drawFaults(check) {
  const faults = (check?.verdicts ?? []).flatMap((verdict, index) => ("fault" in verdict ? { index, ...verdict } : []));
  const items = faults.slice(0, FAULTS_NAMED).map(({ index, fault }) => sentence(`Entry ${index + 1} is not used: ${fault}`));
  if (faults.length > FAULTS_NAMED) items.push(`${faults.length - FAULTS_NAMED} more are not used.`);
  byId("list-faults", HTMLElement).replaceChildren(...items.map((item) => html("li", {}, item)));
}

/**
 * What is no whole number counts as 0, which the server names as a fault of that entry.
 * @param {string} text
 */
function pointsOf(text) {
  if (text.trim() === "") return undefined;
  return /^\s*\d+\s*$/.test(text) && Number(text) <= MOST_POINTS ? Number(text) : 0;
}

/** @param {HTMLInputElement} field */
function edit(field) {
  const { entries, retired } = store.state;
  const index = shown[field.closest("tr")?.sectionRowIndex ?? 0];
  const [old, { name, value }] = [entries[index], field];
  if (name !== "answer") {
    store.update({ entries: entries.with(index, { ...old, [name]: name === "points" ? pointsOf(value) : value }) });
    return;
  }
  const row = { ...old, answer: value, cells: undefined };
  store.update({ entries: entries.with(index, row), retired: old === halfTyped ? retired : retire([old]) });
  halfTyped = row;
}

/** @param {number} place In the table. */
function removeAt(place) {
  const [{ entries }, index] = [store.state, shown[place]];
  const row = entries[index];
  store.update({ entries: entries.toSpliced(index, 1), retired: retire([row]), removed: { row, index } });
  const next = body.rows[Math.min(place, body.rows.length - 1)];
  (next?.querySelector("button") ?? byId("list-text", HTMLElement)).focus();
}

/** @param {number} index */
function reveal(index) {
  finder.value = "";
  turnTo(Math.floor(index / PAGE_ROWS));
  const row = body.rows[index % PAGE_ROWS];
  table.scrollTop = row.offsetTop - table.clientHeight / 2;
  return row;
}

body.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && edit(target));
body.addEventListener("focusout", () => (halfTyped = null));
body.addEventListener("keydown", (event) => {
  const { target, key, isComposing } = event;
  // Tab would take a long way out.
  if (key === "Escape" && !isComposing) byId("list-text", HTMLElement).focus();
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
  if (!(target instanceof HTMLInputElement) || !step || isComposing) return;
  event.preventDefault();
  const next = body.rows[(target.closest("tr")?.sectionRowIndex ?? 0) + step]?.querySelector(`[name=${target.name}]`);
  if (next instanceof HTMLElement) next.focus();
  else if (step > 0) byId("list-text", HTMLElement).focus();
});
// Rows that are pasted into a field are more entries, and replace none.
body.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text") ?? "";
  const isClue = event.target instanceof HTMLInputElement && event.target.name === "clue";
  if (!(isClue ? /\t/ : /[\t\n]/).test(text.trim())) return;
  event.preventDefault();
  addText(text);
});
finder.addEventListener("input", () => turnTo(0));
onPress(byId("list-previous", HTMLButtonElement), () => turnTo(page - 1));
onPress(byId("list-next", HTMLButtonElement), () => turnTo(page + 1));
onPress(byId("list-restore", HTMLButtonElement), () => {
  const { entries, removed } = store.state;
  if (!removed) return;
  store.update({ entries: entries.toSpliced(removed.index, 0, removed.row), removed: null });
  reveal(Math.min(removed.index, entries.length)).querySelector("input")?.focus();
});

store.onChange(
  ({ opening }) => [opening],
  () => {
    finder.value = "";
    turnTo(0);
  },
);
store.onChange(({ entries }) => [entries.length], choosePage);
store.onChange(({ entries, check, settings }) => [entries, check, settings.aim], draw);
store.watch(({ check }) => [check], drawFaults);
store.watch(
  ({ intake }) => [intake?.taken],
  (taken) => taken && taken.after.length > taken.before.length && reveal(taken.before.length),
);
store.watch(
  ({ removed }) => [removed],
  (removed) => {
    byId("list-removed", HTMLElement).hidden = !removed;
    say("list-removed-answer", removed?.row.answer ?? "");
  },
);
