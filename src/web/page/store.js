// The one owner of a puzzle's state. The screen is drawn from it, and the browser keeps it.

import { Records } from "./storage.js";

/** A long list takes some milliseconds to save, which is too long for every key press. */
const SAVE_DELAY_MS = 200;

/**
 * @template Work, Transient
 * @typedef {object} Schema
 * @property {Work} work What the browser keeps, as it is at first.
 * @property {Transient} transient What a reload may lose, such as errors, as it is at first.
 * @property {(work: Work) => boolean} isDisposable Whether it holds nothing that the user would miss.
 * @property {boolean} [isShared] Whether the tabs that have one record open follow each other.
 *   Otherwise each goes on with a copy.
 */
/**
 * What every state has. `opening` changes whenever other work takes the place of the present.
 * @typedef {{storageTrouble: string, opening: number}} Common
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
  /** The work as the browser has it. What differs from this has been changed in this tab. */
  #saved;
  /** @type {string | null} */
  #previousKey = null;
  /** @type {number | null} */
  #saveTimer = null;

  /** @param {import("./storage.js").Format & Schema<Work, Transient>} schema */
  constructor(schema) {
    this.#schema = schema;
    this.#records = new Records(schema);
    this.#state = { ...this.fresh(), storageTrouble: "", opening: 0 };
    this.#saved = schema.work;
    addEventListener("storage", ({ key }) => key === this.#records.key && this.#flush());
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
      this.#saveTimer ??= setTimeout(() => this.#flush(), SAVE_DELAY_MS);
    }
    this.#notify();
  }

  /**
   * Calls `react` with the values that `select` picks, whenever one of them has changed.
   * @template {unknown[]} Values
   * @param {(state: Work & Transient & Common) => [...Values]} select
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
   * @param {(state: Work & Transient & Common) => unknown[]} select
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
    this.#leave(saved?.key);
    this.#enter(saved);
  }

  /**
   * Leaves the present work among the `earlier`, and goes on with `work` in a record of its own.
   * @param {Partial<Work>} work
   */
  start(work) {
    this.#leave();
    this.#records.use(null);
    this.#state = { ...this.fresh(), storageTrouble: "", opening: this.#state.opening + 1 };
    this.update(work);
    this.#flush();
  }

  /** The record that was open before this one. */
  previous() {
    return this.earlier().find(({ key }) => key === this.#previousKey);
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

  /**
   * The browser need not keep work that is disposable, or that it has twice.
   * @param {string} [nextKey]
   */
  #leave(nextKey) {
    this.#flush();
    const [{ key }, text] = [this.#records, JSON.stringify(this.#work())];
    const twin = key === null ? undefined : this.earlier().find(({ work }) => JSON.stringify(work) === text);
    this.#previousKey = twin?.key ?? key;
    if (key !== null && key !== nextKey && (twin || this.#schema.isDisposable(this.#work()))) this.#records.remove(key);
  }

  /** @param {import("./storage.js").Saved} [saved] */
  #enter(saved) {
    this.#records.use(saved?.key ?? null);
    this.#changed = saved?.changed ?? 0;
    try {
      this.#state = { ...this.fresh(), ...saved?.work, storageTrouble: "", opening: this.#state.opening + 1 };
      this.#saved = this.#work();
      this.#notify();
    } catch (error) {
      if (!saved) throw error;
      this.#records.abandon();
      this.#enter();
    }
  }

  #flush() {
    if (this.#schema.isShared && this.#records.isOverwritten()) this.#follow();
    if (this.#saveTimer !== null || this.#records.isOverwritten()) this.#save();
  }

  /** Takes over each part of the work that another tab has changed and this one has not. */
  #follow() {
    const theirs = this.#records.reread();
    if (!theirs) {
      // It has been forgotten there, or is no longer readable here.
      this.#records.use(null);
      if (this.#saveTimer === null) this.#enter();
      return;
    }
    const saved = new Map(Object.entries(this.#saved));
    const taken = Object.entries(this.#work()).flatMap(([name, own]) => {
      const isTaken = own === saved.get(name) && JSON.stringify(own) !== JSON.stringify(theirs.work[name] ?? own);
      return isTaken ? [[name, theirs.work[name]]] : [];
    });
    this.#state = { ...this.#state, ...Object.fromEntries(taken) };
    this.#saved = { ...this.#saved, ...Object.fromEntries(taken) };
    this.#notify();
  }

  #save() {
    clearTimeout(this.#saveTimer ?? undefined);
    this.#saveTimer = null;
    this.#records.save(this.#work(), this.#changed);
    if (!this.#records.isAtRisk) this.#saved = this.#work();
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
