/** A lesson's place in the address. It is in the query, so that the fragment stays the page's own. */

import { currentAddress } from "../lib/history.js";

/**
 * @typedef {object} Place
 * @property {string} name
 * @property {number} index of the step, counted from 0
 * @property {string | null} [revision] of the step, when the fragment beside it was written
 * @property {boolean} [answered] whether the step has been gone through to its answer
 */

/** @param {string} page */
export const pathOf = (page) => (page === "recurrent" ? "./" : `./${page}`);

/** @param {Place} place */
export function queryOf({ name, index, revision, answered }) {
  const query = new URLSearchParams({ lesson: name, step: String(index + 1) });
  if (revision) query.set("rev", revision);
  if (answered) query.set("answer", "1");
  return `?${query}`;
}

/** @returns {Place | null} */
export function linkedPlace() {
  const query = currentAddress().searchParams;
  const name = query.get("lesson");
  if (!name) return null;
  const index = (Number.parseInt(query.get("step") ?? "") || 1) - 1;
  return { name, index, revision: query.get("rev"), answered: query.has("answer") };
}

/** The query that takes someone else to this step, with its answer hidden. Empty outside a lesson. */
export function sharedQuery() {
  const place = linkedPlace();
  return place ? queryOf({ ...place, answered: false }) : "";
}

/**
 * Whether a fragment says what to show, and not only how.
 * @param {string} fragment
 */
export function holdsState(fragment) {
  return [...new URLSearchParams(fragment.slice(1)).keys()].some((name) => name !== "present");
}

/**
 * @param {string} fragment
 * @param {boolean} presenting
 */
export function presented(fragment, presenting) {
  const state = new URLSearchParams(fragment.slice(1));
  if (!presenting || state.has("present")) return fragment;
  return state.size ? `${fragment}&present=1` : "#present=1";
}
