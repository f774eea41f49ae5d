/** The stage: a beat's picture, the pace of its motion, and what lies under the pointer. */

import { pageScale } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { along } from "./curves.js";
import { drawPicture } from "./motion.js";
import { itemsWhere, unpackPicture } from "./picture.js";
import { placingAt, poseAt } from "./pose.js";

/**
 * @import { Picture as PackedPicture, Viewport } from "../server.js"
 * @import { Mover } from "./motion.js"
 * @import { Picture, Point, Wire } from "./picture.js"
 */

// After going over the beats that Play passed by, a beat's own motion runs this many times as fast.
const HURRY = 2.2;
// Lengths, in the picture's units.
const SMALLEST_VIEWPORT = { width: 280, height: 230 };
const LARGEST_VIEWPORT = { width: 4000, height: 2000 };
const LABEL_REACH = 2;
const WIRE_REACH = 11;
const SMALLEST_TARGET = 14;
// Where wires cross, the brighter one was aimed at, so a faint one counts as this much further off.
const FAINT_WIRE_PENALTY = 2;
const WIRE_SAMPLES = 48;
// The numbers in the curve of a wire that has no corners, unlike the strand of a state.
const ONE_PIECE = 8;

/**
 * An element's size in the server's units, for a picture to fill it.
 * @param {HTMLElement} element
 * @param {Viewport["view"]} [view]
 * @returns {Viewport}
 */
export function viewportOf({ clientWidth, clientHeight }, view = "unrolled") {
  const scale = pageScale();
  const { classList } = document.documentElement;
  return {
    width: clamp(Math.floor(clientWidth / scale), SMALLEST_VIEWPORT.width, LARGEST_VIEWPORT.width),
    height: clamp(
      Math.floor(clientHeight / scale),
      SMALLEST_VIEWPORT.height,
      LARGEST_VIEWPORT.height,
    ),
    view,
    projected: classList.contains("presenting"),
    fixed: classList.contains("viewer"),
    predicting: false,
    beside: 0,
  };
}

