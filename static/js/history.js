/** Changes to the network, each of which can be undone. */

import { FRESH_START } from "./state.js";

/**
 * @import { State } from "./state.js"
 * @typedef {Pick<State, "model" | "edits" | "cut" | "numbers" | "first" | "sentence">} Snapshot
 */

export class History {
  #session;
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Map<string, string[]>} the edits that each model had when it was left */
  #left = new Map();
  /** @type {Map<string, string | null>} the sentence that the page itself suggested for a model */
  #suggested = new Map();

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  get canUndo() {
    return this.#past.length > 0 || this.#session.shown.edits.length > 0;
  }

  /**
   * Change the network on screen. `auto` gives way to the model it chose, which the change is to.
   * @param {Partial<State>} patch
   * @param {{merge?: boolean, play?: boolean}} [options] merge: undo this change together with the last
   */
  alter(patch, { merge, play } = {}) {
    const { state, player } = this.#session;
    const { model = "auto", targets = [] } = player.reel?.outline ?? {};
    // The true label stays what it was, even if the change turns the verdict round.
    const target = patch.model || patch.edits?.at(-1)?.includes("activation") ? [] : targets;
    return this.#record({ model: state.model === "auto" ? model : state.model, target, ...patch }, merge, { play });
  }

  /**
   * Add edits, as the server's `edits.py` describes them.
   * @param {...string} edits
   */
  edit(...edits) {
    return this.alter({ edits: [...this.#session.state.edits, ...edits] });
  }

  /**
   * Go to another model, with any edits it had before. Typed numbers stay if it can take them.
   * @param {string} model a reference, as in models.js
   * @param {Partial<State>} [patch]
   * @param {{play?: boolean}} [options]
   */
  async switchTo(model, patch = {}, options = {}) {
    const { shown } = this.#session;
    this.#left.set(shown.model, shown.edits);
    const next = { ...FRESH_START, model, edits: this.#left.get(model) ?? [], cut: false, first: "", ...patch };
    const outcome = await this.#record(next, false, options);
    if (outcome !== "refused" || (next.numbers ?? shown.numbers) === null) return outcome;
    return this.#record({ ...next, numbers: null }, false, options);
  }

  /**
   * Go to a newly built model, with an input that it can run. Undo brings the old input back.
   * @param {string} model
   * @param {Pick<State, "sentence" | "numbers">} input
   */
  startOn(model, input) {
    if (input.sentence !== this.#session.state.sentence) this.#suggested.set(model, input.sentence);
    return this.switchTo(model, { ...input, edits: [] }, { play: false });
  }

  /** After a reload there is no history, but the link still has the edits in order. */
  undo() {
    const { state } = this.#session;
    const before = this.#past.pop() ?? { ...state, edits: state.edits.slice(0, -1) };
    const { model, edits, cut, numbers, first } = before;
    const chosen = this.#session.player.reel?.outline.model;
    const same = model === state.model || (model === "auto" && chosen === state.model);
    if (same) return this.#session.change({ model, edits, cut });
    const { sentence } = this.#suggested.get(state.model) === state.sentence ? before : state;
    return this.#session.change({ ...FRESH_START, model, edits, cut, numbers, first, sentence });
  }

  reset() {
    return this.alter({ edits: [], cut: false });
  }

  /**
   * @param {Partial<State>} patch
   * @param {boolean} [merge]
   * @param {{play?: boolean}} [options]
   */
  async #record(patch, merge, options) {
    const before = this.#session.state;
    if (!merge) this.#past.push(before);
    const outcome = await this.#session.change(patch, options);
    if (outcome === "refused" && this.#past.at(-1) === before) this.#past.pop();
    return outcome;
  }
}
