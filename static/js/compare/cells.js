/** The compare page's second mode: one sentence through three recurrent cells. */

import { post } from "../lib/api.js";
import { fill } from "../lib/charts.js";
import { byId, element, pageScale } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { resolve } from "../models/library.js";
import { ModelMenu } from "../models/menu.js";
import { linkToRun } from "./half.js";

/** @import { CellComparison, CellsRequest } from "../server.js" */

export const SLOTS = /** @type {const} */ (["first", "second", "third"]);
/**
 * @typedef {Record<(typeof SLOTS)[number] | "sentence", string> & {gap: number | null}} CellsState
 */

const NARROWEST_CHART = 200;
const WIDEST_CHART = 4000;

export const selects = SLOTS.map((slot) => byId(slot, HTMLSelectElement));
export const slider = byId("gap", HTMLInputElement);
const menus = selects.map((select) => new ModelMenu(select));

/** A chart's width in the server's units. */
export function chartWidth() {
  return clamp(
    Math.floor(byId("gradients").clientWidth / pageScale()),
    NARROWEST_CHART,
    WIDEST_CHART,
  );
}

/**
 * @param {CellsState} state
 * @returns {Promise<CellComparison>}
 */
export async function askCells(state) {
  const models = await Promise.all(SLOTS.map((slot) => resolve(state[slot])));
  /** @type {CellsRequest} */
  const request = { sentence: state.sentence, gap: state.gap, models, width: chartWidth() };
  return post("compare/cells", request);
}

/**
 * @param {CellComparison} comparison
 * @param {CellsState} state
 */
export function showCells(comparison, state) {
  comparison.cells.forEach(({ name, title, headline, reason, chart }, place) => {
    const slot = SLOTS[place];
    menus[place].show(state[slot], title);
    selects[place].options[0].text = state[slot] === "auto" ? `Auto: ${title}` : "Automatic";
    byId(`${slot}-caption`).replaceChildren(element("b", {}, headline), " ", reason);
    byId(`${slot}-run`, HTMLAnchorElement).href = linkToRun(
      "recurrent",
      comparison.sentence,
      name || state[slot],
    );
    fill(byId(`${slot}-chart`), chart);
  });
  byId("gradients-caption").textContent = comparison.caption;
  byId("accuracy-caption").textContent = comparison.accuracy_caption;
  fill(byId("gradients"), comparison.gradients);
  fill(byId("accuracy"), comparison.accuracy);
  byId("cells").dataset.sentence = comparison.sentence;
}
