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
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function values(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * Runs `work`, and shows in `alert` why it failed. Work that was called off has not failed.
 * @param {HTMLElement} alert
 * @param {() => Promise<unknown>} work
 */
export async function reporting(alert, work) {
  alert.textContent = "";
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.name !== "AbortError") alert.textContent = error.message;
  }
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
