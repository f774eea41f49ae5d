/** What a network page shows. All of it travels in the link. */

import { amount, count, flag, listOf, oneOf, readLink, text, wholeNumber } from "../lib/link.js";
import { resolve } from "../models/library.js";

/**
 * @typedef {object} State
 * @property {string | null} sentence
 * @property {string | null} numbers rows of numbers as typed, which take the sentence's place
 * @property {string} first the first state, as typed
 * @property {string} model a reference, as in models/library.js
 * @property {boolean} automatic
 * whether `auto` chose the model, and so takes over again when it is unchanged
 * @property {number | null} seed what a built network's weights were drawn from
 * @property {string[]} edits
 * @property {boolean} cut
 * @property {number[]} target
 * @property {boolean} backward whether the timeline goes on past the loss
 * @property {number} rate
 * @property {number} clip
 * @property {number | null} was the loss before the last update
 * @property {"rows" | "goodfellow" | "ng" | "d2l"} notation
 * @property {boolean} write whether a writer goes on from the sentence, or only scores it
 * @property {number} temperature
 * @property {number} draw the seed of its draws
 * @property {number[]} chosen the first tokens that it writes, by their places in the vocabulary
 * @property {string[]} pinned
 * @property {string | null} select
 * @property {"unrolled" | "folded"} view
 * @property {boolean} arithmetic whether the working is open under the caption
 * @property {string} speed
 * @property {boolean} present
 * @property {boolean} predict whether each number is hidden until a key is pressed
 * @property {number | null} beat
 */

/**
 * @typedef {Pick<State, "model" | "automatic" | "seed" | "edits" | "cut" | "first">} Network
 * A model with all that the user has done to it.
 * @typedef {import("../lib/salvage.js").Spare<State>} Spare
 */

const SPEEDS = ["1", "0.25", "0.5", "2", "4"];

/** @type {import("../lib/link.js").Fields<State>} */
export const FIELDS = {
  sentence: text(null),
  numbers: text(null),
  first: text(""),
  model: text("auto"),
  automatic: flag,
  seed: count,
  edits: listOf(String),
  cut: flag,
  target: listOf(wholeNumber),
  backward: flag,
  rate: amount(0.01),
  clip: amount(0),
  was: amount(null),
  notation: oneOf("rows", "goodfellow", "ng", "d2l"),
  write: { ...flag, usual: true, write: () => "0" },
  temperature: amount(1),
  draw: { usual: 0, read: wholeNumber, write: String },
  chosen: listOf(wholeNumber),
  pinned: listOf(String),
  select: text(null),
  view: oneOf("unrolled", "folded"),
  arithmetic: flag,
  speed: oneOf(...SPEEDS),
  present: flag,
  predict: flag,
  beat: count,
};

/** What no longer applies once the input or the model is another. */
export const FRESH_START = {
  target: [],
  chosen: [],
  pinned: [],
  select: null,
  backward: false,
  was: null,
  beat: 0,
};

/** @type {Spare[]} All of a state that the server might refuse. */
export const SPARES = [
  { name: "model", title: "network" },
  { name: "sentence", title: "sentence" },
  { name: "numbers", title: "rows of numbers" },
  { name: "edits", title: "edits", itemised: true, needs: "model" },
  { name: "cut", title: "cut loop" },
  { name: "first", title: "first state", needs: "model" },
  { name: "notation", title: "notation" },
  { name: "rate", title: "learning rate" },
  { name: "clip", title: "clipping" },
  { name: "temperature", title: "temperature" },
  { name: "chosen", title: "chosen tokens", needs: "model" },
  { name: "target", title: "true label" },
  { name: "backward", title: "backward pass" },
  { name: "pinned", title: "pinned units", itemised: true },
  { name: "select", title: "picked number" },
];

/** @type {(keyof State)[]} */
const DECIDE_LOSS = [
  "sentence",
  "numbers",
  "first",
  "model",
  "edits",
  "cut",
  "target",
  "write",
  "temperature",
  "draw",
  "chosen",
];

/** The state of a page that is opened without a link. */
export function usualState() {
  return { ...readLink(FIELDS, "").state, sentence: document.body.dataset.sentence ?? null };
}

/**
 * @param {Network} state
 * @returns {Network}
 */
export function networkOf({ model, automatic, seed, edits, cut, first }) {
  return { model, automatic, seed, edits, cut, first };
}

/**
 * @param {string} model
 * @returns {Network}
 */
export function plainNetwork(model) {
  return { model, automatic: false, seed: null, edits: [], cut: false, first: "" };
}

/**
 * Whether there is anything for Reset to drop.
 * @param {Network} network
 */
export function isChanged({ edits, cut, first }) {
  return edits.length > 0 || cut || first.trim() !== "";
}

/**
 * Whether two states put the same question to the same weights, and so have the same loss.
 * @param {State} one
 * @param {State} other
 */
export function sameLoss(one, other) {
  const [a, b] = [one, other].map((state) =>
    JSON.stringify(DECIDE_LOSS.map((name) => state[name])),
  );
  return a === b;
}

/**
 * The part of the state that the server needs.
 * @param {State} state
 * @returns {Promise<import("../server.js").Recipe>}
 */
export async function recipeOf(state) {
  const { sentence, numbers, edits, cut, target, backward, rate, clip, notation, pinned } = state;
  const page = document.body.dataset.page === "feedforward" ? "feedforward" : "recurrent";
  const network = { model: await resolve(state.model), edits, cut };
  return {
    page,
    sentence,
    numbers,
    first_state: state.first,
    ...network,
    target,
    backward,
    rate,
    clip,
    notation,
    write: state.write,
    temperature: state.temperature,
    draw: state.draw,
    chosen: state.chosen,
    pinned,
  };
}
