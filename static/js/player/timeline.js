/** The transport buttons and the scrubber. In a long run the scrubber is a heatmap of the state. */

import { byId, element, pageScale } from "../lib/dom.js";
import { STATIC, bareLayout, signedHeatmap } from "../lib/plotly.js";

/**
 * @import { Player } from "./player.js"
 * @import { Outline } from "../server.js"
 */

// With less room than this for each beat, the scrubber moves by word.
const NARROWEST_SEGMENT = 16;
const MOST_SEGMENTS = 34;
// The stage comes first; the overview follows once that is on screen.
const OVERVIEW_AFTER_MS = 100;

export class Timeline {
  #player;
  #scrubber = byId("scrubber");
  #range = byId("scrub", HTMLInputElement);
  /** @type {Outline | null} */
  #outline = null;
  /** @type {number[]} the beat at each place of the scrubber */
  #stops = [];
  #width = 0;
  #marked = -1;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    byId("back").onclick = () => player.back();
    byId("play").onclick = () => player.toggle();
    byId("next").onclick = () => player.next();
    byId("skip").onclick = () => player.seek(this.#outline?.verdict_beat ?? 0);
    this.#range.oninput = () => player.seek(this.#stops[this.#range.valueAsNumber]);
  }

  /** Follow the player. */
  update() {
    const { beat, playing, storyboard } = this.#player;
    byId("play").ariaLabel = playing ? "Pause" : "Play";
    if (!storyboard) return;
    if (storyboard.outline !== this.#outline) this.#build(storyboard.outline);
    const { chapters } = storyboard.outline;
    const at = this.#stopOf(beat);
    const chapter = chapters.findLastIndex(([, first]) => first <= beat);
    this.#range.valueAsNumber = at;
    this.#range.ariaValueText = `${chapters[chapter][0]}, beat ${beat + 1} of ${storyboard.length}`;
    this.#scrubber.classList.toggle("on-word", this.#scrubber.matches(".by-word") && chapters[chapter][2] > 0);
    this.#scrubber.style.setProperty("--at", String(at));
    for (const segment of byId("segments").children) {
      segment.classList.toggle("done", Number(/** @type {HTMLElement} */ (segment).dataset.stop) <= at);
    }
    if (chapter !== this.#marked) this.#mark(storyboard.outline, chapter);
  }

  /** @param {number} beat */
  #stopOf(beat) {
    return this.#stops.findIndex((stop) => stop >= beat);
  }

  /** @param {Outline} outline */
  #build(outline) {
    const { chapters, seconds, overview } = outline;
    this.#outline = outline;
    this.#marked = -1;
    this.#width = this.#scrubber.clientWidth / pageScale();
    const steps = overview[0]?.length ?? 0;
    const byWord = steps > 4 && seconds.length > Math.min(MOST_SEGMENTS, this.#width / NARROWEST_SEGMENT);
    const stepOf = (/** @type {number} */ beat) => chapters.findLast(([, first]) => first <= beat)?.[2];
    this.#stops = chapters.flatMap(([, first, step], k) => {
      const end = chapters[k + 1]?.[1] ?? seconds.length;
      return byWord && step ? [end - 1] : Array.from({ length: end - first }, (_, n) => first + n);
    });
    const from = this.#stops.findIndex(stepOf);
    this.#range.max = String(this.#stops.length - 1);
    this.#scrubber.classList.toggle("by-word", byWord);
    this.#scrubber.style.cssText = `--stops:${this.#stops.length};--from:${from};--steps:${steps}`;
    const segments = byId("segments");
    segments.style.gridTemplateColumns = `repeat(${this.#stops.length}, minmax(0, 1fr))`;
    segments.replaceChildren();
    for (const stop of this.#stops.keys()) {
      if (byWord && stop >= from && stop < from + steps) continue;
      const segment = segments.appendChild(element("i"));
      segment.dataset.stop = String(stop);
      segment.style.gridColumn = String(stop + 1);
    }
    if (byWord) setTimeout(() => this.#drawOverview(overview), OVERVIEW_AFTER_MS);
  }

  /** @param {number[][]} states a row per unit */
  #drawOverview(states) {
    const holder = byId("overview");
    if (states !== this.#outline?.overview) return;
    const [across, down] = [states[0].length - 0.5, states.length - 0.5];
    // Plotly ignores a height under 10, and takes 450 instead.
    const height = Math.max(10, holder.clientHeight);
    const layout = bareLayout(holder.clientWidth, height, [-0.5, across], [down, -0.5]);
    Plotly.react(holder, [signedHeatmap(states)], layout, STATIC);
  }

  /**
   * Name as many chapters as fit, the current one first.
   * @param {Outline} outline
   * @param {number} current
   */
  #mark({ chapters, verdict_beat }, current) {
    this.#marked = current;
    const verdict = chapters.findLastIndex(([, first]) => first <= verdict_beat);
    /** @type {[number, number][]} */
    const taken = [];
    const marks = [];
    for (const k of [current, verdict, ...chapters.keys()]) {
      const [title, first] = chapters[k];
      const width = title.length * 7.4 + 8;
      const left = Math.min((this.#stopOf(first) / this.#stops.length) * this.#width, this.#width - width);
      if (taken.some(([from, to]) => left < to && left + width > from)) continue;
      taken.push([left, left + width]);
      const mark = element("span", { className: k === current ? "now" : "" }, title);
      mark.style.left = `${left / 16}rem`;
      marks.push(mark);
    }
    byId("marks").replaceChildren(...marks);
  }
}
