/** The frames of one run, fetched shortly before they are needed and forgotten afterwards. */

import { post } from "../lib/api.js";
import { clamp } from "../lib/numbers.js";

/** @import { Frame, Outline, Storyboard as Reply, StoryboardRequest } from "../server.js" */

// Enough for the opening beats, so that a sentence which is soon replaced costs one request.
const FIRST = 2;
const AHEAD = 3;
// Each request runs the whole sentence again, so a long one is fetched in larger batches.
const BEATS_PER_FRAME = 40;
const SMALLEST_BATCH = 2;
const LARGEST_BATCH = 6;
const KEPT = 120;

export class Storyboard {
  /** @type {Map<number, Frame>} */
  #frames = new Map();
  /** @type {Promise<unknown> | null} */
  #fetching = null;
  #request;

  /**
   * @param {Partial<StoryboardRequest>} request
   * @param {Outline} outline
   * @param {Frame[]} frames
   */
  constructor(request, outline, frames) {
    this.#request = request;
    this.outline = outline;
    this.chapters = outline.chapters.map(([title, first, step, layer]) => ({
      title,
      first,
      step,
      layer,
    }));
    this.length = outline.seconds.length;
    this.#keep(frames);
  }

  /**
   * @param {Partial<StoryboardRequest>} request
   * @param {number} beat
   * @param {string | null} select a number to explain at this beat
   */
  static async open(request, beat, select) {
    const beats = beat || select ? [beat] : [...Array(FIRST).keys()];
    /** @type {Reply} */
    const { outline, frames } = await post("storyboard", { ...request, beats, select });
    return new Storyboard(
      { ...request, at_verdict: false },
      /** @type {Outline} */ (outline),
      frames,
    );
  }

  /**
   * The beat that Play shows after this one, if any.
   * @param {number} beat
   */
  playsAfter(beat) {
    const { seconds } = this.outline;
    let next = beat + 1;
    while (seconds[next] === 0) next += 1;
    return next < this.length ? next : null;
  }

  /** @param {number} beat */
  chapterAt(beat) {
    return this.chapters.findLast(({ first }) => first <= beat) ?? this.chapters[0];
  }

  /**
   * The last beat of a time step, in the same pass as another beat: forward or backward.
   * @param {number} step counted from 1
   * @param {number} from
   * @param {number} [layer] the step's last, unless one is given
   */
  endOfStep(step, from, layer) {
    const { verdict_beat: verdict } = this.outline;
    const ends = this.chapters.flatMap((chapter, k) =>
      chapter.step === step && chapter.layer === (layer ?? chapter.layer)
        ? [(this.chapters[k + 1]?.first ?? this.length) - 1]
        : [],
    );
    // The loss, which follows the verdict, still belongs to the forward pass.
    const backward = from > verdict + 1;
    return ends.findLast((end) => backward || end <= verdict);
  }

  /** Forget the frame that explains a picked number, so that its beat is itself again. */
  unselect() {
    for (const [beat, { selected }] of this.#frames) if (selected) this.#frames.delete(beat);
  }

  /** @param {number} beat */
  peek(beat) {
    return this.#frames.get(beat);
  }

  /**
   * One request runs at a time, so that scrubbing cannot pile them up.
   * @param {number} beat
   * @param {() => boolean} wanted
   */
  async frame(beat, wanted) {
    while (!this.#frames.has(beat) && wanted()) await (this.#fetching ?? this.#fetch([beat]));
    return this.#frames.get(beat);
  }

  /**
   * Fetch what is likely to be shown next.
   * @param {number} beat
   * @param {boolean} playing
   */
  lookAhead(beat, playing) {
    // Another pick or edit usually follows, which would wait for these frames and then drop them.
    if (this.peek(beat)?.selected) return;
    const smallest = playing ? SMALLEST_BATCH : AHEAD;
    const batch = clamp(this.length / BEATS_PER_FRAME, smallest, LARGEST_BATCH);
    const coming = playing || !beat ? [] : [beat - 1];
    for (let at = beat; coming.length < AHEAD + batch;) {
      at = (playing ? this.playsAfter(at) : at + 1) ?? this.length;
      if (at >= this.length) break;
      coming.push(at);
    }
    const missing = (/** @type {number} */ at) => !this.#frames.has(at);
    if (!this.#fetching && coming.slice(0, playing ? 1 : AHEAD).some(missing)) {
      // A failure here is met again, and reported, when the frame is needed.
      this.#fetch(coming.filter(missing).slice(0, batch)).catch(() => {});
    }
  }

  /** @param {number[]} beats */
  #fetch(beats) {
    this.#fetching = post("storyboard", { ...this.#request, beats, outline: false })
      .then((/** @type {Reply} */ { frames }) => this.#keep(frames))
      .finally(() => (this.#fetching = null));
    return this.#fetching;
  }

  /** @param {Frame[]} frames */
  #keep(frames) {
    for (const frame of frames) this.#frames.set(frame.beat, frame);
    for (const beat of [...this.#frames.keys()].slice(0, -KEPT)) this.#frames.delete(beat);
  }
}
