// Keeps something that the server works out, such as a list's reading, in step with the page.

export class Refresher {
  #work;
  #newest = new AbortController();
  #running = Promise.resolve();
  /** @type {number | null} */
  #timer = null;

  /** @param {(signal: AbortSignal) => Promise<void>} work Called off when it is outdated. */
  constructor(work) {
    this.#work = work;
  }

  /** @param {number} pauseMs Further calls within this time replace this one. */
  refresh(pauseMs = 0) {
    this.#newest.abort();
    clearTimeout(this.#timer ?? undefined);
    this.#timer = setTimeout(() => this.#run(), pauseMs);
  }

  /** Cuts any pause short, and resolves when nothing is left to refresh. */
  async settle() {
    let awaited;
    while (this.#timer !== null || awaited !== this.#running) {
      if (this.#timer !== null) this.#run();
      await (awaited = this.#running);
    }
  }

  #run() {
    clearTimeout(this.#timer ?? undefined);
    this.#timer = null;
    this.#newest = new AbortController();
    this.#running = this.#work(this.#newest.signal);
  }
}
