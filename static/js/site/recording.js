/** The opening, drawn ahead of time, which plays while Python is on its way. */

import { unpacked } from "./downloads.js";

/**
 * @import { Frame, Outline, Storyboard, StoryboardRequest } from "../server.js"
 * @typedef {{recipe: Record<string, unknown>, outline: Outline, reels: Frame[][]}} Recording
 */

/**
 * @param {string} url
 * @returns {Promise<Recording | null>} null if there is none, or it does not arrive
 */
export async function fetchRecording(url) {
  if (!url) return null;
  try {
    return await unpacked([await (await fetch(url)).blob()]).json();
  } catch {
    return null;
  }
}

/**
 * The reply to a request, if it asks for the opening as it was recorded.
 * @param {Recording} recording
 * @param {StoryboardRequest} request
 * @returns {Storyboard | null}
 */
export function replay({ recipe, outline, reels }, request) {
  const { beats = [], viewport, at_verdict: atVerdict, ...asked } = request;
  const { width = 0, height = 0, view, projected, predicting } = viewport ?? {};
  const same = Object.entries(asked).every(
    ([name, value]) =>
      name === "outline" || JSON.stringify(value) === JSON.stringify(recipe[name] ?? null),
  );
  if (!same || atVerdict || view === "folded" || projected || predicting) return null;
  /** @param {Frame[]} reel */
  const misfit = ([{ picture }]) =>
    Math.abs(Math.log(picture.width / width)) + Math.abs(Math.log(picture.height / height));
  const best = reels.reduce((one, other) => (misfit(other) < misfit(one) ? other : one));
  return { outline, frames: beats.map((beat) => best[Math.min(beat, best.length - 1)]) };
}
