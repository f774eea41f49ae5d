/** A writer's controls: the temperature, drawing again, choosing a token, and scoring a text. */

import { byId, within } from "../lib/dom.js";
import { focusStage } from "../player/keys.js";
import { FRESH_START } from "./state.js";

/** @import { State } from "./state.js" */

const SEEDS = 1_000_000;

/** @param {import("./session.js").Session} session */
export function bindWriting(session) {
  const slider = byId("temperature", HTMLInputElement);
  const { player } = session;
  let heating = false;

  /** The first beat of the step whose bars give the token at some place of what is written. */
  function beatOf(/** @type {number} */ place) {
    const { chapters = [], outline } = player.storyboard ?? {};
    const step = (outline?.typed ?? 0) + place + 1;
    return chapters.find((chapter) => chapter.step === step)?.first ?? 0;
  }

  /** The beat at which that token is drawn. */
  function drawOf(/** @type {number} */ place) {
    const { storyboard } = player;
    return storyboard?.endOfStep(storyboard.outline.typed + place + 1, 0) ?? 0;
  }

  /** @param {Partial<State>} patch */
  function writeAnew(patch) {
    const beat = session.shown.write ? beatOf(0) : 0;
    session.change({ ...FRESH_START, write: true, ...patch, beat }, replay());
  }

  /** Someone who is at the end of one text wants the end of the next. */
  function replay() {
    return hasFinished() ? { play: false, toVerdict: true } : session.autoplay();
  }

  function hasFinished() {
    return player.beat >= (player.storyboard?.outline.verdict_beat ?? Infinity);
  }

  /** One request at a time, and then one more if the slider has moved on. */
  async function heat() {
    showTemperature(slider.valueAsNumber);
    if (heating) return;
    heating = true;
    player.pause();
    for (
      let outcome = "shown";
      outcome === "shown" && session.shown.temperature !== slider.valueAsNumber;
    ) {
      const beat = Math.max(player.beat, drawOf(0));
      const patch = { temperature: slider.valueAsNumber, backward: false, select: null, beat };
      outcome = await session.change(patch, { play: false, toVerdict: hasFinished() });
    }
    heating = false;
  }

  /** @param {number} temperature */
  function showTemperature(temperature) {
    byId("temperature-now").textContent = temperature.toFixed(1);
  }

  /**
   * @param {number} place
   * @param {number} token
   */
  function choose(place, token) {
    const before = player.storyboard?.outline.written?.slice(0, place) ?? [];
    const patch = { ...FRESH_START, chosen: [...before, token], beat: drawOf(place) };
    session.change(patch, session.autoplay());
    focusStage();
  }

  slider.oninput = heat;
  byId("again").onclick = () => {
    const { draw, temperature } = session.state;
    // At temperature 0 every draw is the same.
    writeAnew({ draw: (draw + 1) % SEEDS, temperature: temperature || 1 });
  };
  byId("likeliest").onclick = () => writeAnew({ temperature: session.state.temperature ? 0 : 1 });
  byId("score").onclick = () =>
    session.change({ ...FRESH_START, write: !session.state.write }, replay());
  byId("working").addEventListener("click", (event) => {
    const bar = /** @type {HTMLButtonElement | null} */ (within(event, "[data-choose]"));
    if (bar) choose(Number(bar.dataset.choose), Number(bar.value));
  });
  byId("stage").addEventListener(
    "click",
    (event) => {
      const bar = session.playerView.stage.barAt(event);
      if (!bar || bar.choosing === null) return;
      event.stopImmediatePropagation();
      choose(bar.choosing, Number(bar.address.split(".").at(-1)));
    },
    { capture: true },
  );
  session.listen(() => {
    const { write, temperature } = session.shown;
    byId("writing").hidden = !player.storyboard?.outline.written;
    byId("score").ariaPressed = String(!write);
    byId("likeliest").ariaPressed = String(write && !temperature);
    slider.disabled = !write;
    if (heating) return;
    slider.valueAsNumber = temperature;
    showTemperature(temperature);
  });
}
