/** The tooltip that says what a neuron responds to. */

import { byId } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";

// The names of weights begin with W, U or b, and those of gradients and their shares with d or s.
const NOT_A_NEURON = /^[WUbds]/;
// Pixels between the tooltip and what it describes, which leaves a neuron in sight.
const GAP = 14;
const POINTER_SIZE = 28;

/**
 * Describe the unit at an address, or hide the tooltip if there is nothing to say.
 * @param {string[][]} portraits by layer and unit
 * @param {string} [address] `layer.name.step.row.unit`
 * @param {{x: number, y: number, size?: number}} [place] on the stage, in pixels
 */
export function showPortrait(portraits, address, place) {
  const tooltip = byId("portrait");
  const [layer, name = "", , , unit] = (address ?? "").split(".");
  const text = NOT_A_NEURON.test(name) ? "" : portraits[Number(layer)]?.[Number(unit)];
  tooltip.textContent = text ?? "";
  tooltip.hidden = !text;
  if (!text || !place) return;

  const { x, y, size = POINTER_SIZE } = place;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const reach = size / 2 + GAP;
  const above = y - reach - height;
  tooltip.style.left = `${clamp(x - width / 2, 0, byId("stage").clientWidth - width)}px`;
  tooltip.style.top = `${above >= 0 ? above : y + reach}px`;
}
