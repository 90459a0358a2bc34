// Turns keys, taps and input methods into the game's actions.

import { Game } from "./game.js";
import { cells, element, slots } from "./puzzle.js";
import { draw, focusCursor, scrollToCursor, scrollToEndOfWord, watchLayout } from "./view.js";

/** @typedef {import("./puzzle.js").Cell} Cell */

const game = new Game();
const RIGHTWARD = document.body.dir === "rtl" ? -1 : 1;

/** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
const KEYS = {
  ArrowRight: () => game.step("across", RIGHTWARD),
  ArrowLeft: () => game.step("across", -RIGHTWARD),
  ArrowDown: () => game.step("down", 1),
  ArrowUp: () => game.step("down", -1),
  Home: () => game.enter(game.slot),
  Enter: (event) => enter(game.slotAfter(event.shiftKey ? -1 : 1)),
  // In the middle of an answer, a space is the gap between its words.
  " ": () => game.isInAnswer || game.turn(),
  Backspace: () => game.backspace(),
  Delete: () => game.erase(),
};

/** @type {Record<string, () => void>} */
const BUTTONS = {
  check: () => game.check(),
  "reveal-letter": () => game.revealLetter(),
  "reveal-word": () => game.reveal(game.slot.cells),
  "reveal-all": () => confirm("Show all the answers?") && game.reveal(cells),
  restart: () => confirm("Erase your answers?") && game.restart(),
  zoom: () => (element("zoom").ariaPressed = String(element("board").classList.toggle("zoomed"))),
};

/**
 * Text that an input method has not yet handed over.
 * @type {{cell: Cell, text: string} | undefined}
 */
let composition;
/** A tap on the cursor turns it, but only if the solver put it there. */
let tapTurns = false;
/** Whether a finger or a mouse is on its way to a click. */
let isPressing = false;

/**
 * Every action goes through here, so it starts from what other tabs have done and ends on screen.
 * @param {() => unknown} action
 */
function act(action) {
  game.catchUp();
  commitComposition();
  action();
  tapTurns = true;
  show();
}

/**
 * The scroll to the cursor that follows brings the whole word into view, if it fits.
 * @param {import("./puzzle.js").Slot} slot
 */
function enter(slot) {
  game.enter(slot);
  scrollToEndOfWord(game);
}

function show() {
  draw(game, composition?.cell);
  if (!composition) {
    focusCursor(game);
    scrollToCursor(game);
  }
}

function commitComposition() {
  if (composition) {
    const { text } = composition;
    composition = undefined;
    game.type(text);
  }
}

function refresh() {
  game.catchUp();
  draw(game, composition?.cell);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // Safari ends a composition before it reports the key that did so, under this code.
  const isInputMethod = event.isComposing || event.keyCode === 229;
  if (isInputMethod || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  const action = KEYS[event.key];
  const inGrid = event.target instanceof HTMLInputElement;
  if (action && inGrid) {
    event.preventDefault();
    act(() => action(event));
  } else if (!inGrid && /^[\p{L}\p{N}]$|^Dead$/u.test(event.key)) {
    // The letter then arrives in the cell.
    focusCursor(game);
  }
}

/** @param {Event} event */
function onInput(event) {
  const { data, inputType = "", isComposing, target } = /** @type {InputEvent} */ (event);
  if (isComposing || inputType.includes("Composition")) {
    return;
  }
  const text = data ?? /** @type {HTMLInputElement} */ (target).value;
  if (inputType.startsWith("history")) {
    // The browser's Undo knows only the one cell's past.
    show();
  } else if (text) {
    act(() => game.type(text));
  } else {
    // A phone's keyboard reports Backspace only by its effect.
    act(() => (inputType === "deleteContentBackward" ? game.backspace() : game.erase()));
  }
}

/** @param {CompositionEvent} event */
function onCompositionEnd({ data }) {
  if (!composition) {
    return;
  }
  composition.text = data;
  game.catchUp();
  commitComposition();
  if (isPressing) {
    // The press has ended the composition, and a scroll now would take its target from under it.
    draw(game, undefined);
  } else if (/\p{sc=Hangul}$/u.test(data)) {
    // The key that ends a Korean syllable begins the next, which a move of the focus would lose.
    setTimeout(show);
  } else {
    show();
  }
}

/** @param {Cell} cell */
function listenTo(cell) {
  const { input } = cell;
  Object.assign(input, { autocomplete: "off", autocapitalize: "characters", spellcheck: false });
  input.setAttribute("autocorrect", "off");
  input.setAttribute("aria-describedby", "current");
  input.addEventListener("compositionupdate", ({ data }) => {
    composition = { cell, text: data };
    tapTurns = isPressing = false;
    draw(game, cell);
  });
  // A screen reader moves the focus without a tap or a key.
  input.addEventListener("focus", () => (cell === game.cursor ? input.select() : act(() => game.moveTo(cell))));
  input.parentElement?.addEventListener("mousedown", (event) => {
    // Left to itself, a tap would put a caret in the cell.
    event.preventDefault();
    const meant = (composition && cellAt(event)) ?? cell;
    const turns = tapTurns && meant === game.cursor && input === document.activeElement;
    act(() => (turns ? game.turn() : game.moveTo(meant)));
  });
}

/**
 * Text that is being composed reaches over other cells, which must still get their taps.
 * @param {MouseEvent} event
 */
function cellAt({ clientX, clientY }) {
  const stack = document.elementsFromPoint(clientX, clientY);
  return cells.find(({ input }) => stack.some((element) => element === input.parentElement));
}

cells.forEach(listenTo);
document.addEventListener("keydown", onKey);
document.addEventListener("input", onInput);
document.addEventListener("compositionend", onCompositionEnd);
for (const type of ["pointerdown", "pointercancel", "click"]) {
  addEventListener(type, () => (isPressing = type === "pointerdown"), { capture: true });
}
// A button would take the focus, and the browser would end the composition by scrolling to its
// cell, from under the finger.
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("mousedown", (event) => composition && event.preventDefault());
}
for (const slot of slots) {
  slot.clue?.addEventListener("click", () => act(() => enter(slot)));
}
for (const [id, action] of Object.entries(BUTTONS)) {
  document.getElementById(id)?.addEventListener("click", () => {
    act(action);
    tapTurns = false;
  });
}
// Not every browser tells a page from a file that another tab has saved.
for (const type of ["storage", "focus", "pageshow"]) {
  addEventListener(type, refresh);
}
addEventListener("pagehide", commitComposition);

watchLayout();
refresh();
focusCursor(game);
