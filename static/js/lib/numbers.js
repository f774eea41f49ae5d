/** Arithmetic that JavaScript lacks. */

export const MS_PER_SECOND = 1000;
export const BYTES_PER_MB = 2 ** 20;

/**
 * The number, or the nearest bound if it lies outside them.
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
export function clamp(number, least, most) {
  return Math.max(least, Math.min(number, most));
}
