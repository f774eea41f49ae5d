/** The transport buttons and the scrubber. In a long run the scrubber is a heatmap of the state. */

import { REM, byId, element, pageScale } from "../lib/dom.js";
import { STATIC, bareLayout, signedHeatmap } from "../lib/plotly.js";

/**
 * @import { Player } from "./player.js"
 * @import { Storyboard } from "./storyboard.js"
 * @import { Outline } from "../server.js"
 */

// With less room than this for each beat, the scrubber moves by word.
const NARROWEST_SEGMENT = 16;
const MOST_SEGMENTS = 34;
// A run of this many steps or fewer always moves by beat.
const FEW_STEPS = 4;
// An estimate of a chapter title's width, in pixels.
const LETTER_WIDTH = 7.4;
const TITLE_PADDING = 8;
// Plotly ignores a height under this, and takes 450 instead.
const LOWEST_PLOT = 10;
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
    if (storyboard.outline !== this.#outline) this.#build(storyboard);
    const at = this.#stopOf(beat);
    const chapter = storyboard.chapterAt(beat);
    const { title, step } = storyboard.chapters[chapter];
    this.#range.valueAsNumber = at;
    this.#range.ariaValueText = `${title}, beat ${beat + 1} of ${storyboard.length}`;
    this.#scrubber.classList.toggle("on-word", this.#scrubber.matches(".by-word") && step > 0);
    this.#scrubber.style.setProperty("--at", String(at));
    for (const segment of byId("segments").children) {
      segment.classList.toggle(
        "done",
        Number(/** @type {HTMLElement} */ (segment).dataset.stop) <= at,
      );
    }
    if (chapter !== this.#marked) this.#mark(storyboard, chapter);
  }

  /** @param {number} beat */
  #stopOf(beat) {
    return this.#stops.findIndex((stop) => stop >= beat);
  }

  /** @param {Storyboard} storyboard */
  #build(storyboard) {
    const { outline, chapters } = storyboard;
    const { seconds, overview } = outline;
    this.#outline = outline;
    this.#marked = -1;
    this.#width = this.#scrubber.clientWidth / pageScale();
    const steps = overview[0]?.length ?? 0;
    const byWord =
      steps > FEW_STEPS &&
      seconds.length > Math.min(MOST_SEGMENTS, this.#width / NARROWEST_SEGMENT);
    this.#stops = chapters.flatMap(({ first, step }, k) => {
      const end = chapters[k + 1]?.first ?? seconds.length;
      return byWord && step ? [end - 1] : Array.from({ length: end - first }, (_, n) => first + n);
    });
    const from = this.#stops.findIndex((beat) => chapters[storyboard.chapterAt(beat)].step > 0);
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
    // A heatmap's cells are centred on whole numbers.
    const across = [-0.5, states[0].length - 0.5];
    const down = [states.length - 0.5, -0.5];
    const height = Math.max(LOWEST_PLOT, holder.clientHeight);
    const layout = bareLayout(holder.clientWidth, height, across, down);
    Plotly.react(holder, [signedHeatmap(states)], layout, STATIC);
  }

  /**
   * Name as many chapters as fit, the current one first.
   * @param {Storyboard} storyboard
   * @param {number} current
   */
  #mark(storyboard, current) {
    const { chapters, outline } = storyboard;
    this.#marked = current;
    const verdict = storyboard.chapterAt(outline.verdict_beat);
    /** @type {{left: number, right: number}[]} */
    const taken = [];
    const marks = [];
    for (const k of [current, verdict, ...chapters.keys()]) {
      const { title, first } = chapters[k];
      const width = title.length * LETTER_WIDTH + TITLE_PADDING;
      const left = Math.min(
        (this.#stopOf(first) / this.#stops.length) * this.#width,
        this.#width - width,
      );
      const right = left + width;
      if (taken.some((other) => left < other.right && right > other.left)) continue;
      taken.push({ left, right });
      const mark = element("span", { className: k === current ? "now" : "" }, title);
      mark.style.left = `${left / REM}rem`;
      marks.push(mark);
    }
    byId("marks").replaceChildren(...marks);
  }
}
