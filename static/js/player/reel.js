/**
 * Frames as an offline copy stores them: a list for each field. A frame is longer than gzip can
 * look back. This way each part follows the same part of the frame before, which it mostly repeats.
 */

/** @import { Frame, Outline } from "../server.js" */

/** @typedef {Record<string, unknown[]>} Lists */
/** @typedef {{frames: Lists, pictures: Lists}} Reel */

/**
 * @typedef {object} RecordedRun
 * @property {string} text
 * @property {Outline} outline
 * @property {Reel[]} viewports every frame, for each size of stage
 * @property {Frame[][]} predicting for each size, what replaces frames that give Predict away
 */

/**
 * @param {Frame[]} frames
 * @returns {Reel}
 */
export function reelOf(frames) {
  const { picture: pictures, ...rest } = listsOf(frames);
  return { frames: rest, pictures: listsOf(pictures) };
}

/** @param {Reel} reel */
export function framesOf({ frames, pictures }) {
  /** @type {(fields: Lists, beat: number) => object} */
  const at = (fields, beat) =>
    Object.fromEntries(Object.entries(fields).map(([name, list]) => [name, list[beat]]));
  return frames.beat.map(
    (_, beat) => /** @type {Frame} */ ({ ...at(frames, beat), picture: at(pictures, beat) }),
  );
}

/**
 * @param {any[]} records all with the same fields
 * @returns {Lists}
 */
function listsOf(records) {
  const names = Object.keys(records[0]);
  return Object.fromEntries(names.map((name) => [name, records.map((record) => record[name])]));
}
