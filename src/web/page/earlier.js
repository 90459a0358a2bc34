// Earlier lists and their puzzles, which the browser keeps when another takes their place.

import { isBlank, store } from "./crossword.js";
import { byId, html, onPress, say, smallButton } from "./dom.js";

/** @typedef {import("./storage.js").Saved} Saved */

const NAME_LENGTH = 60;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const panel = byId("earlier", HTMLDetailsElement);

function draw() {
  if (!panel.open) return;
  const items = store.earlier().filter(nameOf).map(item);
  byId("earlier-items", HTMLElement).replaceChildren(...(items.length ? items : [html("li", {}, "There is none yet.")]));
}

/**
 * Work that is blank or damaged has none.
 * @param {Saved} saved
 * @returns {string}
 */
function nameOf({ work }) {
  try {
    const [{ name, text }] = work.lists;
    return work.look.title || name || text.trim().slice(0, NAME_LENGTH) || (work.puzzles.length ? "A puzzle" : "");
  } catch {
    return "";
  }
}

/** @param {Saved} saved */
function item(saved) {
  const name = nameOf(saved);
  const forget = () => {
    if (!confirm(`Forget “${name}” for good?`)) return;
    store.forget(saved);
    draw();
  };
  const label = html("span", {}, html("b", { dir: "auto" }, name), html("small", {}, WHEN.format(saved.changed)));
  return html("li", {}, label, smallButton("Open", () => open(saved)), smallButton("Forget", forget));
}

/** @param {Saved} [saved] */
function open(saved) {
  store.state.search?.cancel();
  store.open(saved);
  byId("list-text", HTMLElement).focus({ preventScroll: true });
  draw();
}

store.watch(
  ({ hasReplaced }) => [hasReplaced],
  (hasReplaced) => (byId("list-replaced", HTMLElement).hidden = !hasReplaced),
);
store.onChange(({ list }) => [list], draw);
store.watch(
  ({ storageTrouble }) => [storageTrouble],
  (trouble) => say("skeleton-storage", trouble),
);
panel.addEventListener("toggle", draw);
onPress(byId("list-put-back", HTMLButtonElement), () => open(store.parent()));
onPress(byId("list-new", HTMLButtonElement), () => {
  const { list, look } = store.state;
  if (isBlank(list) && store.state.puzzles.length === 0) return;
  store.state.search?.cancel();
  store.branch();
  // The author, the paper and the like are a maker's habits.
  store.update({ ...store.fresh(), look: { ...look, title: "", reveal: "" }, hasReplaced: true });
});
addEventListener("beforeunload", (event) => store.isAtRisk() && !isBlank(store.state.list) && event.preventDefault());
