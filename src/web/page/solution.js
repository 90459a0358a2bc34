// A solution's moves, as a list to read or copy.

import { byId, html, onPress, say } from "./dom.js";

/** @typedef {{text: string, isMade?: boolean, picture?: Element}} Step */

export class SolutionList {
  #prefix;
  #panel;
  #list;
  /** @type {Step[]} */
  #steps = [];
  #isFollowed = true;

  /**
   * @param {string} prefix Of its elements' ids.
   * @param {() => void} onDiscard
   */
  constructor(prefix, onDiscard) {
    this.#prefix = prefix;
    this.#panel = byId(`${prefix}-solution`, HTMLElement);
    this.#list = byId(`${prefix}-moves`, HTMLElement);
    onPress(byId(`${prefix}-copy`, HTMLButtonElement), () => this.#copy());
    onPress(byId(`${prefix}-discard`, HTMLButtonElement), () => {
      onDiscard();
      // The button has gone with the list.
      byId(`${prefix}-solve`, HTMLElement).focus();
    });
  }

  /**
   * @param {Step[]} steps
   * @param {number} next The index of the step to make, or -1 if none leads on from the board.
   */
  draw(steps, next) {
    this.#steps = steps;
    this.#isFollowed = next >= 0;
    const items = steps.map(({ text, isMade, picture = "" }, index) =>
      html("li", index === next ? { "aria-current": "step" } : {}, isMade ? html("s", {}, text) : text, picture),
    );
    this.#list.replaceChildren(...items);
    this.#panel.hidden = steps.length === 0;
    // Unlike scrollIntoView, this leaves the board where it is.
    if (next >= 0) this.#list.scrollTop = items[next].offsetTop - this.#list.clientHeight / 3;
    say(`${this.#prefix}-copied`, "");
  }

  /** What is copied wins as it stands: from the present board or, failing that, from the first. */
  async #copy() {
    const lines = this.#steps.flatMap(({ text, isMade }, index) => (isMade && this.#isFollowed ? [] : `${index + 1}. ${text}\n`));
    const which = this.#isFollowed ? "the moves that are left" : "all the moves, from the start of the game";
    try {
      await navigator.clipboard.writeText(lines.join(""));
      say(`${this.#prefix}-copied`, `Copied ${which}.`);
    } catch {
      // A page that comes over plain HTTP from another machine has no clipboard.
      const text = html("span", { class: "lines" }, lines.join(""));
      byId(`${this.#prefix}-copied`, HTMLElement).replaceChildren(`Here are ${which}, selected for you to copy.`, text);
      getSelection()?.selectAllChildren(text);
    }
  }
}
