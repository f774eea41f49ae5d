/** One clock: which beat is showing, and how far its motion has got. */

import { persist } from "../lib/api.js";
import { prefersStillness, say } from "../lib/dom.js";
import { MS_PER_SECOND, clamp } from "../lib/numbers.js";

/**
 * @import { Storyboard } from "./storyboard.js"
 * @import { Frame } from "../server.js"
 *
 * @typedef {object} Screen
 * @property {(frame: Frame, hurried: boolean) => number} draw gives the seconds that its motion wants
 * @property {(progress: number) => void} move from 0 to 1, where the picture rests
 * @property {() => void} update the beat or the playing has changed
 */

const LARGEST_MOTION_SHARE = 0.8;
// A beat that Play passes over has no length of its own, and gets this if it is played after all.
const PASSED_OVER_SECONDS = 1.2;
// While playing, the caption has this share of a beat to itself before anything moves.
// The page's first beat has none: its caption was there while Plotly loaded.
const LEAD = 0.2;
const FETCH_AHEAD_MS = 500;

export class Player {
  /** @type {Storyboard | null} */
  storyboard = null;
  beat = 0;
  playing = false;
  speed = 1;
  /** Whether the player stops before each beat's numbers, and whether it has stopped there now. */
  predicting = false;
  asking = false;
  /** @type {number | null} presses that came while a new run was on its way */
  #queued = 0;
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
   * @param {Storyboard} storyboard
   * @param {number} beat
   * @param {boolean} playing
   */
  load(storyboard, beat, playing) {
    const presses = this.#queued ?? 0;
    this.#queued = null;
    this.storyboard = storyboard;
    this.playing = playing && !presses;
    this.#show(
      beat + presses,
      this.playing,
      this.predicting && (this.asking || beat !== this.beat),
    );
  }

  /**
   * While a new run is on its way, presses are kept for it.
   * @param {boolean} waiting
   */
  expect(waiting) {
    this.#queued = waiting || !this.storyboard ? (this.#queued ?? 0) : null;
  }

  /** @param {number} beat */
  seek(beat) {
    this.playing = false;
    this.#show(beat, false, this.predicting && (this.asking || beat !== this.beat));
  }

  skipToVerdict() {
    this.seek(this.storyboard?.outline.verdict_beat ?? 0);
  }

  next() {
    this.playing = false;
    if (this.#queued !== null) this.#queued += 1;
    else if (this.asking) this.#show(this.beat, true);
    else if (this.beat + 1 < (this.storyboard?.length ?? 0))
      this.#show(this.beat + 1, true, this.predicting);
    else this.seek(this.beat);
  }

  /** Whether the beat has a question, and its numbers have been shown. */
  get hasRevealed() {
    return this.predicting && !this.asking && Boolean(this.storyboard?.peek(this.beat)?.question);
  }

  back() {
    this.playing = false;
    if (this.#queued !== null) this.#queued -= 1;
    else if (this.hasRevealed) this.#show(this.beat, false, true);
    else this.#show(this.beat - 1, false);
  }

  /** The motion under way finishes, so a paused picture is always a beat at rest. */
  pause() {
    this.playing = false;
    clearTimeout(this.#timer);
    this.#screen.update();
  }

  toggle() {
    if (this.playing || !this.storyboard) {
      this.pause();
      return;
    }
    this.playing = true;
    if (!this.#resting) this.#screen.update();
    else if (this.asking) this.#show(this.beat, true);
    else this.#playOn();
  }

  /** The beat that Play shows after this one. Predict passes over none, as each may ask. */
  #following() {
    if (!this.predicting) return this.storyboard?.playsAfter(this.beat) ?? null;
    return this.beat + 1 < (this.storyboard?.length ?? 0) ? this.beat + 1 : null;
  }

  #playOn() {
    this.#show(this.#following() ?? 0, true, this.predicting);
  }

  /**
   * @param {number} wantedBeat
   * @param {boolean} moving
   * @param {boolean} [ask] stop before the beat's numbers, if it has any
   */
  async #show(wantedBeat, moving, ask = false) {
    const { storyboard } = this;
    if (!storyboard) return;
    const beat = clamp(wantedBeat, 0, storyboard.length - 1);
    const hurried = this.playing && beat > this.beat + 1;
    const turn = ++this.#turn;
    const isCurrent = () => turn === this.#turn;
    clearTimeout(this.#timer);
    this.beat = beat;
    this.#resting = false;
    this.asking = ask;
    this.#screen.update();
    const frame = storyboard.peek(beat) ?? (await this.#wait(storyboard, beat, isCurrent));
    if (!frame) return;
    const began = performance.now();
    this.asking &&= frame.question !== null;
    const motionSeconds = this.#screen.draw(frame, hurried);
    const whole =
      (MS_PER_SECOND * (storyboard.outline.seconds[beat] || PASSED_OVER_SECONDS)) / this.speed;
    this.#lookAhead(storyboard, whole, isCurrent);
    if (this.asking) {
      this.#resting = true;
      this.pause();
      return;
    }

    // A step that opens does so at once, as its motion starts with things out of place.
    const opens = hurried || frame.picture.held > frame.picture.recap;
    const lead = this.playing && !opens && turn > 1 ? whole * LEAD : 0;
    const natural = (MS_PER_SECOND * motionSeconds) / this.speed;
    // Play keeps to the storyboard's pace, but a step has nothing to hurry for.
    const motion = this.playing ? Math.min(natural, whole * LARGEST_MOTION_SHARE) : natural;
    const still = !moving || !motion || prefersStillness();
    const tick = () => {
      if (!isCurrent()) return;
      const elapsed = performance.now() - began;
      const progress = still ? 1 : clamp((elapsed - lead) / motion, 0, 1);
      this.#screen.move(progress);
      if (progress < 1) requestAnimationFrame(tick);
      else this.#rest(whole - elapsed);
    };
    tick();
  }

  /**
   * Play fetches what comes next only when it is nearly due, as many a sentence is soon replaced.
   * @param {Storyboard} storyboard
   * @param {number} milliseconds how long this beat stays, if it is played
   * @param {() => boolean} isCurrent
   */
  #lookAhead(storyboard, milliseconds, isCurrent) {
    const fetch = () => storyboard.lookAhead(this.beat, this.playing && !this.predicting);
    if (!this.playing || milliseconds <= FETCH_AHEAD_MS) fetch();
    else setTimeout(() => isCurrent() && fetch(), milliseconds - FETCH_AHEAD_MS);
  }

  /**
   * @param {Storyboard} storyboard
   * @param {number} beat
   * @param {() => boolean} isCurrent
   */
  async #wait(storyboard, beat, isCurrent) {
    try {
      return await persist(() => storyboard.frame(beat, isCurrent), isCurrent, say);
    } catch (error) {
      say(/** @type {Error} */ (error).message);
      this.#resting = true;
      this.pause();
      return null;
    }
  }

  /** @param {number} milliseconds */
  #rest(milliseconds) {
    this.#resting = true;
    if (this.#following() === null) this.pause();
    else if (this.playing) this.#timer = setTimeout(() => this.#playOn(), milliseconds);
  }
}
