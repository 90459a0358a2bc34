// A solution's moves, as a list to read or copy.

import { byId, html, onPress, say } from "./dom.js";

/** @typedef {{text: string, isMade: boolean, picture?: Element}} Step */

export class SolutionList {
  #prefix;
  #panel;
  #list;
  /** @type {Step[]} */
  #steps = [];

  /**
   * @param {string} prefix Of its elements' ids.
   * @param {() => void} onDiscard
   */
  constructor(prefix, onDiscard) {
    this.#prefix = prefix;
    this.#panel = byId(`${prefix}-solution`, HTMLElement);
    this.#list = byId(`${prefix}-moves`, HTMLElement);
    onPress(byId(`${prefix}-copy`, HTMLButtonElement), () => this.#copy());
    onPress(byId(`${prefix}-discard`, HTMLButtonElement), onDiscard);
  }

  /** @param {Step[]} steps */
  draw(steps) {
    this.#steps = steps;
    const next = steps.findIndex(({ isMade }) => !isMade);
    const items = steps.map(({ text, isMade, picture = "" }, index) =>
      html("li", index === next ? { "aria-current": "step" } : {}, isMade ? html("s", {}, text) : text, picture),
    );
    this.#list.replaceChildren(...items);
    this.#panel.hidden = steps.length === 0;
    // Unlike scrollIntoView, this leaves the board where it is.
    if (next >= 0) this.#list.scrollTop = items[next].offsetTop - this.#list.clientHeight / 3;
    say(`${this.#prefix}-copied`, "");
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.#steps.map(({ text }, index) => `${index + 1}. ${text}\n`).join(""));
      say(`${this.#prefix}-copied`, "Copied.");
    } catch {
      // A page that comes over plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(this.#list);
      say(`${this.#prefix}-copied`, "The moves are selected, for you to copy.");
    }
  }
}
