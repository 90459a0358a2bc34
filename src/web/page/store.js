// The one owner of a puzzle's state. The screen is drawn from it, and the browser keeps it.

import { Records } from "./storage.js";

/** A long list takes some milliseconds to save, which is too long for every key press. */
const SAVE_DELAY_MS = 200;

/**
 * @template Work, Transient
 * @typedef {object} Schema
 * @property {Work} work What the browser keeps, as it is at first.
 * @property {Transient} transient What a reload may lose, such as errors, as it is at first.
 * @property {(work: Work) => object} [pack] Into the stored form, if that differs.
 * @property {(stored: any) => Work} [unpack]
 */

/**
 * Values in the state are replaced and never changed, so a change shows as another identity.
 * @template {object} Work
 * @template {object} Transient
 */
export class Store {
  #schema;
  #records;
  #state;
  /** @type {(() => void)[]} */
  #watchers = [];
  #isRestored = false;
  #changed = 0;
  /** @type {string | null} */
  #parentKey = null;
  /** @type {number | null} */
  #saveTimer = null;

  /** @param {import("./storage.js").Format & Schema<Work, Transient>} schema */
  constructor(schema) {
    this.#schema = schema;
    this.#records = new Records(schema);
    this.#state = { ...this.fresh(), storageTrouble: "" };
    addEventListener("storage", ({ key, newValue }) => {
      // Another tab has gone on from this record, so this tab needs one of its own.
      if (key === this.#records.key && newValue !== null) this.#flush();
    });
    addEventListener("pagehide", () => this.#flush());
    document.addEventListener("visibilitychange", () => this.#flush());
  }

  get state() {
    return this.#state;
  }

  /** @param {Partial<Work> | Partial<Transient> | Partial<Work & Transient>} change */
  update(change) {
    const before = Object.values(this.#work());
    this.#state = { ...this.#state, ...change };
    if (!areSame(before, Object.values(this.#work()))) {
      this.#changed = Date.now();
      this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_DELAY_MS);
    }
    this.#notify();
  }

  /**
   * Calls `react` with the values that `select` picks, whenever one of them has changed.
   * @template {unknown[]} Values
   * @param {(state: Work & Transient & {storageTrouble: string}) => [...Values]} select
   * @param {(...values: Values) => void} react
   */
  watch(select, react) {
    /** @type {Values | null} */
    let seen = null;
    this.#watchers.push(() => {
      const values = select(this.#state);
      if (!seen || !areSame(seen, values)) react(...(seen = values));
    });
  }

  /**
   * Like `watch`, for a reaction that needs no values.
   * @param {(state: Work & Transient & {storageTrouble: string}) => unknown[]} select
   * @param {() => void} react
   */
  onChange(select, react) {
    this.watch(select, /** @type {(...values: unknown[]) => void} */ (react));
  }

  /** Draws for the first time, with the work that this tab should go on from. */
  restore() {
    this.#isRestored = true;
    this.open(this.#records.latest());
  }

  /** @param {import("./storage.js").Saved} [saved] With none, it starts afresh. */
  open(saved) {
    this.#flush();
    const { unpack = (stored) => stored } = this.#schema;
    this.#records.use(saved?.key ?? null);
    this.#changed = saved?.changed ?? 0;
    try {
      this.#state = { ...this.fresh(), ...(saved && unpack(saved.work)), storageTrouble: "" };
      this.#notify();
    } catch (error) {
      if (!saved) throw error;
      this.#records.abandon();
      this.open();
    }
  }

  /** Leaves the work as it stands among the `earlier`, and goes on with a copy. */
  branch() {
    this.#flush();
    this.#parentKey = this.#records.key;
    this.#records.use(null);
  }

  /** The record that the last `branch` left. */
  parent() {
    return this.earlier().find(({ key }) => key === this.#parentKey);
  }

  /** The state before any work. */
  fresh() {
    return { ...this.#schema.work, ...this.#schema.transient };
  }

  /** The other records, newest first. */
  earlier() {
    return this.#records.all().filter(({ key }) => key !== this.#records.key);
  }

  /** @param {import("./storage.js").Saved} saved */
  forget({ key }) {
    this.#records.remove(key);
    if (this.#records.isAtRisk) this.#save();
  }

  /** Whether leaving the page now would lose work. */
  isAtRisk() {
    this.#flush();
    return this.#records.isAtRisk;
  }

  #work() {
    const entries = Object.entries(this.#state).filter(([name]) => name in this.#schema.work);
    return /** @type {Work} */ (Object.fromEntries(entries));
  }

  #flush() {
    if (this.#saveTimer !== null || this.#records.isOverwritten()) this.#save();
  }

  #save() {
    clearTimeout(this.#saveTimer ?? undefined);
    this.#saveTimer = null;
    this.#records.save(this.#schema.pack?.(this.#work()) ?? this.#work(), this.#changed);
    this.#notify();
  }

  #notify() {
    if (!this.#isRestored) return;
    this.#state = { ...this.#state, storageTrouble: this.#records.trouble };
    for (const watcher of this.#watchers) watcher();
  }
}

/**
 * @param {unknown[]} some
 * @param {unknown[]} others
 */
function areSame(some, others) {
  return some.every((value, index) => value === others[index]);
}
