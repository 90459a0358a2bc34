// The ways in for a game of the player's own: a paste, a typed text, a file.

import { byId, onFile, onPress } from "./dom.js";

/**
 * @param {string} prefix Of the controls' ids.
 * @param {import("./game.js").Game<any, any>} game
 * @param {string} noun What the player calls the thing that is loaded.
 * @param {() => void} onLoaded
 */
export function connectLoader(prefix, game, noun, onLoaded = () => {}) {
  const area = byId(`${prefix}-view`, HTMLElement);
  const box = byId(`${prefix}-text`, HTMLTextAreaElement);
  /** The text that was last tried. */
  let tried = "";

  /** @param {string} title */
  function loadText(title) {
    const text = (tried = box.value);
    if (!text.trim()) return game.store.update({ setupError: new Error(`First paste a ${noun} into the box.`) });
    return game.start({ title, body: text }, () => {
      // The next level's page must not be pasted into this one's.
      if (box.value === text) box.value = "";
      onLoaded();
    });
  }

  onPress(byId(`${prefix}-load`, HTMLButtonElement), () => loadText(`Your ${noun}`));
  box.addEventListener("input", (event) => {
    game.store.update({ setupError: null });
    if (event instanceof InputEvent && ["insertFromPaste", "insertFromDrop"].includes(event.inputType)) loadText(`Pasted ${noun}`);
  });
  document.addEventListener("paste", (event) => {
    if (area.hidden || event.target instanceof HTMLInputElement) return;
    if (event.target === box) {
      // What is pasted replaces a text that was refused.
      if (box.value === tried) box.select();
      return;
    }
    event.preventDefault();
    box.value = event.clipboardData?.getData("text") ?? "";
    loadText(`Pasted ${noun}`);
  });
  const [button, picker] = [byId(`${prefix}-open`, HTMLButtonElement), byId(`${prefix}-file`, HTMLInputElement)];
  onFile({ area, button, picker }, (file) => game.start({ title: file.name, body: file }, onLoaded));
}
