// Requests to the server, and whether it still answers.

/** @typedef {Record<string, string | number>} Query */
/** @typedef {{signal?: AbortSignal, patienceMs?: number}} Limits */

/** A file waits its turn behind other people's. */
const PATIENCE_MS = 120_000;
/** How often the server is checked while a reply is awaited, or while it is down. */
const CHECK_INTERVAL_MS = 2000;
const CHECK_PATIENCE_MS = 5000;

/** The server has said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error: string}} reply
   */
  constructor(status, reply) {
    super(reply.error);
    this.status = status;
    this.reply = reply;
  }
}

/** No reply came, so the request may or may not have taken effect. */
export class NoReply extends Error {
  /** @param {unknown} [cause] */
  constructor(cause) {
    super("The server did not answer. Try again.", { cause });
  }
}

/** The defaults, until the server has given its own. */
export const limits = { max_seconds: 60, max_body_bytes: 8 << 20 };

/** Fires `up` when the server first answers or answers again, and `down` when it stops. */
export const server = new EventTarget();

let lastEvent = "";
let isChecking = false;

export async function checkServer() {
  if (isChecking) return;
  isChecking = true;
  const status = await fetch("/api/status", { signal: AbortSignal.timeout(CHECK_PATIENCE_MS) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  isChecking = false;
  if (status) Object.assign(limits, status);
  else setTimeout(checkServer, CHECK_INTERVAL_MS);
  const event = status ? "up" : "down";
  if (event !== lastEvent) server.dispatchEvent(new Event((lastEvent = event)));
}

/**
 * Awaits the network, and meanwhile checks that the server is alive.
 * @template T
 * @param {Promise<T>} transfer
 * @returns {Promise<T>}
 */
export async function received(transfer) {
  const checks = setInterval(checkServer, CHECK_INTERVAL_MS);
  try {
    return await transfer;
  } catch (error) {
    if (isCancellation(error)) throw error;
    checkServer();
    throw new NoReply(error);
  } finally {
    clearInterval(checks);
  }
}

/**
 * Resolves when an accepted reply starts. Its body is to be awaited through `received`.
 * @param {string} path
 * @param {Query} query
 * @param {Blob | string} body
 * @param {Limits} limits
 */
export async function post(path, query, body = "", { signal, patienceMs = PATIENCE_MS } = {}) {
  const parameters = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const request = {
    method: "POST",
    body: withinLimit(new Blob([body])),
    signal: AbortSignal.any([AbortSignal.timeout(patienceMs), ...(signal ? [signal] : [])]),
  };
  const response = await received(fetch(`${path}?${parameters}`, request));
  if (response.ok) return response;
  // A proxy's own errors are not JSON.
  const reply = await response.json().catch(() => null);
  throw new Refusal(response.status, reply?.error ? reply : { error: `the server failed, with status ${response.status}` });
}

/** @param {Parameters<typeof post>} request */
export async function postForJson(...request) {
  return received((await post(...request)).json());
}

/**
 * The server would refuse too, but a browser that is still sending does not hear why.
 * @param {Blob} bytes
 */
export function withinLimit(bytes) {
  if (bytes.size <= limits.max_body_bytes) return bytes;
  throw new Refusal(413, { error: `this is larger than the limit of ${limits.max_body_bytes / 2 ** 20} MiB` });
}

/**
 * Ends a game or a search, even if the page is closing. Both also end by themselves.
 * @param {string | null} location
 */
export function end(location) {
  if (location) fetch(location, { method: "DELETE", keepalive: true }).catch(() => {});
}

/**
 * Whether the same request may succeed later.
 * @param {Error | null} error
 */
export function isTemporary(error) {
  return error instanceof NoReply || (error instanceof Refusal && (error.status >= 500 || error.status === 408));
}

/**
 * Runs `work`, and hands over why it failed. Work that was called off has not failed.
 * @param {() => Promise<unknown>} work
 * @param {(error: Error) => void} onFailure
 */
export async function attempt(work, onFailure) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (!isCancellation(error)) onFailure(error);
  }
}

/** @param {unknown} error */
function isCancellation(error) {
  return error instanceof Error && error.name === "AbortError";
}

export function freshSeed() {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}
