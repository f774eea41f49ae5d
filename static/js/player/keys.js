/** Keys that drive the player, as a keyboard or a clicker sends them. */

import { within } from "../lib/dom.js";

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
    End: () => player.seek(player.storyboard?.outline.verdict_beat ?? 0),
  };
  addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (within(event, ownersOf(event.key))) return;
    event.preventDefault();
    action();
  });
  // A clicked button would keep the focus, and Space would press it again instead of pausing.
  addEventListener("click", (event) => {
    if (event.detail)
      within(
        event,
        ".timeline :is(button, input), [data-example], #present, #view, #theme",
      )?.blur();
  });
}

/**
 * The controls that have their own use for a key.
 * @param {string} key
 */
function ownersOf(key) {
  if (key.startsWith("Page")) return "dialog, textarea";
  if (key === " ") return "dialog, input:not([type=range]), textarea, select, button, summary";
  return "dialog, input, textarea, select";
}
