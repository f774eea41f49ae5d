/** The transport buttons and the scrubber. */

import { byId } from "../lib/dom.js";

export class Timeline {
  #player;
  #range = byId("scrub", HTMLInputElement);

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    byId("back").onclick = () => player.back();
    byId("play").onclick = () => player.toggle();
    byId("next").onclick = () => player.next();
    byId("skip").onclick = () => player.skipToVerdict();
    this.#range.oninput = () => player.seek(this.#range.valueAsNumber);
  }

  /** Follow the player. */
  update() {
    const { beat, playing, storyboard } = this.#player;
    byId("play").ariaLabel = playing ? "Pause" : "Play";
    if (!storyboard) return;
    const last = storyboard.length - 1;
    const { title } = storyboard.chapterAt(beat);
    this.#range.max = String(last);
    this.#range.valueAsNumber = beat;
    this.#range.ariaValueText = `${title}, beat ${beat + 1} of ${storyboard.length}`;
    this.#range.style.setProperty("--done", String(beat / last));
  }
}
