/** Finding the most of a state that the server will take, and saying what had to go. */

import { Refusal } from "./api.js";

/**
 * A field that a state can do without.
 * @template S
 * @typedef {object} Spare
 * @property {keyof S} name
 * @property {string} title what a message calls it
 * @property {keyof S} [needs] an earlier field, without which this one would mean something else
 * @property {boolean} [itemised] a list whose good items are kept
 */

/**
 * @template S
 * @typedef {{name: keyof S, what: string, reason: string}} Omission
 */

/**
 * @typedef {(items: string[]) => Promise<string>} ListCheck
 * gives the reason for a refusal, if there is one
 */

// Each bad item of a list takes several requests to find.
const MOST_BAD_ITEMS = 12;
const MOST_REASONS = 3;

/**
 * Attempt a state.
 * If it is refused, put the spare fields that are at fault back to their usual values.
 * @template S, R
 * @param {S} wanted
 * @param {S} usual
 * @param {Spare<S>[]} spares each after those that it depends on
 * @param {(state: S) => Promise<R>} attempt
 * @returns {Promise<{state: S, result: R, omissions: Omission<S>[]}>}
 * refused if the fault lies elsewhere
 */
export async function salvage(wanted, usual, spares, attempt) {
  let pending = spares.filter(
    ({ name }) => JSON.stringify(wanted[name]) !== JSON.stringify(usual[name]),
  );
  try {
    return { state: wanted, result: await attempt(wanted), omissions: [] };
  } catch (error) {
    if (!(error instanceof Refusal) || !pending.length) throw error;
  }

  /** @type {(base: S, source: S, fields: Spare<S>[]) => S} */
  const taking = (base, source, fields) => ({
    ...base,
    ...Object.fromEntries(fields.map(({ name }) => [name, source[name]])),
  });
  const refusalOf = (/** @type {S} */ state) => attempt(state).then(() => "", reasonOf);
  let state = taking(wanted, usual, pending);
  /** @type {Omission<S>[]} */
  const omissions = [];
  while (pending.length) {
    // Some fields work only together, such as a model and its input, so the longest run
    // is tried first.
    let good = pending.length;
    let reason = "";
    for (; good > 0; good -= 1) {
      const refusal = await refusalOf(taking(state, wanted, pending.slice(0, good)));
      if (!refusal) break;
      reason = refusal;
    }
    state = taking(state, wanted, pending.slice(0, good));
    if (good === pending.length) break;
    const [{ name, title, itemised }, ...later] = pending.slice(good);
    let what = `its ${title}`;
    if (itemised) {
      const items = /** @type {string[]} */ (wanted[name]);
      const kept = await goodItems(items, (some) => refusalOf({ ...state, [name]: some }));
      state = { ...state, [name]: kept };
      if (kept.length) what = `${items.length - kept.length} of its ${items.length} ${title}`;
    }
    omissions.push({ name, what, reason });
    for (const other of later.filter(({ needs }) => needs === name)) {
      omissions.push({ name: other.name, what: `its ${other.title}`, reason });
    }
    pending = later.filter(({ needs }) => needs !== name);
  }
  return { state, result: await attempt(state), omissions };
}

/**
 * What to tell someone whose link opened only in part; nothing if it opened whole.
 * @param {{what: string, reason: string}[]} omissions
 */
export function leftOutOfLink(omissions) {
  if (!omissions.length) return "";
  const parts = new Intl.ListFormat("en-GB").format(omissions.map(({ what }) => what));
  const reasons = [...new Set(omissions.map(({ reason }) => reason))].slice(0, MOST_REASONS);
  return `This link opened with some of it left out: ${parts}. ${reasons.join(" ")}`;
}

/** @param {unknown} error */
function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/**
 * The items that are not at fault, in their order, found by halving.
 * @param {string[]} items
 * @param {ListCheck} refusalOf
 */
async function goodItems(items, refusalOf) {
  /** @type {string[]} */
  const kept = [];
  const batches = [items];
  for (let bad = 0; batches.length && bad < MOST_BAD_ITEMS;) {
    const batch = batches.shift() ?? [];
    const middle = Math.floor(batch.length / 2);
    if (!(await refusalOf([...kept, ...batch]))) kept.push(...batch);
    else if (middle) batches.unshift(batch.slice(0, middle), batch.slice(middle));
    else bad += 1;
  }
  return kept;
}
