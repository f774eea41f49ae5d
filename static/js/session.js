/** The state of a network page, and the one way to change it. */

import { Refusal, persist } from "./api.js";
import { byId, prefersStillness, say } from "./dom.js";
import { History } from "./history.js";
import { fragmentOf, readLink, writeLink } from "./link.js";
import { plotlyLoaded } from "./plotly.js";
import { Reel } from "./reel.js";
import { FIELDS, recipeOf } from "./state.js";
import { Theatre } from "./theatre.js";

/** @import { State } from "./state.js" */

const SETTLE_MS = 60;

export class Session {
  theatre = new Theatre();
  player = this.theatre.player;
  history = new History(this);
  /** What is on screen. */
  shown = readLink(FIELDS, "").state;
  /** What has been asked for, so that quick changes build on each other. */
  state = this.shown;
  /** @type {(() => void)[]} */
  #listeners = [];
  #room = "";
  #playWanted = false;
  #selectedAt = 0;

  constructor() {
    this.theatre.onBeat(() => this.#link());
    addEventListener("themechange", () => this.change({}, { keepMessage: true }));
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

  /**
   * Ask for a new state. If the server refuses it, the page says why and stays as it was.
   * A patch without a beat keeps the player's place.
   * @param {Partial<State>} patch
   * @param {{play?: boolean, keepMessage?: boolean}} [options]
   * @returns {Promise<"shown" | "refused" | "overtaken">}
   */
  async change(patch, { play, keepMessage } = {}) {
    // The loss before an update means nothing once the weights change again.
    const state = { ...this.state, ...(patch.edits && { was: null }), ...patch };
    this.state = state;
    if (play !== undefined) this.#playWanted = play;
    document.documentElement.classList.toggle("presenting", state.present);
    const room = this.theatre.room(state.view);
    this.#room = JSON.stringify(room);
    const open = async () => {
      const reel = await Reel.open({ ...(await recipeOf(state)), room }, state.beat ?? this.player.beat, state.select);
      await plotlyLoaded;
      return reel;
    };
    this.player.expect(state.beat !== null);
    let reel;
    try {
      reel = await persist(open, () => this.state === state, say);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.state = this.shown;
      this.player.expect(false);
      say(error.message);
      return "refused";
    }
    if (!reel) return "overtaken";
    const { numbers } = reel.outline;
    this.state = this.shown = { ...state, numbers: state.numbers || numbers, beat: null };
    this.#selectedAt = Math.min(state.beat ?? this.player.beat, reel.length - 1);
    if (!keepMessage) say(reel.outline.notice);
    this.theatre.sentence = this.shown.numbers ?? state.sentence ?? "";
    this.player.predicting = state.predict;
    this.player.speed = Number(state.speed);
    const playing = !state.select && (state.beat === null ? this.player.playing : this.#playWanted);
    this.#playWanted = false;
    this.player.load(reel, state.beat ?? this.player.beat, playing);
    for (const listener of this.#listeners) listener();
    return "shown";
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

  #link() {
    // A picked number belongs to its beat, and moving on lets go of it.
    if (this.shown.select && this.player.beat !== this.#selectedAt) {
      this.player.reel?.unselect();
      this.shown.select = null;
    }
    if (this.player.reel && this.state === this.shown) writeLink(this.fragment());
  }

  #refit() {
    const resized = this.#room && this.#room !== JSON.stringify(this.theatre.room(this.state.view));
    if (resized) this.change({}, { keepMessage: true });
  }
}
