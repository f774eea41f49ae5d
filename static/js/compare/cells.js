/** One sentence through three recurrent cells. */

import { post } from "../lib/api.js";
import { replot } from "../lib/charts.js";
import { byId } from "../lib/dom.js";
import { lanesRequest, showLanes } from "./lanes.js";

/**
 * @param {import("./state.js").State} state
 * @returns {Promise<() => void>} what draws the answer
 */
export async function askCells(state) {
  /** @type {import("../server.js").CellsRequest} */
  const request = { sentence: state.sentence, ...(await lanesRequest(state)) };
  /** @type {import("../server.js").CellComparison} */
  const comparison = await post("compare/cells", request);
  return () => {
    showLanes(comparison, state);
    byId("gradients-caption").textContent = comparison.caption;
    replot(byId("gradients"), comparison.gradients);
  };
}
