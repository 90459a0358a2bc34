// Shows the puzzle that the address names.

import { checkServer, server } from "./api.js";
import * as documents from "./documents.js";
import { say } from "./dom.js";
import "./download.js";
import "./entries.js";
import "./intake-view.js";
import * as lights from "./lights.js";
import "./puzzle-view.js";
import * as shapeshifter from "./shapeshifter.js";

/** A puzzle is restored, or dealt, only once it is looked at. */
const unseen = new Map([
  ["skeleton", documents.enter],
  ["lights", lights.enter],
  ["shapeshifter", shapeshifter.enter],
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
  unseen.get(name)?.();
  unseen.delete(name);
}

server.addEventListener("down", () => {
  say("server-error", "The server does not answer. Is klique serve still running? You can go on when it is back.");
});
server.addEventListener("up", () => say("server-error", ""));
addEventListener("hashchange", show);
// A file that is dropped beside its target would take the page's place.
for (const event of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(event, (drag) => drag.dataTransfer?.types.includes("Files") && drag.preventDefault());
}
show();
checkServer();
