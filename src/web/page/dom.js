// Small helpers for the document. Text only ever enters it as text, never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Tells the style sheet the size of a board.
 * @param {HTMLElement} board
 * @param {number} rows
 * @param {number} cols
 */
export function setSize(board, rows, cols) {
  board.style.setProperty("--rows", String(rows));
  board.style.setProperty("--cols", String(cols));
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLButtonElement} button
 * @param {boolean} enabled
 */
export function enable(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

/**
 * @param {HTMLButtonElement} button
 * @param {() => unknown} action Runs only while the button is enabled.
 */
export function onPress(button, action) {
  button.addEventListener("click", () => {
    if (button.ariaDisabled !== "true") action();
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {() => unknown} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Takes a file that is dropped on `area`, or picked after a press of `button`.
 * @param {{area: HTMLElement, button: HTMLButtonElement, picker: HTMLInputElement}} controls
 * @param {(file: File) => unknown} action
 */
export function onFile({ area, button, picker }, action) {
  onPress(button, () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) action(picker.files[0]);
    // So that the same file, once edited, can be picked again.
    picker.value = "";
  });
  area.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    area.classList.add("dropping");
  });
  area.addEventListener("dragleave", () => area.classList.remove("dropping"));
  area.addEventListener("drop", (event) => {
    area.classList.remove("dropping");
    if (!event.dataTransfer?.files[0]) return;
    event.preventDefault();
    action(event.dataTransfer.files[0]);
  });
}

/**
 * Tells `action` the name and the new value of each field that the user changes.
 * @param {HTMLFormElement} form
 * @param {(change: Record<string, string>) => void} action
 * @param {"input" | "change"} moment At each key, or when the user is done with the field.
 */
export function onEdit(form, action, moment = "input") {
  for (const field of fieldsOf(form)) {
    field.addEventListener(moment, () => action({ [field.name]: isCheckbox(field) ? String(field.checked) : field.value }));
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} values A field that has none is blank.
 */
export function drawForm(form, values) {
  for (const field of fieldsOf(form)) {
    if (isCheckbox(field)) field.checked = values[field.name] === "true";
    else setValue(field, values[field.name] ?? "");
  }
}

/**
 * Setting a field to what it holds would lose its cursor and its undo history.
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 * @param {string} value
 */
export function setValue(field, value) {
  if (field.value !== value) field.value = value;
}

/** @param {HTMLFormElement} form */
export function fieldsOf(form) {
  return [...form.elements].filter((field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement);
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @returns {field is HTMLInputElement & {type: "checkbox"}}
 */
function isCheckbox(field) {
  return field.type === "checkbox";
}

/**
 * A screen reader reads a live region out again whenever it is set, even to the same text.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const element = byId(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function smallButton(label, action) {
  const button = html("button", { type: "button", class: "small" }, label);
  onPress(button, action);
  return button;
}

/**
 * The server's messages are clauses, without a capital or a full stop.
 * @param {string} [clause]
 */
export function sentence(clause = "") {
  return clause.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/[^.!?…]$/u, "$&.");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
