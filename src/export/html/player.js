// Makes the puzzle in the page solvable. Rows and columns count from 1, from where reading starts.

/** @typedef {"across" | "down"} Direction */
/** @typedef {HTMLInputElement} Cell */
/**
 * The cells of one word.
 * @typedef {{direction: Direction, cells: Cell[], clue: HTMLElement | null}} Slot
 */

/** @type {Record<Direction, [number, number]>} */
const STEP = { across: [0, 1], down: [1, 0] };
const FORWARD = document.body.dir === "rtl" ? -1 : 1;
/** @type {Record<string, [Direction, number] | undefined>} */
const ARROWS = {
  ArrowRight: ["across", FORWARD],
  ArrowLeft: ["across", -FORWARD],
  ArrowDown: ["down", 1],
  ArrowUp: ["down", -1],
};

// The grid

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const cells = [...element("grid").querySelectorAll("input")];
const cellsByPlace = new Map(cells.map((cell) => [`${cell.dataset.row}-${cell.dataset.col}`, cell]));
const slots = [...findSlots("across"), ...findSlots("down")];
const alphabet = new Set(cells.map(answerOf));
/** Where a cell can take several keystrokes, as in Devanagari, a keystroke does not end it. */
const hasClusters = [...alphabet].some((letter) => [...letter].length > 1);

let cursor = slots[0].cells[0];
let slot = slots[0];
/** What each cell holds. Its `value` runs ahead of this while a letter is being typed. */
const entered = new Map(cells.map((cell) => [cell, cell.defaultValue]));

/** @param {Cell} cell */
function answerOf(cell) {
  return cell.dataset.letter ?? "";
}

/** @param {Cell} cell */
function isLocked(cell) {
  return cell.matches(".given, .revealed");
}

/**
 * @param {Cell} cell
 * @param {Direction} direction
 * @param {number} distance
 */
function neighbour(cell, direction, distance) {
  const [rows, cols] = STEP[direction];
  const row = Number(cell.dataset.row) + rows * distance;
  const col = Number(cell.dataset.col) + cols * distance;
  return cellsByPlace.get(`${row}-${col}`);
}

/**
 * @param {Direction} direction
 * @returns {Slot[]}
 */
function findSlots(direction) {
  const starts = cells.filter((cell) => !neighbour(cell, direction, -1) && neighbour(cell, direction, 1));
  return starts.map((start) => {
    const run = [start];
    for (let next = neighbour(start, direction, 1); next; next = neighbour(next, direction, 1)) {
      run.push(next);
    }
    const clue = document.getElementById(`${direction}-${start.dataset.row}-${start.dataset.col}`);
    return { direction, cells: run, clue };
  });
}

// The cursor

/**
 * Moves to `cell`, and to its word in `direction` if it has one that way.
 * @param {Cell} cell
 * @param {Direction} direction
 */
function moveTo(cell, direction = slot.direction) {
  const crossing = slots.filter((each) => each.cells.includes(cell));
  cursor = cell;
  slot = crossing.find((each) => each.direction === direction) ?? crossing[0];
  showCursor();
  cell.focus();
  cell.select();
}

function showCursor() {
  for (const cell of cells) {
    cell.classList.toggle("active", slot.cells.includes(cell));
    cell.classList.toggle("cursor", cell === cursor);
    // The grid is one stop for the Tab key.
    cell.tabIndex = cell === cursor ? 0 : -1;
  }
  for (const each of slots) {
    each.clue?.classList.toggle("active", each === slot);
  }
  element("current").hidden = !slot.clue;
  element("current").textContent = slot.clue?.textContent ?? "";
}

/** @param {Slot} target */
function enterSlot(target) {
  moveTo(target.cells.find((cell) => !cell.value) ?? target.cells[0], target.direction);
}

function turn() {
  moveTo(cursor, slot.direction === "across" ? "down" : "across");
}

/** @param {number} distance */
function stepInSlot(distance) {
  moveTo(neighbour(cursor, slot.direction, distance) ?? cursor);
}

/**
 * Goes to the next cell that way, over any gap.
 * @param {Direction} direction
 * @param {number} sign
 */
function leap(direction, sign) {
  const line = cells.filter((cell) =>
    direction === "across" ? cell.dataset.row === cursor.dataset.row : cell.dataset.col === cursor.dataset.col,
  );
  moveTo(line[line.indexOf(cursor) + sign] ?? cursor, direction);
}

// Typing

/**
 * Splits text into cells' worth of letters, spelt as the grid spells them.
 * @param {string} text
 */
function lettersOf(text) {
  /** @type {string[]} */
  const letters = [];
  const typed = text.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}\u200d]/gu, "").replace(/[ßẞ]/g, "ss");
  for (const { segment } of new Intl.Segmenter().segment(typed)) {
    // Some Burmese vowel signs count as graphemes, but belong to the letter before them.
    const before = /^\p{M}/u.test(segment) ? (letters.pop() ?? "") : "";
    letters.push(before + segment);
  }
  return letters.map(gridForm);
}

