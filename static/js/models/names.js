/** The names of the user's own networks, in lists. */

const CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * A name that cannot change the order of our text around it, as the server's `bidi.py` makes them.
 * @param {string} name
 */
export function isolated(name) {
  const plain = name.replaceAll(CONTROLS, "");
  return RIGHT_TO_LEFT.test(plain) ? `\u2068${plain}\u2069` : plain;
}

/**
 * The name, or else the first of “name (2)”, “name (3)” and so on that is free.
 * @param {string} name
 * @param {string[]} taken
 */
export function distinct(name, taken) {
  let free = name;
  for (let number = 2; taken.includes(free); number += 1) free = `${name} (${number})`;
  return free;
}
