/** What a network page shows. All of it travels in the link. */

import { count, flag, listOf, oneOf, text, wholeNumber } from "./link.js";

/**
 * @typedef {object} State
 * @property {string | null} sentence
 * @property {string} model
 * @property {number[]} target
 * @property {string[]} pinned
 * @property {"unrolled" | "folded"} view
 * @property {string} speed
 * @property {boolean} present
 * @property {number | null} beat
 */

const SPEEDS = ["1", "0.25", "0.5", "2", "4"];

/** @type {import("./link.js").Fields<State>} */
export const FIELDS = {
  sentence: text(null),
  model: text("auto"),
  target: listOf(wholeNumber),
  pinned: listOf(String),
  view: oneOf("unrolled", "folded"),
  speed: oneOf(...SPEEDS),
  present: flag,
  beat: count,
};

/** What no longer applies once the input or the model is another. */
export const FRESH_START = { target: [], pinned: [], beat: 0 };

/**
 * The part of the state that the server needs.
 * @param {State} state
 * @returns {Partial<import("./server.js").StoryboardRequest>}
 */
export function recipeOf({ sentence, model, target, pinned }) {
  const page = document.body.dataset.page === "feedforward" ? "feedforward" : "recurrent";
  return { page, sentence, model, target, pinned };
}
