/** A picture as a Plotly figure. Like things share a trace or shape, which keeps redraws cheap. */

import { bareLayout, themed } from "../lib/plotly.js";
import { along, pathOf } from "./curves.js";

/**
 * @import { Dot, Picture, Raster, Shape, Text, Wire } from "./picture.js"
 *
 * @typedef {{uid: string, mode: "markers" | "text", x: number[], y: number[]}} Trace
 *
 * @typedef {object} Figure each `motion` is a place in the picture's list
 * @property {Trace} pulses
 * @property {Plotly.Data[]} heatmaps
 * @property {{trace: Trace, motions: number[]}[]} traces the dots and texts, over the pulses
 * @property {{shape: Partial<Plotly.Shape>, motion: number}[]} shapes
 * @property {Partial<Plotly.Layout>} layout without the shapes
 */

// Plotly styles each marker singly, which is slow for the hundreds of cells of a large layer.
const SMALLEST_MARKER = 20;
// As in drawing/canvas.py: a pointed cell this wide is a hexagon, to hold its number.
const NUMBERED_WIDTH = 34;
// Where the control points of a quarter circle lie, as a share of its radius.
const QUARTER = 0.552;
const RASTER_BASE = 36;
const POSITIONS = { start: "middle right", middle: "middle center", end: "middle left" };
// Plotly centres the x-height; digits and capitals look centred lower, by this share of their size.
const TEXT_DROP = 0.1;
const FONT_WEIGHT = { normal: 400, bold: 700 };

/**
 * @param {Picture} picture
 * @param {number} scale pixels per unit of the picture
 * @returns {Figure}
 */
export function figureOf(picture, scale) {
  const { width, height, texts } = picture;
  const markers = picture.dots.filter(isMarker);
  const shapes = [
    ...picture.panels,
    ...bundled(picture.wires),
    ...picture.shapes,
    ...tiled(picture.dots.filter((dot) => !isMarker(dot))),
  ];
  return {
    pulses: pulseTrace(picture, scale),
    heatmaps: picture.rasters.map(heatmapTrace),
    traces: [
      { trace: dotTrace(markers, scale), motions: markers.map((dot) => dot.motion) },
      { trace: textTrace(texts, scale), motions: texts.map((text) => text.motion) },
    ],
    shapes: shapes.map((shape) => ({ shape: pathShape(shape, scale), motion: shape.motion })),
    layout: bareLayout(width * scale, height * scale, [0, width], [height, 0]),
  };
}

/** @param {Dot} dot */
function isMarker({ width, height, form }) {
  return form === "round" && width === height && width >= SMALLEST_MARKER;
}

/**
 * Wires of one style as one path, the faintest first.
 * @param {Wire[]} wires
 */
function bundled(wires) {
  const shapes = wires.map(({ curve, colour, width, opacity, motion }) => {
    return { path: pathOf(curve), fill: "", stroke: colour, width, opacity, motion };
  });
  return merged(shapes).sort((a, b) => a.opacity - b.opacity);
}

/**
 * Cells of one style as one path.
 * @param {Dot[]} dots
 */
function tiled(dots) {
  return merged(
    dots.map((dot) => {
      const { fill, stroke, line, motion } = dot;
      return { path: outlineOf(dot), fill, stroke, width: line, opacity: 1, motion };
    }),
  );
}

/** @param {Shape[]} shapes */
function merged(shapes) {
  /** @type {Map<string, Shape>} */
  const byStyle = new Map();
  for (const shape of shapes) {
    const { fill, stroke, width, opacity, motion } = shape;
    const style = `${fill} ${stroke} ${width} ${opacity} ${motion}`;
    const first = byStyle.get(style);
    if (first) first.path += shape.path;
    else byStyle.set(style, shape);
  }
  return [...byStyle.values()];
}

/** @param {Dot} dot */
function outlineOf({ x, y, width, height, form }) {
  const [left, right] = [x - width / 2, x + width / 2];
  const [top, bottom] = [y - height / 2, y + height / 2];
  if (form === "box") return `M${left},${top}H${right}V${bottom}H${left}Z`;
  if (form === "pointed") {
    const point = width >= NUMBERED_WIDTH ? height / 4 : width / 2;
    const upper = `M${left},${y}L${left + point},${top}H${right - point}`;
    return `${upper}L${right},${y}L${right - point},${bottom}H${left + point}Z`;
  }
  // Plotly's paths have no arcs.
  const radius = height / 2;
  const [start, end] = [left + radius, right - radius];
  const bulge = radius * QUARTER;
  return (
    `M${start},${top}H${end}C${end + bulge},${top},${right},${y - bulge},${right},${y}` +
    `C${right},${y + bulge},${end + bulge},${bottom},${end},${bottom}H${start}` +
    `C${start - bulge},${bottom},${left},${y + bulge},${left},${y}` +
    `C${left},${y - bulge},${start - bulge},${top},${start},${top}Z`
  );
}

/**
 * @param {Raster} raster
 * @returns {Plotly.Data}
 */
function heatmapTrace({ left, top, width, height, rows, colours }) {
  const [dx, dy] = [width / rows[0].length, height / rows.length];
  const last = colours.length - 1;
  return {
    type: "heatmap",
    z: rows.map((row) => Array.from(row, (digit) => parseInt(digit, RASTER_BASE))),
    // Edges rather than centres, which holds for a single row or column too.
    x: Array.from({ length: rows[0].length + 1 }, (_, k) => left + k * dx),
    y: Array.from({ length: rows.length + 1 }, (_, k) => top + k * dy),
    zmin: 0,
    zmax: last,
    colorscale: colours.map((colour, k) => [k / last, themed(colour)]),
    showscale: false,
  };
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
    // Shapes of one style are one path, and must not make holes in each other.
    fillrule: /** @type {const} */ ("nonzero"),
    line: { color: themed(stroke), width: width * scale },
  };
}

/**
 * @param {Picture} picture
 * @param {number} scale
 */
function pulseTrace({ pulses, backward }, scale) {
  const starts = pulses.map(({ curve }) => along(curve, backward ? 1 : 0));
  return {
    uid: "pulses",
    mode: /** @type {const} */ ("markers"),
    x: starts.map(({ x }) => x),
    y: starts.map(({ y }) => y),
    marker: {
      size: pulses.map(({ size }) => size * scale),
      symbol: backward ? "diamond" : "circle",
      color: pulses.map(({ colour }) => themed(colour)),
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
    uid: "dots",
    mode: /** @type {const} */ ("markers"),
    x: dots.map((dot) => dot.x),
    y: dots.map((dot) => dot.y),
    marker: {
      size: dots.map((dot) => dot.width * scale),
      color: dots.map((dot) => themed(dot.fill)),
      opacity: 1,
      line: {
        color: dots.map((dot) => themed(dot.stroke)),
        width: dots.map((dot) => dot.line * scale),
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
    uid: "texts",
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
