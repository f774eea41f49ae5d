/** What the compare page shows, and how a link writes it. */

import { byId } from "../lib/dom.js";
import { amount, flag, oneOf, readLink, text } from "../lib/link.js";
import { SLOTS } from "./lanes.js";

/**
 * @typedef {"sentences" | "cells" | "gradients" | "memory"} Mode
 * @typedef {Record<"gap" | "loop" | "bias" | "seed", number> & {opinion: string}} Task
 * @typedef {Record<"a" | "b" | "left" | "right" | "sentence", string>} Texts
 * @typedef {{mode: Mode, present: boolean} & Texts & Task & import("./lanes.js").Picks} State
 */

/** @param {string} id */
const usual = (id) => byId(id, HTMLInputElement).defaultValue;

/** @type {import("../lib/link.js").Fields<State>} */
export const FIELDS = {
  mode: oneOf("sentences", "cells", "gradients", "memory"),
  a: text(usual("sentence-a")),
  b: text(usual("sentence-b")),
  left: text("auto"),
  right: text("auto"),
  sentence: text(usual("sentence")),
  opinion: text("lovely"),
  gap: amount(Number(usual("gap"))),
  loop: amount(Number(usual("loop"))),
  bias: amount(Number(usual("bias"))),
  seed: amount(Number(usual("seed"))),
  first: text("auto"),
  second: text("auto"),
  third: text("auto"),
  present: flag,
};
export const OPENING = readLink(FIELDS, "").state;

/** @type {import("../lib/salvage.js").Spare<State>[]} */
export const SPARES = [
  { name: "a", title: "sentence A" },
  { name: "b", title: "sentence B" },
  { name: "sentence", title: "sentence" },
  { name: "gap", title: "gap" },
  { name: "loop", title: "size of the loop" },
  { name: "bias", title: "bias" },
  { name: "seed", title: "seed" },
  { name: "left", title: "first model" },
  { name: "right", title: "second model" },
  ...SLOTS.map((name) => ({ name, title: `${name} model` })),
];

/**
 * @param {State} state
 * @returns {Task}
 */
export function taskOf({ opinion, gap, loop, bias, seed }) {
  return { opinion, gap, loop, bias, seed };
}
