// The box that takes text, and how the last text or file was read, with a way to settle each doubt.

import { Refusal, isTemporary } from "./api.js";
import { ROLES, firstMenu } from "./columns.js";
import { startDocument, store } from "./crossword.js";
import { byId, count, drawForm, fieldsOf, html, onEdit, onFile, onPress, onSubmit, say, sentence, setValue, smallButton } from "./dom.js";
import { EXAMPLE } from "./example.js";
import { inOwnWords } from "./fields.js";
import { addDraft, addText, correct, isCorrectable, openAsText, openFile, readUnread, respell, splitOff } from "./intake.js";

/** @typedef {import("./intake.js").Advice} Advice */
/** @typedef {import("./intake.js").Intake} Intake */
/** @typedef {import("./intake.js").Note} Note */

/** @type {Record<string, string>} */
const TRUTH_VALUES = { yes: "true", no: "false" };
const LANGUAGES = `af ar bg bn ca cs cy da de el en eo es et fa fi fr ga he hi hr hu hy id is it ja ka ko la lt lv
  my nb nl pl pt ro ru sk sl sr sv sw ta th tr uk ur vi zh`.split(/\s+/);

const box = byId("list-text", HTMLTextAreaElement);
const readingForm = byId("list-options", HTMLFormElement);
const spellingForm = byId("list-spelling", HTMLFormElement);
const languageNames = new Intl.DisplayNames("en", { type: "language" });

/** @param {(string | undefined)[]} tags */
function offerLanguages(tags) {
  const menu = byId("list-language", HTMLSelectElement);
  const known = [...menu.options].map((option) => option.value);
  const options = tags.flatMap((tag) => (!tag || known.includes(tag) ? [] : new Option(nameOfLanguage(tag), tag)));
  menu.append(...options.sort((one, other) => one.text.localeCompare(other.text)));
}

/** @param {string} tag */
function nameOfLanguage(tag) {
  try {
    return languageNames.of(tag) ?? tag;
  } catch {
    // A file may have a tag that the browser finds malformed.
    return tag;
  }
}

/**
 * @param {Intake | null} intake
 * @param {boolean} canCorrect
 */
function draw(intake, canCorrect) {
  const { source, account, error, taken } = intake ?? {};
  const explained = (/** @type {Note} */ note) => explain(canCorrect ? note : { message: note.message });
  say("list-reading", intake && (canCorrect || account?.saved) ? describe(intake) : "");
  byId("list-warnings", HTMLElement).replaceChildren(...(account?.notes ?? []).map((note) => html("li", {}, ...explained(note))));
  byId("list-error", HTMLElement).replaceChildren(...(intake && error && canCorrect ? explainRefusal(intake, error) : []));
  byId("list-split", HTMLElement).hidden = !(canCorrect && taken?.before.length && account && account.entries.length > 1);
  readingForm.hidden = !canCorrect;
  drawForm(readingForm, source?.options ?? {});
  for (const label of readingForm.querySelectorAll(".of-file")) label.toggleAttribute("hidden", source?.bytes === null);
}

/** @param {Intake} intake */
function describe({ source: { name }, account, taken }) {
  if (!account) return "";
  if (!taken) return `Opened ${name || "a saved puzzle"}.`;
  const known = account.entries.length - (taken.after.length - taken.before.length);
  const repeats = known > 0 ? ` The list had ${known} of them already.` : "";
  return `${count(account.entries.length, "word")}${name && ` in ${name}`}, read as ${account.reading}.${repeats}`;
}

/**
 * @param {Intake} intake
 * @param {Error} error
 */
function explainRefusal({ source, contents, taken }, error) {
  const isUnopened = source.bytes !== null && !taken;
  /** @type {Partial<Note>} */
  const { message = inOwnWords(error), advice } = error instanceof Refusal ? { message: undefined, ...error.reply } : {};
  if (!isUnopened) {
    const promise = isTemporary(error) && !taken ? " Your text is kept, and will be read then." : "";
    return explain({ message: sentence(message) + promise, advice });
  }
  const parts = explain({ message: `“${source.name}” was not opened: ${message}`, advice });
  const mend = () => {
    openAsText();
    box.focus();
  };
  return contents.text ? [...parts, html("p", {}, smallButton("Open it as text, to correct it", mend))] : parts;
}

