/**
 * Drawing a picture, and moving it. `Plotly.animate` moves the pulses of a light figure. All else
 * would need a redraw, which is too slow to play with, so it styles the SVG that Plotly drew. That
 * SVG is private to Plotly: only `svgMover` knows it, and if it is not as expected, each pose is
 * redrawn.
 */

import { STATIC } from "../lib/plotly.js";
import { figureOf } from "./figure.js";
import { itemsWhere } from "./picture.js";

/**
 * @import { Figure, Trace } from "./figure.js"
 * @import { Picture, Point } from "./picture.js"
 * @import { Placing, Pose } from "./pose.js"
 *
 * @typedef {object} Mover
 * @property {(pose: Pose) => void} show
 * @property {() => void} release called before the next picture is drawn
 */

/** @type {Partial<Plotly.AnimationOpts>} */
const AT_ONCE = {
  mode: "immediate",
  transition: { duration: 0 },
  frame: { duration: 0, redraw: false },
};
// `Plotly.animate` checks every shape for every frame, and with more than these falls below 55 fps.
const MOST_ANIMATED_SHAPES = 50;
const AT_REST = { visibility: "", opacity: "", translate: "", scale: "" };

/**
 * The element's `data-motion` tells which way the figure moves: "svg" or "redraw".
 * @param {HTMLElement} element
 * @param {Picture} picture
 * @param {number} scale pixels per unit of the picture
 * @returns {Mover}
 */
export function drawPicture(element, picture, scale) {
  const figure = figureOf(picture, scale);
  plot(element, figure);
  const mover = svgMover(element, figure, scale);
  element.dataset.motion = mover ? "svg" : "redraw";
  return mover ?? redrawingMover(element, picture, scale);
}

/**
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @param {number} scale
 * @returns {Mover | null} null unless every point, text and shape is found
 */
function svgMover(element, figure, scale) {
  let complete = true;
  /** @type {(selector: string, expected: number) => SVGElement[]} */
  const find = (selector, expected) => {
    const found = /** @type {NodeListOf<SVGElement>} */ (element.querySelectorAll(selector));
    if (found.length !== expected) complete = false;
    return [...found];
  };
  /** @param {Trace} trace */
  const findPoints = ({ uid, mode, x }) =>
    find(`.trace${uid} ${mode === "text" ? ".textpoint" : ".point"}`, x.length);

  const pulses = findPoints(figure.pulses);
  const items = figure.traces.flatMap(({ trace, motions }) =>
    findPoints(trace).map((node, k) => ({ node, motion: motions[k], opacity: 1 })),
  );
  for (const node of find(".shapelayer path[data-index]", figure.shapes.length)) {
    const drawn = figure.shapes[Number(node.dataset.index)];
    if (drawn) items.push({ node, motion: drawn.motion, opacity: drawn.shape.opacity ?? 1 });
    else complete = false;
  }
  if (!complete) return null;

  // Animating one trace without a redraw wipes a heatmap off the plot.
  const animated = figure.shapes.length <= MOST_ANIMATED_SHAPES && !figure.heatmaps.length;
  // The picture's first motion is none at all.
  const moving = items.filter(({ motion }) => motion > 0);
  /** @type {string[]} */
  let shown = [];
  return {
    show({ placings, pulses: places }) {
      const now = placings.map((placing) => Object.values(placing).join());
      for (const { node, motion, opacity } of moving)
        if (now[motion] !== shown[motion]) place(node, placings[motion], opacity, scale);
      shown = now;
      if (animated && places.some(({ travelling }) => travelling)) movePulses(element, places);
      places.forEach(({ x, y, travelling }, k) => {
        const [dx, dy] = animated ? [0, 0] : [x - figure.pulses.x[k], y - figure.pulses.y[k]];
        place(pulses[k], { opacity: travelling ? 1 : 0, dx, dy, sx: 1, sy: 1 }, 1, scale);
      });
    },
    release() {
      // No frames, at once: this drops a move that is still queued.
      if (animated && pulses.length) Plotly.animate(element, [], AT_ONCE);
      // Plotly reuses its nodes, and resets only the styles that it sets itself.
      for (const { node } of moving) Object.assign(node.style, AT_REST);
      for (const { style } of pulses) Object.assign(style, AT_REST);
    },
  };
}

/**
 * @param {SVGElement} node
 * @param {Placing} placing
 * @param {number} ownOpacity
 * @param {number} scale
 */
function place({ style }, { opacity, dx, dy, sx, sy }, ownOpacity, scale) {
  style.visibility = opacity ? "" : "hidden";
  style.opacity = String(opacity * ownOpacity);
  style.translate = dx || dy ? `${dx * scale}px ${dy * scale}px` : "";
  style.scale = sx === 1 && sy === 1 ? "" : `${sx} ${sy}`;
}

/**
 * @param {HTMLElement} element
 * @param {Point[]} places
 */
function movePulses(element, places) {
  const data = [{ x: places.map(({ x }) => x), y: places.map(({ y }) => y) }];
  // Plotly rejects a move that a later one overtakes.
  Plotly.animate(element, { data, traces: [0] }, AT_ONCE).catch(() => {});
}

/**
 * Motion by redrawing alone. Pulses travel, and all else comes and goes without sliding.
 * @param {HTMLElement} element
 * @param {Picture} picture
 * @param {number} scale
 * @returns {Mover}
 */
function redrawingMover(element, picture, scale) {
  return {
    show({ placings, pulses }) {
      const seen = itemsWhere(picture, (_, k) => placings[k].opacity >= 1 / 2);
      const places = pulses.filter(({ travelling }) => travelling);
      seen.pulses = picture.pulses.filter((_, k) => pulses[k].travelling);
      const figure = figureOf(seen, scale);
      figure.pulses.x = places.map(({ x }) => x);
      figure.pulses.y = places.map(({ y }) => y);
      plot(element, figure);
    },
    release() {},
  };
}

/**
 * @param {HTMLElement} element
 * @param {Figure} figure
 */
function plot(element, { pulses, heatmaps, traces, shapes, layout }) {
  const data = [pulses, ...traces.map(({ trace }) => trace), ...heatmaps];
  Plotly.react(element, data, { ...layout, shapes: shapes.map(({ shape }) => shape) }, STATIC);
}
