/** A picture as a Plotly figure. Like things share a trace or shape, which keeps redraws cheap. */

import { bareLayout, themed } from "../lib/plotly.js";
import { ARRIVES, GLIDES } from "./picture.js";

/**
 * @import { Dot, Picture, Shape, Text, Wire } from "./picture.js"
 *
 * @typedef {{uid: string, mode: "markers" | "text", x: number[], y: number[]}} Trace
 *
 * @typedef {object} Figure
 * @property {Trace} pulses
 * @property {{trace: Trace, group: number}[]} traces the dots and texts, over the pulses
 * @property {{shape: Partial<Plotly.Shape>, group: number}[]} shapes
 * @property {Partial<Plotly.Layout>} layout without the shapes
 */

const STILL = 0;
// Plotly styles each marker singly, which is slow for the hundreds of cells of a large layer.
const SMALLEST_MARKER = 16;
const POSITIONS = { start: "middle right", middle: "middle center", end: "middle left" };
// Plotly centres the x-height; digits and capitals look centred lower, by this share of their size.
const TEXT_DROP = 0.1;
const FONT_WEIGHT = { normal: 400, bold: 700 };

/**
 * @param {Picture} picture
 * @param {Wire[]} pulses the wires that carry one
 * @param {number} scale pixels per unit of the picture
 * @returns {Figure}
 */
export function figureOf(picture, pulses, scale) {
  const { width, height } = picture;
  const markers = picture.dots.filter((dot) => !isTile(dot));
  const traces = [STILL, GLIDES, ARRIVES].flatMap((group) => {
    const dots = markers.filter((dot) => traceGroup(dot) === group);
    const texts = picture.texts.filter((text) => traceGroup(text) === group);
    return [
      { trace: { ...dotTrace(dots, scale), uid: `dots${group}` }, group },
      { trace: { ...textTrace(texts, scale), uid: `texts${group}` }, group },
    ];
  });
  const shapes = [
    ...picture.panels,
    ...bundled(picture.wires),
    ...picture.shapes,
    ...tiled(picture.dots.filter(isTile)),
  ];
  return {
    pulses: pulseTrace(pulses, scale),
    traces,
    shapes: shapes.map((shape) => ({ shape: pathShape(shape, scale), group: shape.group })),
    layout: bareLayout(width * scale, height * scale, [0, width], [height, 0]),
  };
}

/**
 * What arrives is out of sight while the window glides, so it need not glide too.
 * @param {Dot | Text} item
 */
function traceGroup({ group }) {
  return group & ARRIVES ? ARRIVES : group;
}

/**
 * Wires of one style as one path, the faintest first.
 * @param {Wire[]} wires
 */
function bundled(wires) {
  /** @type {Map<string, Shape>} */
  const bundles = new Map();
  for (const { curve, colour, width, opacity, group } of wires) {
    const style = `${colour} ${width} ${opacity} ${group}`;
    const bundle = bundles.get(style) ?? {
      path: "",
      fill: "",
      stroke: colour,
      width,
      group,
      opacity,
    };
    const { start, firstControl, secondControl, end } = curve;
    const onward = [firstControl, secondControl, end].map(({ x, y }) => `${x},${y}`);
    bundle.path += `M${start.x},${start.y}C${onward.join(",")}`;
    bundles.set(style, bundle);
  }
  return [...bundles.values()].sort((a, b) => a.opacity - b.opacity);
}

/** @param {Dot} dot */
function isTile({ size, square }) {
  return square && size < SMALLEST_MARKER;
}

/**
 * Small cells of one style as one path, those that arrive on top.
 * @param {Dot[]} cells
 */
function tiled(cells) {
  /** @type {Map<string, Shape>} */
  const shapes = new Map();
  for (const { x, y, size, fill, stroke, width, group } of cells) {
    const style = `${fill} ${stroke} ${width} ${group}`;
    const shape = shapes.get(style) ?? { path: "", fill, stroke, width, group, opacity: 1 };
    const half = size / 2;
    shape.path += `M${x - half},${y - half}H${x + half}V${y + half}H${x - half}Z`;
    shapes.set(style, shape);
  }
  return [...shapes.values()].sort((a, b) => a.group - b.group || a.width - b.width);
}

/**
 * @param {Shape} shape
 * @param {number} scale
 */
function pathShape({ path, fill, stroke, width, opacity }, scale) {
  return {
    type: /** @type {const} */ ("path"),
    layer: /** @type {const} */ ("below"),
    path,
    opacity,
    fillcolor: themed(fill),
    line: { color: themed(stroke), width: width * scale },
  };
}

/**
 * @param {Wire[]} wires
 * @param {number} scale
 */
function pulseTrace(wires, scale) {
  return {
    uid: "pulses",
    mode: /** @type {const} */ ("markers"),
    x: wires.map((wire) => wire.curve.start.x),
    y: wires.map((wire) => wire.curve.start.y),
    marker: {
      size: wires.map((wire) => Math.abs(wire.pulse) * scale),
      color: wires.map((wire) => themed(wire.pulse > 0 ? "pos" : "neg")),
      opacity: 1,
      line: { color: themed("paper"), width: scale },
    },
  };
}

/**
 * @param {Dot[]} dots
 * @param {number} scale
 */
function dotTrace(dots, scale) {
  return {
    mode: /** @type {const} */ ("markers"),
    x: dots.map((dot) => dot.x),
    y: dots.map((dot) => dot.y),
    marker: {
      size: dots.map((dot) => dot.size * scale),
      symbol: dots.map((dot) => (dot.square ? "square" : "circle")),
      color: dots.map((dot) => themed(dot.fill)),
      opacity: 1,
      line: {
        color: dots.map((dot) => themed(dot.stroke)),
        width: dots.map((dot) => dot.width * scale),
      },
    },
  };
}

/**
 * @param {Text[]} texts
 * @param {number} scale
 */
function textTrace(texts, scale) {
  return {
    mode: /** @type {const} */ ("text"),
    x: texts.map((text) => text.x),
    y: texts.map((text) => text.y + text.size * TEXT_DROP),
    text: texts.map((text) => text.markup),
    textposition: texts.map((text) => POSITIONS[text.anchor]),
    textfont: {
      size: texts.map((text) => text.size * scale),
      color: texts.map((text) => themed(text.colour)),
      family: texts.map(({ face }) => themed(face === "maths" ? "serif" : "sans")),
      style: texts.map(({ face }) => (face === "maths" ? "italic" : "normal")),
      weight: texts.map(({ face }) => (face === "bold" ? FONT_WEIGHT.bold : FONT_WEIGHT.normal)),
      lineposition: texts.map(({ face }) => (face === "struck" ? "through" : "none")),
    },
  };
}
