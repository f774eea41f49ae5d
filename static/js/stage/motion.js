/**
 * Drawing a figure, and moving it. `Plotly.animate` moves the pulses. Hiding, fading and gliding
 * need a redraw, which is too slow to play with, so they style the SVG that Plotly drew. That SVG is
 * private to Plotly: only `svgMotion` knows it, and where it is not as expected, each pose is redrawn.
 */

import { STATIC } from "../lib/plotly.js";
import { ARRIVES, GLIDES } from "./picture.js";

/**
 * @import { Figure, Trace } from "./figure.js"
 * @import { Point } from "./picture.js"
 *
 * @typedef {object} Pose one instant of a beat's motion, in the picture's units
 * @property {Point[] | null} pulses where each one is, while they travel
 * @property {number} arrived the opacity of what arrives
 * @property {number} shift how far what glides is to the right of its place
 * @property {{left: number, right: number}} window the edges that it stays within
 *
 * @typedef {object} Motion
 * @property {(pose: Pose) => void} show
 * @property {() => void} release called before the next figure is drawn
 */

/** @type {Partial<Plotly.AnimationOpts>} */
const AT_ONCE = {
  mode: "immediate",
  transition: { duration: 0 },
  frame: { duration: 0, redraw: false },
};

/**
 * The element's `data-motion` tells which way the figure moves: "svg" or "redraw".
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @param {number} scale pixels per unit of the picture
 * @returns {Motion}
 */
export function drawFigure(element, figure, scale) {
  plot(
    element,
    figure.layout,
    [figure.pulses, ...figure.traces.map(({ trace }) => trace)],
    figure.shapes.map(({ shape }) => shape),
  );
  const motion = svgMotion(element, figure, scale);
  element.dataset.motion = motion ? "svg" : "redraw";
  return motion ?? redrawnMotion(element, figure);
}

/**
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @param {number} scale
 * @returns {Motion | null} null unless every trace, point, text and shape is found
 */
function svgMotion(element, figure, scale) {
  let complete = true;
  /** @type {(selector: string, expected: number) => SVGElement[]} */
  const find = (selector, expected) => {
    const found = /** @type {NodeListOf<SVGElement>} */ (element.querySelectorAll(selector));
    if (found.length !== expected) complete = false;
    return [...found];
  };
  /** @param {Trace} trace */
  const findTrace = ({ uid, mode, x }) => ({
    // Plotly leaves out a trace that has no points.
    nodes: find(`.trace${uid}`, x.length ? 1 : 0),
    points: find(`.trace${uid} ${mode === "text" ? ".textpoint" : ".point"}`, x.length),
  });

  const pulses = findTrace(figure.pulses).points;
  const parts = figure.traces.map(({ trace, group }) => ({ nodes: findTrace(trace).nodes, group }));
  const paths = find(".shapelayer path[data-index]", figure.shapes.length);
  figure.shapes.forEach(({ group }, index) => {
    const path = paths.find(({ dataset }) => dataset.index === String(index));
    if (path) parts.push({ nodes: [path], group });
    else complete = false;
  });
  if (!complete) return null;

  const gliding = parts.filter(({ group }) => group & GLIDES).flatMap(({ nodes }) => nodes);
  const arriving = parts.filter(({ group }) => group & ARRIVES).flatMap(({ nodes }) => nodes);
  let shifted = 0;

  /** @param {Pose} pose */
  function glide({ shift, window }) {
    if (shift === shifted) return;
    shifted = shift;
    const left = (window.left - shift) * scale;
    const right = (window.right - shift) * scale;
    const clip = `polygon(${left}px 0, ${right}px 0, ${right}px 100%, ${left}px 100%) view-box`;
    for (const { style } of gliding) {
      style.translate = shift ? `${shift * scale}px` : "";
      style.clipPath = shift ? clip : "";
    }
  }

  return {
    show(pose) {
      glide(pose);
      if (pose.pulses?.length) movePulses(element, pose.pulses);
      for (const { style } of pulses) style.visibility = pose.pulses ? "" : "hidden";
      for (const { style } of arriving) style.opacity = String(pose.arrived);
    },
    release() {
      // No frames, at once: this drops a move that is still queued.
      if (pulses.length) Plotly.animate(element, [], AT_ONCE);
      // Plotly reuses its nodes, and resets only the styles that it sets itself.
      for (const { style } of gliding) Object.assign(style, { translate: "", clipPath: "" });
      for (const { style } of pulses) style.visibility = "";
    },
  };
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
 * Motion by Plotly's public API alone. That cannot clip a trace, so the window does not glide.
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @returns {Motion}
 */
function redrawnMotion(element, figure) {
  return {
    show({ pulses, arrived }) {
      const places = pulses ?? [];
      const moved = { ...figure.pulses, x: places.map(({ x }) => x), y: places.map(({ y }) => y) };
      const traces = figure.traces.map(({ trace, group }) =>
        group & ARRIVES ? { ...trace, opacity: arrived } : trace,
      );
      const shapes = figure.shapes.map(({ shape, group }) =>
        group & ARRIVES ? { ...shape, opacity: arrived } : shape,
      );
      plot(element, figure.layout, [moved, ...traces], shapes);
    },
    release() {},
  };
}

/**
 * @param {HTMLElement} element
 * @param {Figure["layout"]} layout
 * @param {Trace[]} traces
 * @param {Partial<Plotly.Shape>[]} shapes
 */
function plot(element, layout, traces, shapes) {
  Plotly.react(element, traces, { ...layout, shapes }, STATIC);
}