/**
 * The message, and a button for each piece of advice.
 * @param {Note} note
 */
function explain({ message, advice = [] }) {
  const offer = (/** @type {Advice} */ each) => {
    const condition = sentence(each.condition).replace(/\.$/, ": ");
    return html("p", {}, condition, smallButton(nameOf(each), () => follow(each)));
  };
  return [html("p", {}, sentence(message)), ...advice.map(offer)];
}

/** @param {Advice} advice */
function follow(advice) {
  const [{ setting, value }, field] = [advice, fieldOf(advice)];
  if (value !== null) return (field?.form === spellingForm ? respell : correct)({ [setting]: TRUTH_VALUES[value] ?? value });
  field?.closest("details")?.setAttribute("open", "");
  return (field ?? firstMenu())?.focus();
}

/** @param {Advice} advice */
function fieldOf({ setting }) {
  return [readingForm, spellingForm].flatMap(fieldsOf).find((field) => field.name === setting);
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
  return `${label}: ${setting === "language" ? nameOfLanguage(value) : value}`;
}

offerLanguages(LANGUAGES);
store.watch((state) => [state.intake, isCorrectable(state)], draw);
store.watch(
  ({ draft }) => [draft],
  (draft) => {
    setValue(box, draft);
    box.rows = Math.min(Math.max(3, draft.split("\n").length), 8);
  },
);
store.watch(
  ({ spelling, intake }) => [spelling, intake?.account?.notes],
  (spelling, notes = []) => {
    offerLanguages([spelling.language]);
    drawForm(spellingForm, spelling);
    const isInDoubt = notes.some(({ advice }) => advice?.some(({ setting }) => setting === "dotted-i"));
    byId("list-dotted-i", HTMLElement).hidden = !spelling["dotted-i"] && !isInDoubt;
  },
);

box.addEventListener("input", (event) => {
  const { intake } = store.state;
  store.update({ draft: box.value, intake: intake?.error && !intake.taken && !box.value ? null : intake });
  if (event instanceof InputEvent && event.data?.includes("\n") && !event.isComposing) addDraft();
});
// Lines that come at once are taken at once. Left to itself, a browser may report them one by one.
box.addEventListener("beforeinput", (event) => {
  if (!event.cancelable || !event.data?.includes("\n")) return;
  event.preventDefault();
  const [before, after] = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
  store.update({ draft: "" });
  addText(before + event.data + after);
});
box.addEventListener("keydown", (event) => {
  // In a text of several lines, Enter starts another.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || box.value.includes("\n")) return;
  event.preventDefault();
  addDraft();
});
onPress(byId("list-add", HTMLButtonElement), () => {
  addDraft();
  box.focus();
});
onPress(byId("list-split-off", HTMLButtonElement), () => {
  splitOff();
  box.focus();
});
onEdit(spellingForm, respell);
// Each key of a sheet's name would open another sheet.
onEdit(readingForm, correct, "change");
for (const form of [readingForm, spellingForm]) onSubmit(form, () => {});
onPress(byId("list-guess", HTMLButtonElement), () => {
  const names = [...fieldsOf(readingForm).map(({ name }) => name), "columns"].filter((name) => name !== "sheet");
  correct(Object.fromEntries(names.map((name) => [name, ""])));
});
onPress(byId("list-example", HTMLButtonElement), () => {
  startDocument({ unread: [{ text: EXAMPLE, name: "", bytes: null, options: {} }] });
  readUnread();
});
onFile(
  {
    area: byId("skeleton-view", HTMLElement),
    button: byId("list-open", HTMLButtonElement),
    picker: byId("list-file", HTMLInputElement),
  },
  openFile,
);
