/** Keys that drive the player, as a keyboard or a clicker sends them. */

import { byId, within } from "../lib/dom.js";

// Controls that are used once, after which the user wants the player again.
const PASSING_BUTTONS =
  ".timeline :is(button, [type=range], [type=checkbox]), .asides button, [data-predict], #present, #view, #theme, #dismiss, #about button";
const PASSING_LISTS = "#speed, [data-target]";

/** From here the keys drive the player. */
export function focusStage() {
  byId("stage").focus({ preventScroll: true });
}

/** @param {import("./player.js").Player} player */
export function bindKeys(player) {
  /** @type {Record<string, () => void>} */
  const actions = {
    " ": () => player.toggle(),
    ArrowRight: () => player.next(),
    ArrowLeft: () => player.back(),
    PageDown: () => player.next(),
    PageUp: () => player.back(),
    Home: () => player.seek(0),
    End: () => player.skipToVerdict(),
  };
  addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (within(event, ownersOf(event.key))) return;
    event.preventDefault();
    action();
  });
  // A clicked control would keep the focus, and Space would press it again instead of pausing.
  // Someone who goes through a list by key keeps their place in it.
  let keyIsDown = false;
  addEventListener("keydown", () => (keyIsDown = true), { capture: true });
  for (const type of ["keyup", "pointerdown"]) addEventListener(type, () => (keyIsDown = false));
  addEventListener("click", (event) => {
    if (event.detail && within(event, PASSING_BUTTONS)) focusStage();
  });
  addEventListener("change", (event) => {
    if (!keyIsDown && within(event, PASSING_LISTS)) focusStage();
  });
}

/**
 * The controls that have their own use for a key.
 * @param {string} key
 */
export function ownersOf(key) {
  if (key.startsWith("Page")) return "dialog, textarea";
  if (key === " ") return "dialog, input:not([type=range]), textarea, select, button, summary";
  if (key.startsWith("Arrow")) return "dialog, input, textarea, select:not(#speed, #model)";
  return "dialog, input, textarea, select";
}
