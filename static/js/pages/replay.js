/** The exported file: the pages' own player, over frames that were drawn ahead of time. */

import { byId, pageScale } from "../lib/dom.js";
import { count, flag, fragmentOf, readLink, writeLink } from "../lib/link.js";
import { recall } from "../lib/preferences.js";
import { bindPresenter } from "../network/presenting.js";
import { bindArithmetic, wantsArithmetic } from "../player/arithmetic.js";
import { focusStage } from "../player/keys.js";
import { bindPointing } from "../player/pointing.js";
import { framesOf } from "../player/reel.js";
import { Storyboard } from "../player/storyboard.js";
import { PlayerView } from "../player/view.js";
import { chooseTheme } from "../lib/theme.js";

/** @import { RecordedRun } from "../player/reel.js" */
/** @import { Frame, Outline } from "../server.js" */

/**
 * @typedef {object} State
 * @property {number | null} run
 * @property {number | null} beat
 * @property {boolean} present
 * @property {boolean} predict
 * @property {boolean} arithmetic
 */

/** @type {import("../lib/link.js").Fields<State>} */
const FIELDS = { run: count, beat: count, present: flag, predict: flag, arithmetic: flag };
// The power of the text's shrinking by which a picture is marked down.
const SHRINKING_PENALTY = 4;
const chooser = byId("sentence", HTMLSelectElement);
const speed = byId("speed", HTMLSelectElement);

/** A storyboard that has all its frames, and so never asks for one. */
class Recording extends Storyboard {
  /**
   * @param {Outline} outline
   * @param {Frame[]} frames
   */
  constructor(outline, frames) {
    super({}, outline, []);
    this.frames = frames;
  }

  /** @param {number} beat */
  peek(beat) {
    return this.frames[beat];
  }

  lookAhead() {}
}

/** Stands where a network page has its session. */
class Replay {
  playerView = new PlayerView();
  player = this.playerView.player;
  state = readLink(FIELDS).state;
  shown = this.state;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {RecordedRun[]} runs */
  constructor(runs) {
    this.runs = runs;
    this.state.arithmetic ||= wantsArithmetic();
    this.playerView.growsToFit = true;
    this.playerView.onBeat(() =>
      writeLink(fragmentOf(FIELDS, { ...this.state, beat: this.player.beat })),
    );
  }

  /** @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<State>} patch one without a beat keeps the player's place */
  change(patch) {
    const { run, beat, present, predict, arithmetic } = { ...this.state, ...patch };
    this.state = this.shown = { run, beat: null, present, predict, arithmetic };
    this.playerView.arrange(this.state);
    chooser.selectedIndex = Math.min(run ?? 0, this.runs.length - 1);
    const { text, outline, viewports: reels, predicting } = this.runs[chooser.selectedIndex];
    const viewports = reels.map(framesOf);
    byId("network").textContent = outline.title;
    this.playerView.sentence = text;
    this.playerView.showBadges(outline.badges);
    this.player.predicting = predict;
    const frames = viewports.reduce((best, other) =>
      suitability(other) > suitability(best) ? other : best,
    );
    const guarded = predict ? predicting[viewports.indexOf(frames)] : [];
    const shown = frames.map((frame) => guarded.find(({ beat }) => beat === frame.beat) ?? frame);
    this.player.load(
      new Recording(outline, shown),
      beat ?? this.player.beat,
      beat === null && this.player.playing,
    );
    for (const listener of this.#listeners) listener();
  }
}

/**
 * How much of the stage some frames would fill, marked down where their text would have to shrink.
 * @param {Frame[]} frames
 */
function suitability([{ picture }]) {
  const { clientWidth, clientHeight } = byId("stage");
  const scale = Math.min(clientWidth / picture.width, clientHeight / picture.height);
  return (
    picture.width *
    picture.height *
    scale ** 2 *
    Math.min(1, scale / pageScale()) ** SHRINKING_PENALTY
  );
}

const theme = recall("theme");
if (theme) chooseTheme(theme);
const packed = await (await fetch(`data:;base64,${byId("recording").textContent}`)).blob();
const replay = new Replay(
  await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json(),
);
chooser.onchange = () => {
  replay.change({ run: chooser.selectedIndex, beat: 0 });
  focusStage();
};
speed.onchange = () => (replay.player.speed = Number(speed.value));
bindPointing(replay.playerView);
for (const bind of [bindPresenter, bindArithmetic])
  bind(/** @type {import("../network/session.js").Session} */ (/** @type {unknown} */ (replay)));
// An observer reports once as it starts, which draws the first frame.
new ResizeObserver(() => requestAnimationFrame(() => replay.change({}))).observe(byId("stage"));
