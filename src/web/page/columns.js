// A table's own columns, each with a menu that says what it holds.

import { store } from "./crossword.js";
import { byId, html, setValue } from "./dom.js";
import { correct, isCorrectable } from "./intake.js";

/** @typedef {import("./intake.js").Column} Column */

/** @type {Record<string, string>} */
export const ROLES = { word: "Answer", clue: "Clue", points: "Points", skip: "Skip" };

const panel = byId("list-columns", HTMLElement);
/** The cells that the panel shows. Building it again would close a menu that is open. */
let drawn = "";

export function firstMenu() {
  return panel.querySelector("select");
}

function menus() {
  return [...panel.querySelectorAll("select")];
}

/**
 * @param {Column[] | undefined} columns
 * @param {string | undefined} chosen The roles that the user has given them, with commas between.
 */
function draw(columns = [], chosen) {
  const cells = JSON.stringify(columns.map(({ heading, samples }) => [heading, samples]));
  if (cells !== drawn) panel.replaceChildren(...columns.map(column));
  drawn = cells;
  menus().forEach((menu, index) => setValue(menu, chosen ? (chosen.split(",")[index] ?? "skip") : columns[index].role));
}

/**
 * @param {Column} column
 * @param {number} index
 */
function column({ heading, samples }, index) {
  const name = heading || `Column ${index + 1}`;
  const options = Object.entries(ROLES).map(([role, label]) => new Option(label, role));
  const menu = html("select", { "aria-label": `What “${name}” holds` }, ...options);
  return html("div", {}, menu, html("b", { dir: "auto" }, name), ...samples.map((cell) => html("span", { dir: "auto" }, cell)));
}

panel.addEventListener("change", () => correct({ columns: menus().map((menu) => menu.value).join() }));
store.watch((state) => [isCorrectable(state) ? state.intake?.contents.columns : undefined, state.intake?.source.options.columns], draw);
