/**
 * The stage. Plotly draws a beat once; motion then only moves and fades what Plotly drew,
 * which costs far less per frame than asking it to draw again.
 */

import { pageScale } from "../lib/dom.js";
import { STATIC } from "../lib/plotly.js";
import { ARRIVES, GLIDES, figureOf } from "./figure.js";

/** @import { Picture, Viewport, Wire } from "../server.js" */

// Shares of a beat's motion: the window glides, then pulses travel, then values appear.
const GLIDE_ENDS = 0.3;
const ARRIVAL_BEGINS = 0.8;
const LONGEST_GLIDE = 400;
const WIRE_REACH = 11;
const WIRE_SAMPLES = 48;

/**
 * An element's size in the server's units, for a picture to fill it.
 * @param {HTMLElement} element
 * @param {Viewport["view"]} [view]
 * @returns {Viewport}
 */
export function viewportOf({ clientWidth, clientHeight }, view = "unrolled") {
  const scale = pageScale();
  const width = Math.max(280, Math.min(Math.floor(clientWidth / scale), 4000));
  const height = Math.max(230, Math.min(Math.floor(clientHeight / scale), 2000));
  const { classList } = document.documentElement;
  return { width, height, view, projected: classList.contains("presenting"), fixed: classList.contains("viewer") };
}

export class Stage {
  /** @type {Picture | null} */
  picture = null;
  #element;
  #scale = 1;
  #glide = 0;
  /** @type {Wire[]} */
  #pulses = [];
  /** @type {Record<"pulses" | "gliding" | "arriving", SVGElement[]>} */
  #drawn = { pulses: [], gliding: [], arriving: [] };

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {Picture} picture
   * @param {number} scale pixels per unit of the picture
   * @param {boolean} [hurried] whether to show the pulses of beats that Play passed over
   */
  draw(picture, scale, hurried = false) {
    const shift = picture.offset - (this.picture?.offset ?? picture.offset);
    this.#glide = Math.abs(shift) < LONGEST_GLIDE ? shift * scale : 0;
    this.picture = picture;
    this.#scale = scale;
    this.#pulses = picture.wires.filter(([, , , , pulse, recap]) => pulse && (hurried || !recap));
    const { data, layout, shapeGroups } = figureOf(picture, this.#pulses, scale);
    Plotly.react(this.#element, data, layout, STATIC);

    /** @type {(selector: string) => SVGElement[]} */
    const all = (selector) => [.../** @type {NodeListOf<SVGElement>} */ (this.#element.querySelectorAll(selector))];
    const shapes = all(".shapelayer path[data-index]");
    /** @param {number} bit */
    const group = (bit) => [
      ...all(`.tracedots${bit}, .tracetexts${bit}`),
      ...shapes.filter((shape) => shapeGroups[Number(shape.dataset.index)] & bit),
    ];
    for (const item of [...this.#drawn.gliding, ...this.#drawn.arriving]) {
      Object.assign(item.style, { translate: "", clipPath: "", visibility: "" });
    }
    this.#drawn = { pulses: all(".tracepulses .point"), gliding: group(GLIDES), arriving: group(ARRIVES) };
  }

  /** Show the picture before its motion, with the window already in place. */
  hold() {
    this.#glide = 0;
    this.move(0);
  }

  /** @param {number} progress from 0 to 1 */
  move(progress) {
    if (!this.picture) return;
    const { backward } = this.picture;
    const start = this.#glide ? GLIDE_ENDS : 0;
    if (this.#glide) this.#shift(this.#glide * (1 - eased(progress / GLIDE_ENDS)), this.picture.window);
    const travelled = (progress - start) / (ARRIVAL_BEGINS + 0.05 - start);
    const travelling = travelled > 0 && travelled < 1;
    this.#drawn.pulses.forEach((point, k) => {
      point.style.visibility = travelling ? "" : "hidden";
      if (!travelling) return;
      const [x, y] = along(this.#pulses[k][0], eased(backward ? 1 - travelled : travelled));
      point.setAttribute("transform", `translate(${x * this.#scale},${y * this.#scale})`);
    });
    const arrived = String(eased((progress - ARRIVAL_BEGINS) / (1 - ARRIVAL_BEGINS)));
    for (const item of this.#drawn.arriving) item.style.opacity = arrived;
  }

  /**
   * @param {number} pixels
   * @param {[number, number]} window
   */
  #shift(pixels, window) {
    const [left, right] = window.map((edge) => edge * this.#scale - pixels);
    const clip = `polygon(${left}px 0, ${right}px 0, ${right}px 100%, ${left}px 100%) view-box`;
    for (const { style } of this.#drawn.gliding) {
      style.translate = pixels ? `${pixels}px` : "";
      style.clipPath = pixels ? clip : "";
    }
  }

  /** Every neuron and cell, in pixels, with the number written in it. */
  targets() {
    const { dots = [], texts = [] } = this.picture ?? {};
    return dots.map(([x, y, size, square, , , , address]) => ({
      address,
      round: !square,
      text: texts.findLast(([tx, ty]) => Math.abs(tx - x) + Math.abs(ty - y) < 2)?.[2] ?? "",
      x: x * this.#scale,
      y: y * this.#scale,
      size: size * this.#scale,
    })).reverse();
  }

  /**
   * The address of the neuron, cell or wire under the pointer, if any.
   * @param {MouseEvent} event
   */
  addressAt(event) {
    if (!this.picture) return undefined;
    const { left, top } = this.#element.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top].map((pixels) => pixels / this.#scale);
    const dot = this.picture.dots.findLast(
      ([cx, cy, size]) => Math.max(Math.abs(x - cx), Math.abs(y - cy)) <= size / 2,
    );
    if (dot) return dot[7];
    let [best, reach] = [/** @type {string | undefined} */ (undefined), WIRE_REACH];
    for (const [curve, , , opacity, , , address] of this.picture.wires) {
      for (let t = 0; address && t <= 1; t += 1 / WIRE_SAMPLES) {
        const [wx, wy] = along(curve, t);
        // Where wires cross, the brighter one is the one that was aimed at.
        const distance = Math.hypot(wx - x, wy - y) + 2 * (1 - opacity);
        if (distance < reach) [best, reach] = [address, distance];
      }
    }
    return best;
  }
}

/** @param {number} share */
function eased(share) {
  const t = Math.max(0, Math.min(share, 1));
  return t * t * (3 - 2 * t);
}

/**
 * The point a share `t` of the way along a cubic curve.
 * @param {number[]} curve
 * @param {number} t
 */
function along(curve, t) {
  const u = 1 - t;
  return [0, 1].map(
    (k) => u * u * u * curve[k] + 3 * u * u * t * curve[k + 2] + 3 * u * t * t * curve[k + 4] + t * t * t * curve[k + 6],
  );
}
