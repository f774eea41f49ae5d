/** A lesson's steps on the recurrent and feedforward pages: their beats and their panels. */

import { showPanel } from "../drawer/show-panel.js";
import { readLink } from "../lib/link.js";
import { FIELDS } from "../network/state.js";

/** @param {import("../server.js").LessonStep} step */
function beatsOf({ fragment, ending }) {
  const [opening, closing] = [fragment, ending].map((link) => readLink(FIELDS, link).state);
  return { first: opening.beat ?? 0, last: closing.beat ?? 0, select: opening.select };
}

/**
 * @param {import("../network/session.js").Session} session
 * @param {(fragment: string) => Promise<unknown>} follow
 * @returns {import("./lesson.js").Host}
 */
export function networkHost(session, follow) {
  const { player } = session;
  /** @type {((value?: unknown) => void)[]} */
  const waiting = [];
  session.listen(() => {
    for (const resume of waiting.splice(0)) resume();
  });

  return {
    follow,
    showPanel,
    fragment: () => session.fragment(),
    isChanged: () => session.shown.edits.length > 0,

    async followStep(fragment, answered) {
      const drawn = new Promise((resume) => waiting.push(resume));
      // Under Predict a step asks, even if the one before it ended on the same beat.
      player.asking = readLink(FIELDS, fragment).state.predict;
      if ((await follow(fragment)) === "overtaken") await drawn;
      if (answered && player.asking) player.next();
      session.playerView.reveal();
    },

    forward(step) {
      const { first, last } = beatsOf(step);
      const left = player.asking || (first <= player.beat && player.beat < last);
      if (left) player.next();
      return left;
    },

    back(step) {
      const { first, last, select } = beatsOf(step);
      // Play may have gone on past the step.
      if (player.beat > last) player.seek(last);
      else if (player.beat > first || player.hasRevealed) player.back();
      else return false;
      if (select && player.beat === first) session.change({ select });
      return true;
    },
  };
}
