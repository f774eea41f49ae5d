/** Presenting a network, and “Predict, then reveal”. */

import { within } from "../lib/dom.js";
import { bindPresenting } from "../player/present.js";

/** @param {import("./session.js").Session} session */
export function bindPresenter(session) {
  function predict() {
    // The player is told at once, or a quick press would give the next answer away.
    session.player.predicting = !session.state.predict;
    // A number cannot be predicted without those that go into it.
    const arithmetic = session.state.arithmetic || session.player.predicting;
    session.change({ predict: session.player.predicting, arithmetic });
  }

  bindPresenting({
    present: (present) => session.change({ present }),
    pause: () => session.player.pause(),
    letters: { p: predict },
  });
  addEventListener("click", (event) => {
    if (within(event, "[data-predict]")) predict();
  });
  session.listen(() => {
    for (const button of document.querySelectorAll("[data-predict]"))
      button.ariaPressed = String(session.shown.predict);
  });
}
