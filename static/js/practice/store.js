/** The answers to practice questions, in local storage, which every tab shares. */

import { say } from "../lib/dom.js";

/**
 * @typedef {{seed: number, question: number}} Place
 * @typedef {{typed: string[], solved: boolean}} Attempt
 */

const PLACE = "unrolled-practice-place";
/**
 * @type {Map<string, Attempt>}
 * what storage would not take. All else is read afresh, as another tab may change it.
 */
const unstored = new Map();

/** @param {Place} place */
export const keyOf = ({ seed, question }) => `unrolled-practice-${seed}-${question}`;

/**
 * @param {Place} place
 * @returns {Attempt}
 */
export function attemptAt(place) {
  const blank = { typed: [], solved: false };
  try {
    return (
      unstored.get(keyOf(place)) ?? {
        ...blank,
        ...JSON.parse(localStorage.getItem(keyOf(place)) ?? "{}"),
      }
    );
  } catch {
    return blank;
  }
}

/**
 * @param {Place} place
 * @param {Partial<Attempt>} change
 */
export function keepAttempt(place, change) {
  const attempt = { ...attemptAt(place), ...change };
  try {
    localStorage.setItem(keyOf(place), JSON.stringify(attempt));
    unstored.delete(keyOf(place));
  } catch {
    unstored.set(keyOf(place), attempt);
    say("This browser’s storage is full or switched off, so a reload will clear your answers.");
  }
}

/** @param {string} fragment the link to the question on screen */
export function rememberPlace(fragment) {
  try {
    localStorage.setItem(PLACE, fragment);
  } catch {
    // Nothing is lost yet. The first answer brings the warning.
  }
}

/** The link to the question that was last on screen, or an empty one. */
export function lastPlace() {
  try {
    return localStorage.getItem(PLACE) ?? "";
  } catch {
    return "";
  }
}
