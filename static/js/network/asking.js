/** What the user asks of a network: to run the box's text, and with which true label. */

import { byId, within } from "../lib/dom.js";
import { focusStage } from "../player/keys.js";
import { FRESH_START } from "./state.js";

/**
 * @param {import("./session.js").Session} session
 * @param {import("./input-box.js").InputBox} input
 * @returns {() => Promise<void>} runs what is in the box
 */
export function bindAsking(session, input) {
  async function run() {
    const outcome = await session.change({ ...FRESH_START, ...input.typed() }, session.autoplay());
    // Typing may already have gone on.
    if (outcome !== "shown" || !byId("ask").contains(document.activeElement) || !input.isShown())
      return;
    focusStage();
    session.playerView.reveal();
  }

  /** @param {Event} event */
  function relabel(event) {
    const control = within(
      event,
      event.type === "click" ? "button[data-target]" : "select[data-target]",
    );
    const targets = session.player.storyboard?.outline.targets;
    if (!control || !targets) return;
    const { value } = /** @type {HTMLButtonElement} */ (control);
    session.change({ target: targets.with(Number(control.dataset.target), Number(value)) });
  }

  byId("ask").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  byId("explanation").onclick = byId("explanation").onchange = relabel;
  return run;
}
