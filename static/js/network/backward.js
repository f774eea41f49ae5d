/** The buttons that continue the timeline backward and take a step of gradient descent. */

import { Refusal, persist, post } from "../lib/api.js";
import { byId, say } from "../lib/dom.js";
import { keep } from "../models/library.js";
import { focusStage } from "../player/keys.js";
import { sameLoss } from "./state.js";

const FEWEST_DIGITS = 3;
const MOST_DIGITS = 15;

/** @param {import("./session.js").Session} session */
export function bindBackward(session) {
  const rate = byId("rate", HTMLInputElement);
  const clip = byId("clip", HTMLInputElement);
  const backward = byId("backward");

  function follow() {
    const outline = session.player.storyboard?.outline;
    if (!outline) return;
    const atLoss = outline.loss !== null && session.player.beat >= outline.verdict_beat;
    const going = session.shown.backward && outline.loss !== null;
    backward.hidden = going || !atLoss;
    byId("skip").hidden = going || atLoss;
    byId("skip").textContent = outline.written ? "Skip to the end" : "Skip to verdict";
    byId("descent").hidden = !going;
  }

  backward.onclick = () => {
    const beat = session.player.storyboard?.length ?? 0;
    session.change({ backward: true, select: null, beat }, session.autoplay());
    focusStage();
    session.playerView.reveal();
  };
  rate.onchange = () => {
    if (rate.reportValidity()) session.change({ rate: rate.valueAsNumber });
  };
  clip.onchange = () => session.change({ clip: clip.checked ? 1 : 0 });
  byId("descent").onsubmit = async (event) => {
    event.preventDefault();
    const { shown } = session;
    const was = session.player.storyboard?.outline.loss ?? null;
    const request = { ...(await session.recipe()), rate: rate.valueAsNumber };
    try {
      /** @type {import("../server.js").Update | null} */
      const update = await persist(
        () => post("update", request),
        () => sameLoss(session.state, shown),
        say,
      );
      if (!update) return;
      // Where nothing plays by itself, the first beat would be an empty stage.
      const options = session.autoplay();
      const beat = options.play ? 0 : (session.player.storyboard?.outline.verdict_beat ?? 0);
      // New weights would draw another text, whose loss says nothing of this update.
      const { written = null, targets = [] } = session.player.storyboard?.outline ?? {};
      const kept = update.model && (await keep(update.model, { listed: false }));
      const patch = {
        // A new model would otherwise get its own verdict for the true label.
        ...(kept && { model: kept.ref, target: written ? [] : targets }),
        edits: update.edits,
        chosen: shown.write ? (written ?? []) : [],
        was,
        select: null,
        beat,
      };
      await session.history.alter(patch, options);
      if (kept?.problem) say(kept.problem);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message);
    }
  };

  session.playerView.onBeat(follow);
  session.listen(() => {
    const { was } = session.shown;
    const loss = session.player.storyboard?.outline.loss ?? null;
    if (document.activeElement !== rate) rate.value = String(session.shown.rate);
    clip.checked = session.shown.clip > 0;
    byId("progress").textContent = was === null || loss === null ? "" : progress(was, loss);
  });
}

/**
 * The loss before an update and after it, with enough digits to tell them apart.
 * @param {number} before
 * @param {number} after
 */
function progress(before, after) {
  let digits = FEWEST_DIGITS;
  while (
    before !== after &&
    digits < MOST_DIGITS &&
    before.toPrecision(digits) === after.toPrecision(digits)
  )
    digits += 1;
  return `Loss ${before.toPrecision(digits)} → ${after.toPrecision(digits)}`;
}
