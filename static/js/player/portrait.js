/** The tooltip that says what a neuron responds to. */

import { byId } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";

// Pixels between the tooltip and what it describes, which leaves a neuron in sight.
const GAP = 14;
const POINTER_SIZE = 28;

/**
 * Describe the unit at an address, or hide the tooltip if there is nothing to say.
 * @param {import("./view.js").PlayerView} view
 * @param {string} [address] `layer.name.step.row.unit`
 * @param {{x: number, y: number, size?: number}} [place] on the stage, in pixels
 */
export function showPortrait({ stage, player }, address, place) {
  const tooltip = byId("portrait");
  const fields = (address ?? "").split(".").map(Number);
  const [layer, unit] = [fields[0], fields[fields.length - 1]];
  const text = stage.isUnit(address) && player.storyboard?.outline.portraits[layer]?.[unit];
  tooltip.textContent = text ? `Unit ${unit + 1}. ${text}` : "";
  tooltip.hidden = !text;
  if (!text || !place) return;

  const { x, y, size = POINTER_SIZE } = place;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const reach = size / 2 + GAP;
  const above = y - reach - height;
  tooltip.style.left = `${clamp(x - width / 2, 0, byId("stage").clientWidth - width)}px`;
  tooltip.style.top = `${above >= 0 ? above : y + reach}px`;
}
