// Requests to the server.

/** @typedef {Record<string, string | number>} Query */

const UNREACHABLE = "The server does not answer. Is klique serve still running?";

/** @type {{max_seconds: number, max_body_bytes: number}} */
export const limits = await (await fetch("/api/status")).json();

/**
 * Rejects with the server's own words if it refuses.
 * @param {string} path
 * @param {Query} query
 * @param {Blob | string} body
 * @param {AbortSignal | null} signal
 */
export async function post(path, query, body = "", signal = null) {
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
  const request = { method: "POST", body: withinLimit(new Blob([body])), signal };
  const response = await fetch(`${path}?${new URLSearchParams(pairs)}`, request).catch(explain);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `Error ${response.status}.` }));
  throw new Error(refusal.error);
}

/**
 * The server would refuse too, but a browser that is still sending does not hear why.
 * @param {Blob} bytes
 */
export function withinLimit(bytes) {
  if (bytes.size <= limits.max_body_bytes) return bytes;
  throw new Error(`This is larger than the limit of ${limits.max_body_bytes / 2 ** 20} MiB.`);
}

/**
 * Ends a game or a search, even if the page is closing. Both also end by themselves.
 * @param {string | null} location
 */
export function end(location) {
  if (location) fetch(location, { method: "DELETE", keepalive: true }).catch(() => {});
}

export function freshSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

/**
 * @param {Error} error
 * @returns {never}
 */
function explain(error) {
  throw error.name === "AbortError" ? error : new Error(UNREACHABLE, { cause: error });
}

/** One search on the server, which lasts no longer than its connection. */
export class Search {
  #connection = new AbortController();
  /** @type {string | null} */
  #location = null;
  #isStopped = false;

  /**
   * Starts the search, and yields its lines.
   * @param {string} path
   * @param {Query} query
   * @param {Blob | string} body
   * @returns {AsyncGenerator<unknown>}
   */
  async *lines(path, query, body = "") {
    const { signal } = this.#connection;
    const response = await post(path, query, body, signal);
    this.#location = response.headers.get("Location");
    if (this.#isStopped) this.stop();
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    while (reader) {
      const { done, value } = await reader.read().catch(explain);
      if (done) return;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        signal.throwIfAborted();
        yield JSON.parse(line);
      }
    }
  }

  /** Asks for the last line now. */
  stop() {
    this.#isStopped = true;
    end(this.#location);
  }

  /** Leaves without it. */
  cancel() {
    this.#connection.abort();
  }
}
