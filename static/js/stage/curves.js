/** Places along a wire's curve: a start, then two control points and an end for each piece. */

/** @import { Point } from "./picture.js" */

const NUMBERS_PER_PIECE = 6;

/**
 * The point a share of the way along. Longer pieces take more of the way.
 * @param {number[]} curve
 * @param {number} share
 * @returns {Point}
 */
export function along(curve, share) {
  const lengths = [];
  for (let start = 0; start + NUMBERS_PER_PIECE < curve.length; start += NUMBERS_PER_PIECE) {
    const end = start + NUMBERS_PER_PIECE;
    lengths.push(Math.hypot(curve[end] - curve[start], curve[end + 1] - curve[start + 1]));
  }
  let left = share * lengths.reduce((sum, length) => sum + length, 0);
  let piece = 0;
  while (piece < lengths.length - 1 && left > lengths[piece]) left -= lengths[piece++];
  const t = lengths[piece] ? left / lengths[piece] : 0;
  const first = piece * NUMBERS_PER_PIECE;
  return { x: blend(curve, first, t), y: blend(curve, first + 1, t) };
}

/**
 * One coordinate of a cubic Bézier curve.
 * @param {number[]} curve
 * @param {number} first the place of the start's coordinate
 * @param {number} t
 */
function blend(curve, first, t) {
  const u = 1 - t;
  const weights = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
  return weights.reduce((sum, weight, k) => sum + weight * curve[first + 2 * k], 0);
}

/** @param {number[]} curve */
export function pathOf([x, y, ...onward]) {
  let path = `M${x},${y}`;
  for (let start = 0; start < onward.length; start += NUMBERS_PER_PIECE)
    path += `C${onward.slice(start, start + NUMBERS_PER_PIECE).join(",")}`;
  return path;
}
