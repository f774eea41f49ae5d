/** The state of a network page, and the one way to change it. */

import { Refusal, persist } from "../lib/api.js";
import { byId, prefersStillness, say } from "../lib/dom.js";
import { fragmentOf, writeLink } from "../lib/link.js";
import { plotlyLoaded } from "../lib/plotly.js";
import { leftOutOfLink, salvage } from "../lib/salvage.js";
import { Storyboard } from "../player/storyboard.js";
import { PlayerView } from "../player/view.js";
import { History } from "./history.js";
import { FIELDS, SPARES, recipeOf, sameLoss, usualState } from "./state.js";

/**
 * @import { Spare, State } from "./state.js"
 *
 * @typedef {object} Options
 * @property {boolean} [play]
 * @property {boolean} [toVerdict] whether to open at the verdict, wherever the new run has it
 * @property {string} [message] what to say once the state is shown
 * @property {boolean} [keepMessage] whether what is being said stays
 */

const SETTLE_MS = 60;

export class Session {
  playerView = new PlayerView();
  player = this.playerView.player;
  history = new History(this);
  /** What is on screen. */
  shown = usualState();
  /** What has been asked for, so that quick changes build on each other. */
  state = this.shown;
  /** @type {(() => void)[]} */
  #listeners = [];
  #viewport = "";
  #playWanted = false;
  #selectedAt = 0;
  /**
   * @type {{message: string} | null}
   * a link that is not on screen yet, and what was wrong with its writing
   */
  #linking = null;

  constructor() {
    this.playerView.onBeat(() => this.#followBeat());
    let timer = 0;
    new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#refit(), SETTLE_MS);
    }).observe(byId("stage"));
  }

  /** @param {() => void} listener called when a new state is on screen */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** The model that has been asked for, or the one that `auto` last chose. */
  get model() {
    return this.state.model === "auto"
      ? (this.player.storyboard?.outline.model ?? "auto")
      : this.state.model;
  }

  /**
   * Ask for a new state. If the server refuses it, the page says why and stays as it was.
   * A patch without a beat keeps the player's place.
   * @param {Partial<State>} patch
   * @param {Options} [options]
   */
  change(patch, options = {}) {
    const state = { ...this.state, ...patch };
    // The loss before an update can be set only beside the loss of that same run after it.
    if (!("was" in patch) && !sameLoss(state, this.state)) state.was = null;
    // What was picked in one run may not exist in the next, and must not stand in its way.
    const leftovers = ["target", "chosen", "pinned", "select"].filter((name) => !(name in patch));
    // Nor may a first state that was typed for one model keep `auto` from choosing another.
    if (state.model === "auto" && state.first === this.shown.first) leftovers.push("first");
    // A change that overtakes a link, as a resize can, goes on opening what it leaves of that link.
    const spares = SPARES.filter(({ name }) =>
      this.#linking ? !(name in patch) : leftovers.includes(name),
    );
    return this.#show(state, spares, options);
  }

  /**
   * Show all that can be shown of a link's state, and say what was left out.
   * @param {State} state
   * @param {Options} options
   */
  follow(state, options) {
    this.history.restart();
    this.#linking = { message: options.message ?? "" };
    return this.#show(
      { ...state, sentence: state.sentence ?? usualState().sentence },
      SPARES,
      options,
    );
  }

  /**
   * @param {State} wanted
   * @param {Spare[]} spares the fields to do without, if the server refuses them
   * @param {Options} options
   * @returns {Promise<"shown" | "refused" | "overtaken">}
   */
  async #show(wanted, spares, { play, toVerdict, message, keepMessage }) {
    this.state = wanted;
    if (play !== undefined) this.#playWanted = play;
    this.playerView.arrange(wanted);
    const viewport = this.playerView.viewport(wanted);
    this.#viewport = JSON.stringify(viewport);
    /** @param {State} state */
    const open = async (state) => {
      const storyboard = await Storyboard.open(
        { ...(await recipeOf(state)), viewport, at_verdict: toVerdict },
        state.beat ?? this.player.beat,
        state.select,
      );
      await plotlyLoaded;
      return storyboard;
    };
    this.player.expect(wanted.beat !== null);
    let opened;
    try {
      opened = await persist(
        () => salvage(wanted, usualState(), spares, open),
        () => this.state === wanted,
        say,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.state = this.shown;
      this.#linking = null;
      this.playerView.arrange(this.shown);
      this.player.expect(false);
      say(error.message);
      return "refused";
    }
    if (!opened) return "overtaken";
    const { result: storyboard, omissions } = opened;
    const state = toVerdict
      ? { ...opened.state, beat: storyboard.outline.verdict_beat }
      : opened.state;
    const news = this.#settleOmissions(omissions, storyboard.outline) || message;
    if (news || !keepMessage) say(news || storyboard.outline.notice);
    this.#putOnScreen(omissions.length ? { ...state, was: null } : state, storyboard);
    return "shown";
  }

  /**
   * Take stock of what a state had to do without.
   * @param {import("../lib/salvage.js").Omission<State>[]} omissions
   * @param {import("../server.js").Outline} outline
   * @returns {string} what the user should be told
   */
  #settleOmissions(omissions, { title }) {
    const link = this.#linking;
    this.#linking = null;
    if (link) return `${link.message} ${leftOutOfLink(omissions)}`.trim();
    if (!omissions.some(({ name }) => name === "first")) return "";
    this.history.move = "switched";
    return `Your first state does not fit ${title}, which starts from zeros. It is kept under “Yours” in the list of models.`;
  }

  /**
   * @param {State} state
   * @param {Storyboard} storyboard
   */
  #putOnScreen(state, storyboard) {
    const { model, numbers } = storyboard.outline;
    this.state = this.shown = { ...state, numbers: state.numbers || numbers, beat: null };
    // Edits belong to one model, so `auto` must not carry them to the next that it chooses.
    if (state.model === "auto" && state.edits.length)
      Object.assign(this.shown, { model, automatic: true });
    this.#selectedAt = Math.min(state.beat ?? this.player.beat, storyboard.length - 1);
    this.playerView.sentence = this.shown.numbers ?? state.sentence ?? "";
    this.playerView.showBadges(storyboard.outline.badges);
    this.player.predicting = state.predict;
    this.player.speed = Number(state.speed);
    const playing = !state.select && (state.beat === null ? this.player.playing : this.#playWanted);
    this.#playWanted = false;
    this.player.load(storyboard, state.beat ?? this.player.beat, playing);
    for (const listener of this.#listeners) listener();
  }

  /** The fragment that opens exactly what is on screen. */
  fragment() {
    return fragmentOf(FIELDS, { ...this.shown, beat: this.player.beat });
  }

  /** Options for a change that starts playing, except when presenting or under reduced motion. */
  autoplay() {
    return { play: !this.state.present && !this.state.predict && !prefersStillness() };
  }

  /** What the server needs to run what is on screen. */
  recipe() {
    return recipeOf(this.shown);
  }

  #followBeat() {
    // A picked number belongs to its beat, and moving on lets go of it.
    if (this.shown.select && this.player.beat !== this.#selectedAt) {
      this.player.storyboard?.unselect();
      this.shown.select = null;
    }
    if (this.player.storyboard && this.state === this.shown) writeLink(this.fragment());
  }

  #refit() {
    const resized =
      this.#viewport && this.#viewport !== JSON.stringify(this.playerView.viewport(this.state));
    if (!resized) return;
    this.playerView.shrinkToFit();
    this.change({}, { keepMessage: true });
  }
}
