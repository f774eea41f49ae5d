/** The pointer on the stage: a neuron under it is described, and a click opens a step. */

import { byId } from "../lib/dom.js";
import { showPortrait } from "./portrait.js";

/**
 * @param {import("./view.js").PlayerView} view
 * @param {(address: string | undefined) => void} [pick] takes clicks on numbers and on nothing
 */
export function bindPointing(view, pick) {
  const { stage, player } = view;
  const element = byId("stage");

  element.onclick = (event) => {
    const address = pick && stage.addressAt(event);
    const step = address ? undefined : stage.stepAt(event);
    const beat = step
      ? player.storyboard?.endOfStep(step, player.beat, stage.layerAt(event))
      : undefined;
    if (beat === undefined || beat === player.beat) pick?.(address);
    else player.seek(beat);
  };
  element.onpointermove = (event) => {
    const { left, top } = element.getBoundingClientRect();
    const address = stage.addressAt(event);
    element.style.cursor = (pick && address) || stage.stepAt(event) ? "pointer" : "";
    showPortrait(view, address, { x: event.clientX - left, y: event.clientY - top });
  };
  element.onpointerleave = () => showPortrait(view);
  // Another beat may put another neuron under the pointer.
  view.onBeat(() => showPortrait(view));
}