export class Stage {
  #element;
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Picture | null} only what stays once the motion is over */
  #resting = null;
  /** @type {Mover | null} */
  #mover = null;
  #scale = 1;
  #hurried = false;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {PackedPicture} packed
   * @param {number} scale pixels per unit of the picture
   * @param {boolean} [hurried] whether to go over the beats that Play passed by
   */
  draw(packed, scale, hurried = false) {
    const whole = unpackPicture(packed);
    this.#hurried = hurried && whole.recap > 0;
    const start = this.#hurried ? 0 : whole.recap;
    const picture = itemsWhere(whole, ({ leaves }) => leaves === null || leaves >= start);
    picture.pulses = whole.pulses.filter(({ ends }) => ends > start);
    this.#picture = picture;
    this.#resting = itemsWhere(picture, (motion) => placingAt(motion, whole.seconds).opacity > 0);
    this.#scale = scale;
    this.#mover?.release();
    this.#mover = drawPicture(this.#element, picture, scale);
  }

  /**
   * Draw at the page's scale, or smaller if the element has no room for that.
   * @param {PackedPicture} packed
   */
  fit(packed) {
    const { clientWidth, clientHeight } = this.#element;
    this.draw(
      packed,
      Math.min(pageScale(), clientWidth / packed.width, clientHeight / packed.height),
    );
  }

  /** How long the picture's motion takes at its own pace. */
  get seconds() {
    const { seconds = 0, recap = 0 } = this.#picture ?? {};
    return this.#hurried ? recap + (seconds - recap) / HURRY : seconds - recap;
  }

  /** Show the picture with everything in its place, and nothing of the beat computed yet. */
  hold() {
    if (this.#picture) this.#mover?.show(poseAt(this.#picture, this.#picture.held));
  }

  /** @param {number} progress from 0 to 1 */
  move(progress) {
    if (!this.#picture) return;
    const { recap } = this.#picture;
    const elapsed = progress * this.seconds;
    const hurriedTime = elapsed < recap ? elapsed : recap + (elapsed - recap) * HURRY;
    this.#mover?.show(poseAt(this.#picture, this.#hurried ? hurriedTime : recap + elapsed));
  }

  /** Every neuron and cell, in pixels, with the number written in it. The topmost comes first. */
  targets() {
    const { dots = [], texts = [] } = this.#resting ?? {};
    const pickable = dots.filter(({ address }) => address);
    return pickable.toReversed().map(({ x, y, width, height, form, address }) => {
      const label = texts.findLast(
        (text) => Math.abs(text.x - x) + Math.abs(text.y - y) < LABEL_REACH,
      );
      return {
        address,
        round: form !== "box",
        text: label?.markup ?? "",
        x: x * this.#scale,
        y: y * this.#scale,
        size: Math.max(width, height) * this.#scale,
      };
    });
  }

  /**
   * The address of the neuron, cell or wire under the pointer, if any.
   * @param {MouseEvent} event
   */
  addressAt(event) {
    if (!this.#resting) return undefined;
    const pointer = this.#pointer(event);
    /** @param {number} least */
    const dotAt = (least) =>
      this.#resting?.dots.findLast(
        ({ x, y, width, height, address }) =>
          address &&
          Math.abs(pointer.x - x) <= Math.max(width, least) / 2 &&
          Math.abs(pointer.y - y) <= Math.max(height, least) / 2,
      );
    const hit = dotAt(0) ?? dotAt(SMALLEST_TARGET) ?? nearestWire(this.#resting.wires, pointer);
    return (this.barAt(event) ?? hit)?.address;
  }

  /**
   * The bar under the pointer, if any.
   * @param {MouseEvent} event
   */
  barAt(event) {
    const { x, y } = this.#pointer(event);
    return this.#picture?.bars.find(
      ({ left, top, width, height }) =>
        left <= x && x < left + width && top <= y && y < top + height,
    );
  }

  /**
   * Where there are several rows, the layer of the one that the pointer is in or under.
   * @param {MouseEvent} event
   */
  layerAt(event) {
    const { y } = this.#pointer(event);
    return this.#picture?.row_edges.find(([top]) => y >= top)?.[1];
  }

  /**
   * Whether an address is that of a unit which holds a signal, rather than a weight or a gradient.
   * @param {string | undefined} address
   */
  isUnit(address) {
    const { dots = [], wires = [] } = this.#resting ?? {};
    // A bias has a tag, but a wire too.
    const isWeight = wires.some(
      (wire) => wire.address === address && wire.curve.length === ONE_PIECE,
    );
    return !isWeight && dots.some((dot) => dot.address === address && dot.form !== "pointed");
  }

  /**
   * The time step, from 1, whose stretch of the picture the pointer is in, if any.
   * @param {MouseEvent} event
   */
  stepAt(event) {
    const { x } = this.#pointer(event);
    const step = this.#picture?.step_edges.findIndex((edge) => x < edge) ?? 0;
    return step > 0 ? step : undefined;
  }

  /** @param {MouseEvent} event */
  #pointer({ clientX, clientY }) {
    const { left, top } = this.#element.getBoundingClientRect();
    return { x: (clientX - left) / this.#scale, y: (clientY - top) / this.#scale };
  }
}

/**
 * The nearest wire that can be picked, if one is within reach.
 * @param {Wire[]} wires
 * @param {Point} pointer
 */
function nearestWire(wires, pointer) {
  let nearest;
  let shortest = WIRE_REACH;
  for (const wire of wires.filter(({ address }) => address)) {
    const penalty = FAINT_WIRE_PENALTY * (1 - wire.opacity);
    for (let t = 0; t <= 1; t += 1 / WIRE_SAMPLES) {
      const { x, y } = along(wire.curve, t);
      const distance = Math.hypot(x - pointer.x, y - pointer.y) + penalty;
      if (distance < shortest) {
        nearest = wire;
        shortest = distance;
      }
    }
  }
  return nearest;
}
