/**
 * The clicker, while a lesson is presented. Each press does one thing, in its turn.
 * Presses are not kept while there is no step on screen, since nobody can tell what they would do.
 */

import { byId, within } from "../lib/dom.js";
import { ownersOf } from "../player/keys.js";
import { isPresenting } from "../player/present.js";

/**
 * @typedef {object} Slides
 * @property {() => boolean} isOpen whether a lesson is on screen or on its way
 * @property {() => Promise<unknown> | null} arrival of the step's picture; null with no step
 * @property {() => void} forward
 * @property {() => void} back
 */

/** @type {Record<string, "forward" | "back">} */
const MOVES = {
  PageDown: "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
};
// Presses made while the server was away must not all be acted on when it is back.
const STALE_MS = 8000;

/** @param {Slides} slides */
export function bindClicker(slides) {
  let queue = Promise.resolve();

  /** @param {"forward" | "back"} move */
  function press(move) {
    if (!slides.arrival()) return;
    const pressed = performance.now();
    queue = queue.then(async () => {
      await slides.arrival();
      if (slides.arrival() && performance.now() - pressed < STALE_MS) slides[move]();
    });
  }

  // On the document, it comes after the control that has the focus and before the player's keys.
  document.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move || !isPresenting() || !slides.isOpen()) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (within(event, ownersOf(event.key))) return;
    event.preventDefault();
    if (!event.repeat) press(move);
  });
  byId("slide-back").onclick = () => press("back");
  byId("slide-forward").onclick = () => press("forward");
}
