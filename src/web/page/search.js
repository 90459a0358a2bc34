// One search on the server, which lasts no longer than its connection.

import { NoReply, end, post, received } from "./api.js";

/** Beyond the search's own time, for its upload and its turn. */
const SPARE_MS = 120_000;
/** A server that takes longer to stop a search has stalled. */
const STOP_PATIENCE_MS = 5000;

/**
 * @template Better A line for a better solution.
 * @template {{outcome: string}} Last
 */
export class Search {
  #connection = new AbortController();
  /** @type {Response | null} */
  #response = null;
  #isStopped = false;

  /**
   * Resolves once the server has accepted the search.
   * @param {string} path
   * @param {import("./api.js").Query} query
   * @param {Blob | string} body
   */
  async start(path, query, body = "") {
    const patienceMs = SPARE_MS + 1000 * Math.max(0, Math.round(Number(query.time) || 0));
    this.#response = await post(path, query, body, { signal: this.#connection.signal, patienceMs });
    if (this.#isStopped) this.stop();
  }

  /**
   * @param {(line: Better) => void} onBetter
   * @returns {Promise<Last>}
   */
  async follow(onBetter = () => {}) {
    const reader = this.#response?.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    while (reader) {
      const { done, value } = await received(reader.read());
      if (done) break;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines.map((text) => JSON.parse(text))) {
        this.#connection.signal.throwIfAborted();
        if ("outcome" in line) return line;
        onBetter(line);
      }
    }
    throw new NoReply();
  }

  /** Asks for the last line now. */
  stop() {
    this.#isStopped = true;
    end(this.#response?.headers.get("Location") ?? null);
    setTimeout(() => this.cancel(), STOP_PATIENCE_MS);
  }

  /** Leaves without it. */
  cancel() {
    this.#connection.abort();
  }
}
