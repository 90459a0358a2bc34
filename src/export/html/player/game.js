// The one owner of the player's state. The page is drawn from it, and never read back.

import { nearestSolution } from "./fills.js";
import { cells, neighbour, slots } from "./puzzle.js";
import { spell, standsFor } from "./spelling.js";
import { loadIfChanged, save } from "./storage.js";

/** @typedef {import("./puzzle.js").Cell} Cell */
/** @typedef {import("./puzzle.js").Direction} Direction */
/** @typedef {import("./puzzle.js").Slot} Slot */

export class Game {
  slot = slots[0];
  cursor = slots[0].cells[0];
  /** What Check found wrong, until another letter takes its place. @type {Set<Cell>} */
  markedWrong = new Set();
  /** Whether nothing has changed since Check. */
  checked = false;
  unsaved = false;

  #letters = cells.map((cell) => (cell.given ? cell.answer : ""));
  /** @type {Set<number>} */
  #revealed = new Set();
  /** The solution that was nearest to the letters when they were last judged. */
  #solution = cells.map((cell) => cell.answer);
  /**
   * What was typed since the cursor was last moved, and the cells from where that began. It is spelt
   * as a whole, because a key may add to the cell before, as a vowel sign does.
   * @type {{text: string, room: Cell[], filled: number} | null}
   */
  #typing = null;

  /** Takes up what was saved, before a reload or by another tab. */
  catchUp() {
    const saved = loadIfChanged();
    if (saved) {
      const before = this.#letters;
      this.#letters = cells.map((cell) => (cell.given ? cell.answer : (saved.letters[cell.index] ?? "")));
      this.#revealed = new Set(saved.revealed);
      this.#typing = null;
      this.markedWrong = new Set([...this.markedWrong].filter(({ index }) => before[index] === this.#letters[index]));
      this.#lettersChanged();
    }
  }

  /**
   * The letter to show: the proper one, if what was typed will do for it.
   * @param {Cell} cell
   */
  letterIn(cell) {
    return this.isRight(cell) ? this.#solution[cell.index] : this.#letters[cell.index];
  }

  /** @param {Cell} cell */
  isRight(cell) {
    return standsFor(this.#letters[cell.index], this.#solution[cell.index]);
  }

  /** @param {Cell} cell */
  isRevealed(cell) {
    return this.#revealed.has(cell.index);
  }

  /** Whether an answer has been begun, and has not yet reached the end of its word. */
  get isInAnswer() {
    return this.#typing !== null && this.#typing.filled < this.#typing.room.length;
  }

  /**
   * Moves to `cell`, and to its word in `direction` if it has one that way.
   * @param {Cell} cell
   * @param {Direction} direction
   */
  moveTo(cell, direction = this.slot.direction) {
    const crossing = slots.filter((slot) => slot.cells.includes(cell));
    this.slot = crossing.find((slot) => slot.direction === direction) ?? crossing[0];
    this.cursor = cell;
    this.#typing = null;
  }

  /**
   * Goes to the start of `slot` even if that cell is filled, since people type whole words.
   * @param {Slot} slot
   */
  enter(slot) {
    this.moveTo(slot.cells[0], slot.direction);
  }

  /** @param {number} distance */
  slotAfter(distance) {
    return slots[(slots.indexOf(this.slot) + distance + slots.length) % slots.length];
  }

  turn() {
    this.moveTo(this.cursor, this.slot.direction === "across" ? "down" : "across");
  }

  /**
   * Goes to the next cell that way, over any gap.
   * @param {Direction} direction
   * @param {number} sign
   */
  step(direction, sign) {
    const { row, col } = this.cursor;
    const line = cells.filter((cell) => (direction === "across" ? cell.row === row : cell.col === col));
    this.moveTo(line[line.indexOf(this.cursor) + sign] ?? this.cursor, direction);
  }

  /**
   * Spreads typed, pasted or composed text along the word.
   * @param {string} text
   */
  type(text) {
    let typing = this.#typing ?? this.#startTyping();
    let letters = this.#spell(typing.text + text, typing.room);
    if (typing.filled === typing.room.length && letters.length > typing.filled) {
      // The word was complete, so this corrects its last cell, where the cursor has stayed.
      typing = this.#startTyping();
      letters = this.#spell(text, typing.room);
    }
    const { room } = typing;
    const filled = Math.min(letters.length, room.length);
    room.slice(0, filled).forEach((cell, place) => this.#write(cell, letters[place]));
    this.cursor = room[Math.min(filled, room.length - 1)];
    this.#typing = { text: letters.length > filled ? letters.slice(0, filled).join("") : typing.text + text, room, filled };
    this.#commit();
  }

  /** Erases the letter just typed, or else the one at the cursor, or else the one before it. */
  backspace() {
    const justTyped = this.#typing?.room[this.#typing.filled - 1];
    const isErasable = this.#letters[this.cursor.index] && !this.#isLocked(this.cursor);
    const before = neighbour(this.cursor, this.slot.direction, -1);
    this.cursor = justTyped ?? (isErasable ? this.cursor : (before ?? this.cursor));
    this.erase();
  }

  erase() {
    this.#write(this.cursor, "");
    this.#typing &&= this.#startTyping();
    this.#commit();
  }

  check() {
    this.#judge();
    this.markedWrong = new Set(cells.filter((cell) => this.letterIn(cell) && !this.isRight(cell)));
    this.checked = true;
  }

  /** @param {Cell[]} chosen */
  reveal(chosen) {
    this.#judge();
    for (const cell of chosen.filter((each) => !this.isRight(each))) {
      this.#write(cell, this.#solution[cell.index]);
      this.#revealed.add(cell.index);
    }
    this.#commit();
  }

  /** Moves on as typing does, so that each press gives another letter. */
  revealLetter() {
    this.reveal([this.cursor]);
    const rest = this.slot.cells.slice(this.slot.cells.indexOf(this.cursor) + 1);
    this.moveTo(rest.find((cell) => !this.#isLocked(cell)) ?? this.cursor);
  }

  restart() {
    this.#revealed.clear();
    cells.forEach((cell) => this.#write(cell, ""));
    this.enter(slots[0]);
    this.#commit();
  }

  #startTyping() {
    return { text: "", room: this.slot.cells.slice(this.slot.cells.indexOf(this.cursor)), filled: 0 };
  }

  /**
   * @param {string} text
   * @param {Cell[]} room
   */
  #spell(text, room) {
    const answers = room.map((cell) => this.#solution[cell.index]);
    return spell(text, answers);
  }

  /** @param {Cell} cell */
  #isLocked(cell) {
    return cell.given || this.isRevealed(cell);
  }

  /**
   * @param {Cell} cell
   * @param {string} letter
   */
  #write(cell, letter) {
    if (!this.#isLocked(cell) && letter !== this.#letters[cell.index]) {
      this.#letters[cell.index] = letter;
      this.markedWrong.delete(cell);
    }
  }

  #commit() {
    this.unsaved = !save({ letters: this.#letters, revealed: [...this.#revealed] });
    this.#lettersChanged();
  }

  #lettersChanged() {
    this.checked = false;
    // In a large grid, judging takes too long to do for every key.
    if (this.#letters.every(Boolean)) {
      this.#judge();
    }
  }

  #judge() {
    this.#solution = nearestSolution(this.#letters, this.#revealed);
  }
}
