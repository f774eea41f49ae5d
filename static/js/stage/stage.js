/** The stage: a beat's picture, the pace of its motion, and what lies under the pointer. */

import { pageScale } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { figureOf } from "./figure.js";
import { drawFigure } from "./motion.js";
import { along, unpackPicture } from "./picture.js";

/**
 * @import { Picture as PackedPicture, Viewport } from "../server.js"
 * @import { Motion } from "./motion.js"
 * @import { Picture, Point, Wire } from "./picture.js"
 */

// Shares of a beat's motion: the window glides, then pulses travel, then values appear.
const GLIDE_ENDS = 0.3;
const ARRIVAL_BEGINS = 0.8;
const TRAVEL_ENDS = 0.85;
// Lengths, in the picture's units.
const SMALLEST_VIEWPORT = { width: 280, height: 230 };
const LARGEST_VIEWPORT = { width: 4000, height: 2000 };
const LONGEST_GLIDE = 400;
const LABEL_REACH = 2;
const WIRE_REACH = 11;
// Where wires cross, the brighter one was aimed at, so a faint one counts as this much further off.
const FAINT_WIRE_PENALTY = 2;
const WIRE_SAMPLES = 48;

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
  };
}

export class Stage {
  #element;
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Motion | null} */
  #motion = null;
  #scale = 1;
  /** How far the window has moved since the last picture, if it is to glide there. */
  #glide = 0;
  /** @type {Wire[]} */
  #pulses = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {PackedPicture} packed
   * @param {number} scale pixels per unit of the picture
   * @param {boolean} [hurried] whether to show the pulses of beats that Play passed over
   */
  draw(packed, scale, hurried = false) {
    const picture = unpackPicture(packed);
    const shift = picture.offset - (this.#picture?.offset ?? picture.offset);
    this.#glide = Math.abs(shift) < LONGEST_GLIDE ? shift : 0;
    this.#picture = picture;
    this.#scale = scale;
    this.#pulses = picture.wires.filter(({ pulse, recap }) => pulse && (hurried || !recap));
    this.#motion?.release();
    this.#motion = drawFigure(this.#element, figureOf(picture, this.#pulses, scale), scale);
  }

  /** How long the picture's motion takes at its own pace. */
  get seconds() {
    return 0.75;
  }

  /** Show the picture before its motion, with the window already in place. */
  hold() {
    this.#glide = 0;
    this.move(0);
  }

  /** @param {number} progress from 0 to 1 */
  move(progress) {
    if (!this.#picture || !this.#motion) return;
    const { backward, window } = this.#picture;
    const travelBegins = this.#glide ? GLIDE_ENDS : 0;
    const travelled = (progress - travelBegins) / (TRAVEL_ENDS - travelBegins);
    const travelling = travelled > 0 && travelled < 1;
    const share = eased(backward ? 1 - travelled : travelled);
    this.#motion.show({
      pulses: travelling ? this.#pulses.map((wire) => along(wire, share)) : null,
      arrived: eased((progress - ARRIVAL_BEGINS) / (1 - ARRIVAL_BEGINS)),
      shift: this.#glide * (1 - eased(progress / GLIDE_ENDS)),
      window,
    });
  }

  /** Every neuron and cell, in pixels, with the number written in it. The topmost comes first. */
  targets() {
    const { dots = [], texts = [] } = this.#picture ?? {};
    return dots.toReversed().map(({ x, y, size, square, address }) => {
      const label = texts.findLast(
        (text) => Math.abs(text.x - x) + Math.abs(text.y - y) < LABEL_REACH,
      );
      return {
        address,
        round: !square,
        text: label?.markup ?? "",
        x: x * this.#scale,
        y: y * this.#scale,
        size: size * this.#scale,
      };
    });
  }

  /**
   * The address of the neuron, cell or wire under the pointer, if any.
   * @param {MouseEvent} event
   */
  addressAt(event) {
    if (!this.#picture) return undefined;
    const { left, top } = this.#element.getBoundingClientRect();
    const x = (event.clientX - left) / this.#scale;
    const y = (event.clientY - top) / this.#scale;
    const hit = this.#picture.dots.findLast(
      (dot) => Math.max(Math.abs(x - dot.x), Math.abs(y - dot.y)) <= dot.size / 2,
    );
    return (hit ?? nearestWire(this.#picture.wires, { x, y }))?.address;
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
      const { x, y } = along(wire, t);
      const distance = Math.hypot(x - pointer.x, y - pointer.y) + penalty;
      if (distance < shortest) {
        nearest = wire;
        shortest = distance;
      }
    }
  }
  return nearest;
}

/** @param {number} share */
function eased(share) {
  const t = clamp(share, 0, 1);
  return t * t * (3 - 2 * t);
}
