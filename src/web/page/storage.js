// What the browser keeps: a record for each piece of work, which stays until the user forgets it.
//
// `localStorage` has the records, under `klique/NAME/ID`. A tab's `sessionStorage` has the key of
// its own, under `klique/NAME`. The format is described in docs/web.md.

/**
 * @typedef {object} Format
 * @property {string} name
 * @property {((older: any) => object)[]} upgrades The first turns version 1 into 2, and so on.
 */
/** @typedef {{key: string, changed: number, work: any}} Saved */

const TROUBLES = {
  full: "This browser's storage is full, so a reload would lose your latest work. Forgetting earlier work makes room.",
  refused: "This browser does not let the page keep anything, so a reload would lose your work.",
  unreadable: "Some saved work is damaged or comes from a newer klique. It is left as it is.",
};

export class Records {
  /** What the user should know, if anything. */
  trouble = "";
  /** Whether the last record to be saved would be lost with the page. */
  isAtRisk = false;
  #format;
  #prefix;
  /** @type {string | null} */
  #key = null;
  /**
   * What this tab last saw under its key. Anything else there is another tab's.
   * @type {string | null}
   */
  #known = null;
  /**
   * Records that the browser would not take. They last as long as the page.
   * @type {Map<string, string>}
   */
  #unsaved = new Map();

  /** @param {Format} format */
  constructor(format) {
    this.#format = format;
    this.#prefix = `klique/${format.name}`;
  }

  get key() {
    return this.#key;
  }

  /** This tab's own record or, in a new tab, the newest. */
  latest() {
    const ownKey = unlessRefused(() => sessionStorage.getItem(this.#prefix));
    const all = this.all();
    const own = all.find(({ key }) => key === ownKey);
    if (!own && all.length < this.#keys().length) this.trouble = TROUBLES.unreadable;
    return own ?? all.at(0);
  }

  /** Those that can be opened, newest first. */
  all() {
    const records = this.#keys().flatMap((key) => this.#read(key) ?? []);
    return records.sort((one, other) => other.changed - one.changed);
  }

  /** @param {string | null} key Where to save from now on. With none, in a new record. */
  use(key) {
    this.#key = key;
    this.#known = key && storedText(key);
    if (key) unlessRefused(() => sessionStorage.setItem(this.#prefix, key));
  }

  /** Whether another tab has changed or removed this tab's record. */
  isOverwritten() {
    return this.#key !== null && storedText(this.#key) !== this.#known;
  }

  /** This tab's record as it now stands, which from now on is known here. */
  reread() {
    this.use(this.#key);
    return this.#key === null ? null : this.#read(this.#key, this.#known);
  }

  /**
   * @param {object} work
   * @param {number} changed When, in milliseconds since 1970.
   */
  save(work, changed) {
    const key = this.#key === null || this.isOverwritten() ? this.#start() : this.#key;
    const text = JSON.stringify({ version: this.#format.upgrades.length + 1, changed, work });
    try {
      localStorage.setItem(key, text);
      this.#known = text;
      this.#unsaved.delete(key);
      if (this.isAtRisk) this.trouble = "";
    } catch (error) {
      this.#unsaved.set(key, text);
      const isFull = error instanceof Error && error.name === "QuotaExceededError";
      this.trouble = isFull ? TROUBLES.full : TROUBLES.refused;
    }
    this.isAtRisk = this.#unsaved.has(key);
  }

  /** @param {string} key */
  remove(key) {
    this.#unsaved.delete(key);
    unlessRefused(() => localStorage.removeItem(key));
  }

  /** Leaves this tab's record alone from now on, since it has proved unusable. */
  abandon() {
    this.use(null);
    this.trouble = TROUBLES.unreadable;
  }

  #start() {
    const key = `${this.#prefix}/${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
    this.use(key);
    return key;
  }

  #keys() {
    const stored = unlessRefused(() => Object.keys(localStorage)) ?? [];
    return [...new Set([...stored, ...this.#unsaved.keys()])].filter((key) => key.startsWith(`${this.#prefix}/`));
  }

  /**
   * @param {string} key
   * @param {string | null} text
   * @returns {Saved | null}
   */
  #read(key, text = this.#unsaved.get(key) ?? storedText(key)) {
    const { upgrades } = this.#format;
    try {
      const { version, changed, work } = JSON.parse(text ?? "");
      if (!(version >= 1 && version <= upgrades.length + 1 && work)) return null;
      return { key, changed, work: upgrades.slice(version - 1).reduce((older, upgrade) => upgrade(older), work) };
    } catch {
      return null;
    }
  }
}

/**
 * Changes the records of one version where they are. Those that `rewrite` gives back are not touched.
 * @param {string} name
 * @param {number} version
 * @param {(works: any[]) => object[]} rewrite
 */
export function rewriteAll(name, version, rewrite) {
  const keys = (unlessRefused(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(`klique/${name}/`));
  const all = keys.map((key) => ({ key, record: unlessRefused(() => JSON.parse(storedText(key) ?? "")) }));
  const chosen = all.filter(({ record }) => record?.version === version && record.work);
  rewrite(chosen.map(({ record }) => record.work)).forEach((work, index) => {
    const { key, record } = chosen[index];
    if (work !== record.work) unlessRefused(() => localStorage.setItem(key, JSON.stringify({ ...record, work })));
  });
}

/** @param {string} key */
function storedText(key) {
  return unlessRefused(() => localStorage.getItem(key));
}

/**
 * Where storage is blocked, even naming it throws.
 * @template T
 * @param {() => T} access
 */
function unlessRefused(access) {
  try {
    return access();
  } catch {
    return null;
  }
}
