// A game that is played on the server, for as long as the page is open.

import { end, post } from "./api.js";
import { reporting } from "./dom.js";

/** The server ends a game that has been idle for five times as long. */
const TOUCH_MS = 2 * 60_000;

/** @template View */
export class Game {
  /** @type {string | null} */
  location = null;
  #path;
  #alert;
  #queue = Promise.resolve();

  /**
   * @param {string} path Where games start.
   * @param {string} idleEvent An event that changes nothing.
   * @param {HTMLElement} alert
   */
  constructor(path, idleEvent, alert) {
    this.#path = path;
    this.#alert = alert;
    // If it fails, so will the next move, which says why.
    setInterval(() => this.location && this.send(idleEvent).catch(() => {}), TOUCH_MS);
    addEventListener("pagehide", () => end(this.location));
  }

  /**
   * Runs `work` after all earlier work, so that quick moves keep their order.
   * @param {() => Promise<unknown>} work
   */
  inTurn(work) {
    this.#queue = this.#queue.then(() => reporting(this.#alert, work));
  }

  /**
   * Replaces the game, unless the new one is refused.
   * @param {import("./api.js").Query} query
   * @param {Blob | string} body
   * @returns {Promise<View>}
   */
  async start(query, body = "") {
    const response = await post(this.#path, query, body);
    end(this.location);
    this.location = response.headers.get("Location");
    return response.json();
  }

  /**
   * @param {string | object} event
   * @returns {Promise<View>}
   */
  async send(event) {
    if (!this.location) throw new Error("First start a new game.");
    return (await post(this.location, {}, JSON.stringify(event))).json();
  }
}
