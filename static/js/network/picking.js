/** Picking a number to explain: by click, tap or key, on the stage or in the working. */

import { byId, within } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { bindPointing } from "../player/pointing.js";
import { showPortrait } from "../player/portrait.js";

const MOST_PINNED = 12;
// For the arrow keys, a pixel to the side counts as this many ahead.
const SIDEWAYS_COST = 3;
/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {import("./session.js").Session} session */
export function bindPicking(session) {
  const { stage } = session.playerView;
  const cursor = byId("cursor");

  /** @param {string | null | undefined} address */
  function pick(address) {
    if (!address) {
      if (session.state.select) session.change({ select: null });
      return;
    }
    session.player.pause();
    const pinned = [...session.state.pinned.filter((other) => other !== address), address];
    dispatchEvent(new Event("pick"));
    session.change({ select: address, pinned: pinned.slice(-MOST_PINNED), arithmetic: true });
    session.playerView.reveal();
  }

  /** @param {string | undefined} address */
  function point(address) {
    const targets = stage.targets();
    const target =
      targets.find((other) => other.address === address) ??
      targets.find((other) => other.round) ??
      targets.at(0);
    if (!target) return;
    cursor.dataset.address = target.address;
    cursor.ariaLabel = `Neuron ${target.text}. Arrow keys move, Enter explains.`;
    cursor.style.cssText = `left:${target.x}px;top:${target.y}px;--size:${target.size}px`;
    showPortrait(session.playerView, target.address, target);
  }

  bindPointing(session.playerView, pick);
  cursor.onblur = () => showPortrait(session.playerView);
  byId("unselect").onclick = () => pick(null);
  addEventListener("click", (event) => {
    const address = within(event, "[data-address]")?.dataset.address ?? heatmapCell(event);
    if (address) pick(address);
  });
  cursor.onfocus = () => point(cursor.dataset.address);
  session.listen(() => {
    if (document.activeElement === cursor) point(cursor.dataset.address);
  });
  cursor.onkeydown = (event) => {
    const targets = stage.targets();
    const from = targets.find(({ address }) => address === cursor.dataset.address);
    if (!targets.length || !DIRECTIONS[event.key]) return;
    event.preventDefault();
    // The neuron that it was on may have left the stage.
    if (!from) return point(undefined);
    const others = targets.filter(({ address }) => address !== from.address);
    point((nearest(from, others, DIRECTIONS[event.key]) ?? from).address);
  };
  byId("working").onkeydown = (event) => {
    const heatmap = within(event, ".heat");
    if (heatmap && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      pick(`${heatmap.dataset.prefix}.0.0`);
    }
    // After a click the arrows still step through the beats;
    // they move here only for keyboard users.
    const cell = within(event, "button.cell:focus-visible");
    if (!cell || !DIRECTIONS[event.key]) return;
    event.preventDefault();
    const cells = [...byId("working").querySelectorAll("button.cell")].map(centre);
    /** @type {HTMLElement | undefined} */ (
      nearest(centre(cell), cells, DIRECTIONS[event.key])?.element
    )?.focus();
  };
  addEventListener("pointerup", (event) => within(event, "#working button.cell")?.blur());
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape") return;
      showPortrait(session.playerView);
      if (!session.state.select || document.querySelector("dialog[open], :popover-open")) return;
      event.stopImmediatePropagation();
      pick(null);
    },
    { capture: true },
  );
}

/** @param {Element} element */
function centre(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { element, x: left + width / 2, y: top + height / 2 };
}

/**
 * The closest of some places in one direction, favouring those straight ahead.
 * @template {{x: number, y: number}} T
 * @param {{x: number, y: number}} from
 * @param {T[]} places
 * @param {number[]} direction
 * @returns {T | undefined}
 */
function nearest(from, places, [dx, dy]) {
  const ahead = (/** @type {T} */ { x, y }) => (x - from.x) * dx + (y - from.y) * dy;
  const cost = (/** @type {T} */ to) =>
    ahead(to) + SIDEWAYS_COST * Math.abs((to.x - from.x) * dy + (to.y - from.y) * dx);
  return places.filter((to) => ahead(to) > 1).sort((a, b) => cost(a) - cost(b))[0];
}

/**
 * The address of the heatmap cell that was clicked, if one was.
 * @param {MouseEvent} event
 */
function heatmapCell(event) {
  const heatmap = within(event, "svg.heat");
  if (!(heatmap instanceof SVGSVGElement)) return undefined;
  const { width, height } = heatmap.viewBox.baseVal;
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    heatmap.getScreenCTM()?.inverse(),
  );
  const row = clamp(Math.floor(at.y), 0, height - 1);
  const column = clamp(Math.floor(at.x), 0, width - 1);
  const { prefix, flip } = heatmap.dataset;
  return flip === "1" ? `${prefix}.${column}.${row}` : `${prefix}.${row}.${column}`;
}
