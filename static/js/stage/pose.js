/** Where everything in a picture is at one instant. It depends on nothing but the two. */

import { clamp } from "../lib/numbers.js";
import { along } from "./curves.js";

/**
 * @import { Motion, Picture, Point, Pulse } from "./picture.js"
 *
 * @typedef {{opacity: number, dx: number, dy: number, sx: number, sy: number}} Placing
 *
 * @typedef {object} Pose in the picture's units
 * @property {Placing[]} placings one for each of the picture's motions
 * @property {(Point & {travelling: boolean})[]} pulses
 */

// As in drawing/picture.py.
const FADE_SECONDS = 0.2;

/**
 * @param {Picture} picture
 * @param {number} seconds
 * @returns {Pose}
 */
export function poseAt(picture, seconds) {
  return {
    placings: picture.motions.map((motion) => placingAt(motion, seconds)),
    pulses: picture.pulses.map((pulse) => pulseAt(pulse, seconds, picture.backward)),
  };
}

/**
 * @param {Motion} motion
 * @param {number} seconds
 * @returns {Placing}
 */
export function placingAt({ slide, appears, leaves }, seconds) {
  let opacity = appears === null ? 1 : eased((seconds - appears) / FADE_SECONDS);
  if (leaves !== null) opacity *= 1 - eased((seconds - leaves) / FADE_SECONDS);
  if (!slide) return { opacity, dx: 0, dy: 0, sx: 1, sy: 1 };
  if (slide.unseen)
    opacity *= 1 - eased(Math.min(seconds - slide.begins, slide.ends - seconds) / FADE_SECONDS);
  const away = 1 - eased((seconds - slide.begins) / (slide.ends - slide.begins));
  return {
    opacity,
    dx: slide.dx * away + 4 * slide.bow * away * (1 - away),
    dy: slide.dy * away,
    sx: 1 + (slide.sx - 1) * away,
    sy: 1 + (slide.sy - 1) * away,
  };
}

/**
 * @param {Pulse} pulse
 * @param {number} seconds
 * @param {boolean} backward
 */
function pulseAt({ curve, begins, ends }, seconds, backward) {
  const travelled = eased((seconds - begins) / (ends - begins));
  const travelling = travelled > 0 && travelled < 1;
  return { ...along(curve, backward ? 1 - travelled : travelled), travelling };
}

/** @param {number} share rounding must not leave a motion a hair short of its end */
function eased(share) {
  const t = clamp(Math.round(share * 1e6) / 1e6, 0, 1);
  return t * t * (3 - 2 * t);
}
