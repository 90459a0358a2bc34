// Draws the word list as the server reads it, with a way to settle each of its doubts.

import { Refusal } from "./api.js";
import { ROLES, firstMenu } from "./columns.js";
import { store } from "./crossword.js";
import { byId, count, drawForm, fieldsOf, html, say, sentence, setValue, smallButton } from "./dom.js";
import { replaceList, setOptions, tryFile } from "./list.js";

/** @typedef {import("./crossword.js").Advice} Advice */
/** @typedef {import("./crossword.js").Note} Note */
/** @typedef {import("./crossword.js").Reading} Reading */

/** @type {Record<string, string>} */
const TRUTH_VALUES = { yes: "true", no: "false" };
const LANGUAGES = `af ar bg bn ca cs cy da de el en eo es et fa fi fr ga he hi hr hu hy id is it ja ka ko la lt lv
  my nb nl pl pt ro ru sk sl sr sv sw ta th tr uk ur vi zh`.split(/\s+/);

const box = byId("list-text", HTMLTextAreaElement);
const form = byId("list-options", HTMLFormElement);
const table = byId("list-table", HTMLElement);
const languageNames = new Intl.DisplayNames("en", { type: "language" });

/**
 * @param {import("./crossword.js").List} list
 * @param {Reading | null} reading
 */
function drawList(list, reading) {
  const fileText = reading?.list.bytes === list.bytes ? reading.contents.text : undefined;
  setValue(box, list.bytes === null ? list.text : (fileText ?? ""));
  // Typing into an empty box would drop the file.
  box.readOnly = list.bytes !== null && fileText === undefined;
  offerLanguages([list.options.language]);
  drawForm(form, list.options);
  for (const label of form.querySelectorAll(".of-file")) label.toggleAttribute("hidden", list.bytes === null);
}

/** @param {(string | undefined)[]} tags */
function offerLanguages(tags) {
  const menu = byId("list-language", HTMLSelectElement);
  const known = [...menu.options].map((option) => option.value);
  const options = tags.flatMap((tag) => (!tag || known.includes(tag) ? [] : new Option(languageNames.of(tag), tag)));
  menu.append(...options.sort((one, other) => one.text.localeCompare(other.text)));
}

/** @param {Reading | null} reading */
function drawReading(reading) {
  const { entries = [], notes = [] } = reading?.account ?? {};
  say("list-reading", reading?.account ? describe(reading.account, reading.list.name) : "");
  byId("list-warnings", HTMLElement).replaceChildren(...notes.map((note) => html("li", {}, ...explain(note, follow))));
  byId("list-entries", HTMLElement).replaceChildren(...entries.map(row));
  table.hidden = entries.length === 0;
  table.classList.toggle("without-points", entries.every((entry) => entry.points === 1));
}

/**
 * @param {import("./crossword.js").Account} account
 * @param {string} name
 */
function describe({ count: words, entries, reading }, name) {
  const part = entries.length < words ? ` The first ${entries.length} are shown.` : "";
  return `${count(words, "word")}${name && ` in ${name}`}, read as ${reading}.${part}`;
}

/** @param {import("./crossword.js").Entry} entry */
function row({ word, enumeration, clue, points }) {
  const cells = [enumeration ? `${word} ${enumeration}` : word, clue ?? "", String(points)];
  return html("tr", {}, ...cells.map((cell) => html("td", { dir: "auto" }, cell)));
}

/**
 * @param {Reading | null} reading
 * @param {Reading | null} refusedFile
 */
function drawError(reading, refusedFile) {
  const error = reading?.error ? explain(noteOf(reading.error), follow) : [];
  byId("list-error", HTMLElement).replaceChildren(...(refusedFile?.error ? explainRefusal(refusedFile, refusedFile.error) : error));
}

/**
 * @param {Reading} file
 * @param {Error} error
 */
function explainRefusal(file, error) {
  const [{ list, contents }, { message, advice = [] }] = [file, noteOf(error)];
  const parts = explain({ message: `“${list.name}” was not opened: ${message}`, advice }, (taken) => {
    if (taken.value !== null) return tryFile({ ...list, options: { ...list.options, ...optionOf(taken) } });
    replaceList(list, file);
    return follow(taken);
  });
  const canBeMended = contents.is_verbatim || contents.columns?.length || advice.length;
  return canBeMended ? [...parts, html("p", {}, smallButton("Open it anyway, to correct it", () => replaceList(list, file)))] : parts;
}

/**
 * @param {Error} error
 * @returns {Note}
 */
function noteOf(error) {
  return { message: error.message, ...(error instanceof Refusal && error.reply) };
}

/**
 * The message, and a button for each piece of advice.
 * @param {Note} note
 * @param {(advice: Advice) => unknown} onTaken
 */
function explain({ message, advice = [] }, onTaken) {
  const offer = (/** @type {Advice} */ each) => {
    const condition = sentence(each.condition).replace(/\.$/, ": ");
    return html("p", {}, condition, smallButton(nameOf(each), () => onTaken(each)));
  };
  return [html("p", {}, sentence(message)), ...advice.map(offer)];
}

/** @param {Advice} advice */
function follow(advice) {
  if (advice.value !== null) return setOptions(optionOf(advice));
  const field = fieldOf(advice);
  field?.closest("details")?.setAttribute("open", "");
  return (field ?? firstMenu())?.focus();
}

/** @param {Advice} advice */
function fieldOf({ setting }) {
  return fieldsOf(form).find((field) => field.name === setting);
}

/** @param {Advice} advice */
function optionOf({ setting, value }) {
  return { [setting]: TRUTH_VALUES[value ?? ""] ?? value };
}

/**
 * The advice in the words of the page's own fields.
 * @param {Advice} advice
 */
function nameOf(advice) {
  const { setting, value } = advice;
  const label = fieldOf(advice)?.labels?.[0].textContent?.trim().split("\n")[0] ?? "Columns";
  if (value === null) return `${label}…`;
  if (setting === "columns") return `${label}: ${value.split(",").map((role) => ROLES[role]).join(", ")}`;
  return `${label}: ${setting === "language" ? languageNames.of(value) : value}`;
}

offerLanguages(LANGUAGES);
store.watch(({ list, reading }) => [list, reading], drawList);
store.watch(({ reading }) => [reading], drawReading);
store.watch(({ reading, refusedFile }) => [reading, refusedFile], drawError);
