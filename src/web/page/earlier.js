// The work that the browser keeps besides what is on the screen, to open again or to forget.

import { byId, html, smallButton } from "./dom.js";

/** @typedef {import("./storage.js").Saved} Saved */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {string} id Of the panel.
 * @param {import("./store.js").Store<any, any>} store
 * @param {(work: any) => [name: string, size: string]} describe Work with no name is not listed.
 * @param {(saved: Saved) => void} open
 */
export function connectEarlier(id, store, describe, open) {
  const panel = byId(id, HTMLDetailsElement);

  function draw() {
    if (!panel.open) return;
    const items = store.earlier().flatMap(item);
    byId(`${id}-items`, HTMLElement).replaceChildren(...(items.length ? items : [html("li", {}, "There is none yet.")]));
  }

  /** @param {Saved} saved */
  function item(saved) {
    const [name, size] = unlessDamaged(saved);
    if (!name) return [];
    const forget = () => {
      if (!confirm(`Forget “${name}” for good?`)) return;
      store.forget(saved);
      draw();
      panel.querySelector("summary")?.focus();
    };
    // Another tab may have changed it since this list was drawn.
    const openLatest = () => {
      panel.querySelector("summary")?.focus({ preventScroll: true });
      open(store.earlier().find(({ key }) => key === saved.key) ?? saved);
    };
    const details = [size, WHEN.format(saved.changed)].filter(Boolean).join(" · ");
    const label = html("span", {}, html("b", { dir: "auto" }, name), html("small", {}, details));
    return html("li", {}, label, smallButton("Open", openLatest), smallButton("Forget", forget));
  }

  /** @param {Saved} saved */
  function unlessDamaged({ work }) {
    try {
      return describe(work);
    } catch {
      return [];
    }
  }

  store.onChange(({ opening }) => [opening], draw);
  panel.addEventListener("toggle", draw);
  addEventListener("storage", draw);
}
