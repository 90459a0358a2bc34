// Shows the puzzle that the address names.

import * as lights from "./lights.js";
import * as shapeshifter from "./shapeshifter.js";
import "./skeleton.js";

/** The first games, which are dealt only once they are looked at. */
const undealt = new Map([
  ["lights", lights.newGame],
  ["shapeshifter", shapeshifter.newGame],
]);

function show() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.getAttribute("href") === location.hash) ?? links[0];
  const name = current.getAttribute("href")?.slice(1) ?? "";
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  for (const view of document.querySelectorAll("[data-view]")) {
    view.toggleAttribute("hidden", view.getAttribute("data-view") !== name);
  }
  document.title = `${current.textContent} · klique`;
  undealt.get(name)?.();
  undealt.delete(name);
}

addEventListener("hashchange", show);
// A page that comes back from the browser's history has given up its games.
addEventListener("pageshow", (event) => event.persisted && location.reload());
show();
