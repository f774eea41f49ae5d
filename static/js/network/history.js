/** Changes to the network, each of which can be undone. */

import { isOwn } from "../models/library.js";
import { FRESH_START, isChanged, networkOf, plainNetwork, recipeOf } from "./state.js";

/**
 * @import { Options } from "./session.js"
 * @import { Network, State } from "./state.js"
 *
 * @typedef {"revised" | "switched" | "linked"} Move
 * How a network came to be on screen: as the next form of the one before, in its place,
 * or by a link.
 * @typedef {{before: State, move: Move, brought: string | null}} Step
 * `brought` is the sentence that came with the step, and goes when it is undone.
 */

export class History {
  /** @type {Move} */
  move = "linked";
  #session;
  /** @type {Step[]} */
  #past = [];
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  get canUndo() {
    return this.#past.length > 0 || this.#session.shown.edits.length > 0;
  }

  /**
   * Whether the last step was to, from or within the user's own work, so that Undo
   * should be in sight.
   */
  get undoesWork() {
    const states = [this.#session.shown, ...this.#past.slice(-1).map(({ before }) => before)];
    return this.canUndo && states.some((state) => isOwn(state.model) || isChanged(state));
  }

  /**
   * Work that sends the network to the server goes one piece at a time, so that each finds
   * the changes of those before it.
   * @template T
   * @param {(recipe: import("../server.js").Recipe) => Promise<T>} work
   */
  inTurn(work) {
    const turn = this.#lastTurn.then(async () => work(await recipeOf(this.#session.state)));
    this.#lastTurn = Promise.allSettled([turn]);
    return turn;
  }

  /**
   * Change the network on screen. `auto` gives way to the model it chose, until that is
   * unchanged again.
   * @param {Partial<State>} patch
   * @param {Options & {merge?: boolean, move?: Move}} [options]
   * merge: undo this change together with the last
   */
  alter(patch, { merge, move = "revised", ...options } = {}) {
    const { state, player } = this.#session;
    // The true label stays what it was, even if the change turns the verdict round.
    const relabels = patch.model || patch.edits?.at(-1)?.includes("activation");
    const { targets = [], written = null } = player.storyboard?.outline ?? {};
    // A writer's labels are its own text.
    const target = relabels || written ? [] : targets;
    const automatic = !patch.model && isAutomatic(state);
    const next = withAutomatic({
      ...networkOf(state),
      model: this.#session.model,
      automatic,
      ...patch,
    });
    if (!merge) return this.#record({ target, ...next }, move, options);
    return this.#session.change({ target, ...next }, options);
  }

  /**
   * Add edits, as the server's `edits.py` describes them.
   * @param {...string} edits
   */
  edit(...edits) {
    return this.alter({ edits: [...this.#session.state.edits, ...edits] });
  }

  /**
   * Set the first state along with the input. Unlike an edit, it leaves `auto` free to choose.
   * @param {string} first
   * @param {string | null} numbers
   */
  setFirstState(first, numbers) {
    const network = withAutomatic({ ...networkOf(this.#session.state), first });
    return this.#record({ ...FRESH_START, ...network, numbers }, "revised", {});
  }

  /**
   * Go to another model as it is stored. Typed numbers stay if it can take them.
   * @param {string} model a reference, as in models/library.js
   * @param {Partial<State>} [patch]
   * @param {Options} [options]
   */
  switchTo(model, patch = {}, options = {}) {
    return this.#leaveFor({ ...plainNetwork(model), ...patch }, "switched", options);
  }

  /**
   * Go to a draft, with the input that it needs. Undo brings the old input back.
   * @param {import("../models/drafts.js").Draft} draft
   * @param {Partial<State>} typed what is in the box
   * @param {Options} options
   */
  resume({ network, input }, typed, options) {
    return this.#leaveFor({ ...typed, ...network, ...input }, "switched", options, input.sentence);
  }

  /**
   * Go to a newly built model, with an input that it can run. Undo brings the old input back.
   * @param {string} model
   * @param {Pick<State, "sentence" | "numbers" | "seed">} patch
   */
  startOn(model, patch) {
    // A shape takes the place of the last one tried, unless that holds the user's
    // numbers, which cannot come along.
    const { state, player } = this.#session;
    const random = player.storyboard?.outline.badges.some(({ name }) => name === "untrained");
    const typed = state.first || state.edits.some((edit) => !edit.includes("activation"));
    const move = typed || (isOwn(state.model) && !random) ? "switched" : "revised";
    return this.#leaveFor(
      { ...plainNetwork(model), ...patch },
      move,
      { play: false },
      patch.sentence,
    );
  }

  /** A link brings another network, to which the steps so far do not lead. */
  restart() {
    this.#past = [];
    this.move = "linked";
  }

  /** After a link or a reload there is no history, but the edits are still in order. */
  async undo() {
    const { state } = this.#session;
    const step = this.#past.pop();
    const before = step?.before ?? withAutomatic({ ...state, edits: state.edits.slice(0, -1) });
    const network = networkOf(before);
    const whole = {
      ...FRESH_START,
      ...network,
      sentence: before.sentence,
      numbers: before.numbers,
    };
    const sameModel = before.model === state.model || (isAutomatic(before) && isAutomatic(state));
    const sentence = step?.brought === state.sentence ? before.sentence : state.sentence;
    this.move = step?.move ?? "revised";
    let outcome = await this.#session.change(sameModel ? network : { ...whole, sentence });
    // The network as it was may be unable to run what has been typed since.
    // It could run what it had.
    if (outcome === "refused") outcome = await this.#session.change(whole);
    if (outcome === "refused" && step) this.#past.push(step);
  }

  /** The edits to the user's own network are most of it, so they stay as a draft. */
  reset() {
    const move = isOwn(this.#session.state.model) ? "switched" : "revised";
    return this.alter({ edits: [], cut: false, first: "" }, { move });
  }

  /**
   * @param {Network & Partial<State>} patch
   * @param {Move} move
   * @param {Options} options
   * @param {string | null} [brought]
   */
  async #leaveFor(patch, move, options, brought) {
    const { shown } = this.#session;
    const next = { ...FRESH_START, ...patch };
    const { numbers = shown.numbers } = patch;
    const outcome = await this.#record(next, move, options, brought);
    if (outcome !== "refused" || numbers === null) return outcome;
    return this.#record({ ...next, numbers: null }, move, options, brought);
  }

  /**
   * @param {Partial<State>} patch
   * @param {Move} move
   * @param {Options} options
   * @param {string | null} [brought]
   */
  async #record(patch, move, options, brought = null) {
    const step = { before: this.#session.state, move, brought };
    this.#past.push(step);
    this.move = move;
    const outcome = await this.#session.change(patch, options);
    if (outcome === "refused" && this.#past.at(-1) === step) this.#past.pop();
    return outcome;
  }
}

/** @param {Network} network */
function isAutomatic({ model, automatic }) {
  return automatic || model === "auto";
}

/**
 * A network that `auto` chose goes back to being its choice once nothing in it is changed.
 * @template {Network} N
 * @param {N} network
 * @returns {N}
 */
function withAutomatic(network) {
  return network.automatic && !isChanged(network)
    ? { ...network, model: "auto", automatic: false }
    : network;
}
