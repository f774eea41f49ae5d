/** What a network page shows. All of it travels in the link. */

import { amount, count, flag, listOf, oneOf, text, wholeNumber } from "./link.js";
import { resolve } from "./models.js";

/**
 * @typedef {object} State
 * @property {string | null} sentence
 * @property {string | null} numbers rows of numbers as typed, which take the sentence's place
 * @property {string} first the first state, as typed
 * @property {string} model a reference, as in models.js
 * @property {string[]} edits
 * @property {boolean} cut
 * @property {number[]} target
 * @property {boolean} backward whether the timeline goes on past the loss
 * @property {number} rate
 * @property {number} clip
 * @property {number | null} was the loss before the last update
 * @property {"rows" | "goodfellow" | "ng"} notation
 * @property {string[]} pinned
 * @property {string | null} select
 * @property {"unrolled" | "folded"} view
 * @property {string} speed
 * @property {boolean} present
 * @property {boolean} predict whether each number is hidden until a key is pressed
 * @property {number | null} beat
 */

const SPEEDS = ["1", "0.25", "0.5", "2", "4"];

/** @type {import("./link.js").Fields<State>} */
export const FIELDS = {
  sentence: text(null),
  numbers: text(null),
  first: text(""),
  model: text("auto"),
  edits: listOf(String),
  cut: flag,
  target: listOf(wholeNumber),
  backward: flag,
  rate: amount(0.01),
  clip: amount(0),
  was: amount(null),
  notation: oneOf("rows", "goodfellow", "ng"),
  pinned: listOf(String),
  select: text(null),
  view: oneOf("unrolled", "folded"),
  speed: oneOf(...SPEEDS),
  present: flag,
  predict: flag,
  beat: count,
};

/** What no longer applies once the input or the model is another. */
export const FRESH_START = { target: [], pinned: [], select: null, backward: false, was: null, beat: 0 };

/**
 * The part of the state that the server needs.
 * @param {State} state
 * @returns {Promise<import("./server.js").Recipe>}
 */
export async function recipeOf(state) {
  const { sentence, numbers, edits, cut, target, backward, rate, clip, notation, pinned } = state;
  const page = document.body.dataset.page === "feedforward" ? "feedforward" : "recurrent";
  const network = { model: await resolve(state.model), edits, cut };
  return { page, sentence, numbers, first_state: state.first, ...network, target, backward, rate, clip, notation, pinned };
}
