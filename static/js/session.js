/** The state of a network page, and the one way to change it. */

import { Refusal, persist } from "./api.js";
import { byId, say } from "./dom.js";
import { fragmentOf, readLink, writeLink } from "./link.js";
import { plotlyLoaded } from "./plotly.js";
import { Reel } from "./reel.js";
import { FIELDS, recipeOf } from "./state.js";
import { Theatre } from "./theatre.js";

/** @import { State } from "./state.js" */

const SETTLE_MS = 60;

export class Session {
  theatre = new Theatre(() => this.#link());
  player = this.theatre.player;
  /** What is on screen. */
  shown = readLink(FIELDS, "").state;
  /** What has been asked for, so that quick changes build on each other. */
  state = this.shown;
  /** @type {(() => void)[]} */
  #listeners = [];
  #room = "";
  #playWanted = false;

  constructor() {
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
    const state = { ...this.state, ...patch };
    this.state = state;
    if (play !== undefined) this.#playWanted = play;
    document.documentElement.classList.toggle("presenting", state.present);
    const room = this.theatre.room(state.view);
    this.#room = JSON.stringify(room);
    const open = async () => {
      const reel = await Reel.open({ ...recipeOf(state), room }, state.beat ?? this.player.beat);
      await plotlyLoaded;
      return reel;
    };
    let reel;
    try {
      reel = await persist(open, () => this.state === state, say);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.state = this.shown;
      say(error.message);
      return "refused";
    }
    if (!reel) return "overtaken";
    this.state = this.shown = { ...state, beat: null };
    if (!keepMessage) say(reel.outline.notice);
    this.theatre.sentence = state.sentence ?? "";
    this.player.speed = Number(state.speed);
    const playing = state.beat === null ? this.player.playing : this.#playWanted;
    this.#playWanted = false;
    this.player.load(reel, state.beat ?? this.player.beat, playing);
    for (const listener of this.#listeners) listener();
    return "shown";
  }

  /** The fragment that opens exactly what is on screen. */
  fragment() {
    return fragmentOf(FIELDS, { ...this.shown, beat: this.player.beat });
  }

  #link() {
    if (this.player.reel && this.state === this.shown) writeLink(this.fragment());
  }

  #refit() {
    const resized = this.#room && this.#room !== JSON.stringify(this.theatre.room(this.state.view));
    if (resized) this.change({}, { keepMessage: true });
  }
}
