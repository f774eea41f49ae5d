/** One clock: which beat is showing, and how far its motion has got. */

import { persist } from "./api.js";
import { prefersStillness, say } from "./dom.js";

/**
 * @import { Reel } from "./reel.js"
 * @import { Frame } from "./server.js"
 *
 * @typedef {object} Screen
 * @property {(frame: Frame, hurried: boolean) => void} draw
 * @property {(progress: number) => void} move from 0 to 1, where the picture rests
 * @property {() => void} update the beat or the playing has changed
 */

const MOTION_SECONDS = 0.75;
// While playing, the caption has this share of a beat to itself before anything moves.
const LEAD = 0.2;

export class Player {
  /** @type {Reel | null} */
  reel = null;
  beat = 0;
  playing = false;
  speed = 1;
  #screen;
  // Each showing takes a new turn, and gives up as soon as the turn is no longer its own.
  #turn = 0;
  #resting = true;
  #timer = 0;

  /** @param {Screen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  /**
   * @param {Reel} reel
   * @param {number} beat
   * @param {boolean} playing
   */
  load(reel, beat, playing) {
    this.reel = reel;
    this.playing = playing;
    this.#show(beat, playing);
  }

  /** @param {number} beat */
  seek(beat) {
    this.playing = false;
    this.#show(beat, false);
  }

  next() {
    this.playing = false;
    this.#show(this.beat + 1, this.beat + 1 < (this.reel?.length ?? 0));
  }

  back() {
    this.seek(this.beat - 1);
  }

  /** The motion under way finishes, so a paused picture is always a beat at rest. */
  pause() {
    this.playing = false;
    clearTimeout(this.#timer);
    this.#screen.update();
  }

  toggle() {
    if (this.playing || !this.reel) {
      this.pause();
      return;
    }
    this.playing = true;
    if (this.#resting) this.#show(this.reel.playsAfter(this.beat) ?? 0, true);
    else this.#screen.update();
  }

  /**
   * @param {number} wantedBeat
   * @param {boolean} moving
   */
  async #show(wantedBeat, moving) {
    const { reel } = this;
    if (!reel) return;
    const beat = Math.max(0, Math.min(wantedBeat, reel.length - 1));
    const hurried = this.playing && beat > this.beat + 1;
    const turn = ++this.#turn;
    const mine = () => turn === this.#turn;
    clearTimeout(this.#timer);
    this.beat = beat;
    this.#resting = false;
    this.#screen.update();
    const frame = reel.peek(beat) ?? (await this.#wait(reel, beat, mine));
    if (!frame) return;
    const began = performance.now();
    this.#screen.draw(frame, hurried);
    reel.lookAhead(beat, this.playing);

    const whole = (1000 * (reel.outline.seconds[beat] || 1.2)) / this.speed;
    const lead = this.playing && !hurried ? whole * LEAD : 0;
    const motion = Math.min((1000 * MOTION_SECONDS) / this.speed, whole * 0.8);
    const still = !moving || prefersStillness();
    const tick = () => {
      if (!mine()) return;
      const elapsed = performance.now() - began;
      const progress = still ? 1 : Math.max(0, Math.min((elapsed - lead) / motion, 1));
      this.#screen.move(progress);
      if (progress < 1) requestAnimationFrame(tick);
      else this.#rest(reel.playsAfter(beat), whole - elapsed);
    };
    tick();
  }

  /**
   * @param {Reel} reel
   * @param {number} beat
   * @param {() => boolean} mine
   */
  async #wait(reel, beat, mine) {
    try {
      return await persist(() => reel.frame(beat, mine), mine, say);
    } catch (error) {
      say(/** @type {Error} */ (error).message);
      this.#resting = true;
      this.pause();
      return null;
    }
  }

  /**
   * @param {number | null} next
   * @param {number} milliseconds
   */
  #rest(next, milliseconds) {
    this.#resting = true;
    if (next === null) this.pause();
    else if (this.playing) this.#timer = setTimeout(() => this.#show(next, true), milliseconds);
  }
}
