/** State in the URL's fragment, read and written by one table of fields. */

import { currentAddress, writeHistory } from "./history.js";

/**
 * @template T
 * @typedef {object} Field
 * @property {T} usual the value that a link leaves out
 * @property {(text: string) => T} read throws when the text makes no sense
 * @property {(value: T) => string} write
 */

/**
 * @template S
 * @typedef {{[K in keyof S]: Field<S[K]>}} Fields
 */

/**
 * @template {string | null} T
 * @param {T} usual
 * @returns {Field<string | T>}
 */
export const text = (usual) => ({ usual, read: (written) => written, write: String });

/**
 * @template {string} T
 * @param {...T} choices the usual one first
 * @returns {Field<T>}
 */
export const oneOf = (...choices) => ({
  usual: choices[0],
  read: (written) => choices.find((choice) => choice === written) ?? fail(),
  write: String,
});

/** @type {Field<boolean>} */
export const flag = {
  usual: false,
  read: (written) => oneOf("0", "1").read(written) === "1",
  write: () => "1",
};

/**
 * @template {number | null} T
 * @param {T} usual
 * @returns {Field<number | T>}
 */
export const amount = (usual) => ({
  usual,
  read: (written) =>
    written.trim() && Number.isFinite(Number(written)) ? Number(written) : fail(),
  write: String,
});

/** @type {Field<number | null>} */
export const count = { usual: null, read: (written) => wholeNumber(written), write: String };

/**
 * @template T
 * @param {(text: string) => T} read
 * @returns {Field<T[]>}
 */
export const listOf = (read) => ({
  usual: [],
  read: (written) =>
    written.split(",").map((item) => read(item.replaceAll(/%[0-7][0-9a-f]/gi, decodeURIComponent))),
  write: (values) =>
    values.map((item) => String(item).replaceAll(/[%,]/g, encodeURIComponent)).join(","),
});

/** @param {string} written */
export function wholeNumber(written) {
  return /^\d{1,6}$/.test(written) ? Number(written) : fail();
}

/** @returns {never} */
function fail() {
  throw new SyntaxError();
}

/**
 * @template S
 * @param {Fields<S>} fields
 * @param {string} [fragment]
 * @returns {{state: S, problem: string}} parts that cannot be read take their usual values
 */
export function readLink(fields, fragment = location.hash) {
  const given = new URLSearchParams(fragment.slice(1));
  const state = /** @type {S} */ ({});
  const broken = [];
  for (const name in fields) {
    const written = given.get(name);
    state[name] = fields[name].usual;
    try {
      if (written !== null) state[name] = fields[name].read(written);
    } catch {
      broken.push(`its “${name}” could not be read and was left out`);
    }
  }
  try {
    decodeURIComponent(fragment);
    if (given.size && ![...given.keys()].some((name) => name in fields)) fail();
  } catch {
    broken.push("it was cut short or changed on the way");
  }
  return { state, problem: broken.length ? `This link is broken: ${broken.join("; ")}.` : "" };
}

/**
 * @template S
 * @param {Fields<S>} fields
 * @param {S} state
 */
export function fragmentOf(fields, state) {
  const written = new URLSearchParams();
  for (const name in fields) {
    const { usual, write } = fields[name];
    if (JSON.stringify(state[name]) !== JSON.stringify(usual))
      written.set(name, write(state[name]));
  }
  return `#${written}`.replaceAll("%2C", ",").replaceAll("%3A", ":").replace(/,$/, "%2C");
}

/**
 * Put a fragment in the address bar, without adding to the history.
 * @param {string} fragment
 */
export function writeLink(fragment) {
  if (fragment !== currentAddress().hash) writeHistory(fragment);
}