/** @param {string} letter */
function gridForm(letter) {
  const capital = letter.toUpperCase().normalize("NFC");
  const forms = [letter.toLocaleUpperCase("tr"), capital, letter, capital.normalize("NFD").replace(/[\u0300-\u036f]/g, "")];
  return forms.find((form) => alphabet.has(form)) ?? capital;
}

/**
 * @param {Cell} cell
 * @param {string} letter
 */
function write(cell, letter) {
  if (!isLocked(cell)) {
    entered.set(cell, letter);
    cell.removeAttribute("aria-invalid");
  }
  cell.value = entered.get(cell) ?? "";
  cell.style.setProperty("--shrink", [...cell.value].length > 2 ? "0.7" : "1");
}

/** Takes in what was typed, pasted or composed in the cursor's cell, spreading it along the word. */
function acceptTyping() {
  const letters = lettersOf(cursor.value);
  if (letters.length === 0) {
    write(cursor, cursor.value ? (entered.get(cursor) ?? "") : "");
    cursor.select();
  }
  const room = slot.cells.slice(slot.cells.indexOf(cursor));
  for (const [place, letter] of letters.slice(0, room.length).entries()) {
    moveTo(room[place]);
    write(cursor, letter);
    if (hasClusters) {
      cursor.value = letter;
      cursor.setSelectionRange(letter.length, letter.length);
    } else {
      stepInSlot(1);
    }
  }
  changed();
}

function erase() {
  if (!cursor.value || isLocked(cursor)) {
    stepInSlot(-1);
  }
  write(cursor, "");
  changed();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  const arrow = ARROWS[event.key];
  if (arrow) {
    leap(...arrow);
  } else if (event.key === "Enter") {
    enterSlot(slots[(slots.indexOf(slot) + (event.shiftKey ? slots.length - 1 : 1)) % slots.length]);
  } else if (event.key === "Home") {
    moveTo(slot.cells[0]);
  } else if (event.key === " ") {
    turn();
  } else if (event.key === "Backspace") {
    erase();
  } else {
    return;
  }
  event.preventDefault();
}

// Checking and revealing

/** @param {Cell} cell */
function isRight(cell) {
  return entered.get(cell) === answerOf(cell);
}

function check() {
  const wrong = cells.filter((cell) => cell.value && !isRight(cell));
  const empty = cells.filter((cell) => !cell.value);
  for (const cell of wrong) {
    cell.setAttribute("aria-invalid", "true");
  }
  if (!cells.every(isRight)) {
    element("status").textContent = `${wrong.length} wrong, ${empty.length} empty`;
  }
}

/** @param {Cell[]} chosen */
function reveal(chosen) {
  for (const cell of chosen.filter((each) => !isRight(each))) {
    write(cell, answerOf(cell));
    cell.classList.add("revealed");
  }
  changed();
}

function restart() {
  for (const cell of cells) {
    cell.classList.remove("revealed");
    write(cell, "");
  }
  changed();
}

function changed() {
  const words = new Set(slots.map((each) => each.cells.map((cell) => entered.get(cell) || " ").join("")));
  for (const item of document.querySelectorAll("[data-word]")) {
    item.classList.toggle("used", words.has(item.getAttribute("data-word") ?? ""));
  }
  element("status").textContent = cells.every(isRight) ? "Solved!" : "";
  save();
}

// Keeping progress over a reload, where the browser allows storage

const storageKey = `klique ${[...cellsByPlace].map(([place, cell]) => place + answerOf(cell)).join("")}`;

function save() {
  try {
    localStorage.setItem(storageKey, cells.map((cell) => entered.get(cell)).join(","));
  } catch {
    // Solving works without it.
  }
}

function saved() {
  try {
    return localStorage.getItem(storageKey)?.split(",") ?? [];
  } catch {
    return [];
  }
}

// Wiring

/** @param {Cell} cell */
function wire(cell) {
  Object.assign(cell, { autocomplete: "off", autocapitalize: "characters", spellcheck: false });
  cell.setAttribute("autocorrect", "off");
  cell.setAttribute("aria-describedby", "current");
  cell.addEventListener("keydown", onKey);
  cell.addEventListener("compositionend", () => cell === cursor && acceptTyping());
  cell.addEventListener("input", (event) => {
    if (cell === cursor && !(event instanceof InputEvent && event.isComposing)) {
      acceptTyping();
    }
  });
  cell.addEventListener("focus", () => (cell === cursor ? cell.select() : moveTo(cell)));
  cell.addEventListener("blur", () => (cell.value = entered.get(cell) ?? ""));
  // A second tap on a cell turns. Left to itself, a tap would also put a caret in the cell.
  cell.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (cell === document.activeElement) {
      turn();
    } else {
      moveTo(cell);
    }
  });
}

cells.forEach(wire);
for (const each of slots) {
  each.clue?.addEventListener("click", () => enterSlot(each));
}
element("check").onclick = check;
element("reveal-letter").onclick = () => reveal([cursor]);
element("reveal-word").onclick = () => reveal(slot.cells);
element("reveal-all").onclick = () => confirm("Show all the answers?") && reveal(cells);
element("restart").onclick = () => confirm("Erase your answers?") && restart();

const progress = saved();
cells.forEach((cell, place) => write(cell, progress[place] ?? ""));
showCursor();
changed();
