/** A picture as a Plotly figure. Like things share a trace or shape, which keeps redraws cheap. */

import { bareLayout, themed } from "../lib/plotly.js";

/** @import { Dot, Picture, Shape, Text, Wire } from "../server.js" */

/** Bits of an item's group: it glides with the window; it appears when the pulses arrive. */
export const GLIDES = 1;
export const ARRIVES = 2;
// Plotly styles each marker singly, which is slow for the hundreds of cells of a large layer.
const SMALLEST_MARKER = 16;
const POSITIONS = { start: "middle right", middle: "middle center", end: "middle left" };

/**
 * @param {Picture} picture
 * @param {Wire[]} pulses the wires that carry one
 * @param {number} scale pixels per unit of the picture
 * @returns {{data: Plotly.Data[], layout: Partial<Plotly.Layout>, shapeGroups: number[]}}
 */
export function figureOf(picture, pulses, scale) {
  const { width, height } = picture;
  const data = [pulseTrace(pulses, scale)];
  for (const group of [0, GLIDES, ARRIVES]) {
    /** @param {Dot | Text} item */
    const member = (item) => Math.min(/** @type {number} */ (item.at(-1)), ARRIVES) === group;
    data.push({ ...dotTrace(picture.dots.filter((dot) => member(dot) && !isTile(dot)), scale), uid: `dots${group}` });
    data.push({ ...textTrace(picture.texts.filter(member), scale), uid: `texts${group}` });
  }
  const drawn = [
    ...picture.panels.map((shape) => ({ shape, opacity: 1 })),
    ...bundled(picture.wires),
    ...[...picture.shapes, ...tiled(picture.dots.filter(isTile))].map((shape) => ({ shape, opacity: 1 })),
  ];
  const shapes = drawn.map(({ shape: [path, fill, stroke, thickness], opacity }) => ({
    type: /** @type {const} */ ("path"),
    layer: /** @type {const} */ ("below"),
    path,
    opacity,
    fillcolor: themed(fill),
    line: { color: themed(stroke), width: thickness * scale },
  }));
  return {
    data: /** @type {Plotly.Data[]} */ (data),
    layout: { ...bareLayout(width * scale, height * scale, [0, width], [height, 0]), shapes },
    shapeGroups: drawn.map(({ shape }) => shape[4]),
  };
}

/**
 * Wires of one style as one path, the faintest first.
 * @param {Wire[]} wires
 */
function bundled(wires) {
  /** @type {Map<string, {shape: Shape, opacity: number}>} */
  const bundles = new Map();
  for (const [[x, y, ...controls], colour, width, opacity, , , , group] of wires) {
    const style = `${colour} ${width} ${opacity} ${group}`;
    const bundle = bundles.get(style) ?? { shape: ["", "", colour, width, group], opacity };
    bundle.shape[0] += `M${x},${y}C${controls}`;
    bundles.set(style, bundle);
  }
  return [...bundles.values()].sort((a, b) => a.opacity - b.opacity);
}

/** @param {Dot} dot */
function isTile([, , size, square]) {
  return square && size < SMALLEST_MARKER;
}

/**
 * Small cells of one style as one path, those that arrive on top.
 * @param {Dot[]} cells
 */
function tiled(cells) {
  /** @type {Map<string, Shape>} */
  const shapes = new Map();
  for (const [x, y, size, , fill, stroke, width, , group] of cells) {
    const style = `${fill} ${stroke} ${width} ${group}`;
    const shape = shapes.get(style) ?? ["", fill, stroke, width, group];
    const half = size / 2;
    shape[0] += `M${x - half},${y - half}H${x + half}V${y + half}H${x - half}Z`;
    shapes.set(style, shape);
  }
  return [...shapes.values()].sort((a, b) => a[4] - b[4] || a[3] - b[3]);
}

/**
 * @param {Wire[]} wires
 * @param {number} scale
 * @returns {object}
 */
function pulseTrace(wires, scale) {
  return {
    uid: "pulses",
    mode: "markers",
    x: wires.map(([curve]) => curve[0]),
    y: wires.map(([curve]) => curve[1]),
    marker: {
      size: wires.map(([, , , , pulse]) => Math.abs(pulse) * scale),
      color: wires.map(([, , , , pulse]) => themed(pulse > 0 ? "pos" : "neg")),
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
    mode: "markers",
    x: dots.map(([x]) => x),
    y: dots.map(([, y]) => y),
    marker: {
      size: dots.map(([, , size]) => size * scale),
      symbol: dots.map(([, , , square]) => (square ? "square" : "circle")),
      color: dots.map(([, , , , fill]) => themed(fill)),
      opacity: 1,
      line: {
        color: dots.map(([, , , , , stroke]) => themed(stroke)),
        width: dots.map(([, , , , , , width]) => width * scale),
      },
    },
  };
}

/**
 * @param {Text[]} texts
 * @param {number} scale
 */
function textTrace(texts, scale) {
  const faces = texts.map(([, , , , , , face]) => face);
  return {
    mode: "text",
    x: texts.map(([x]) => x),
    // Plotly centres the x-height; digits and capitals look centred a little lower.
    y: texts.map(([, y, , size]) => y + size * 0.1),
    text: texts.map(([, , markup]) => markup),
    textposition: texts.map(([, , , , , anchor]) => POSITIONS[anchor]),
    textfont: {
      size: texts.map(([, , , size]) => size * scale),
      color: texts.map(([, , , , colour]) => themed(colour)),
      family: faces.map((face) => themed(face === "maths" ? "serif" : "sans")),
      style: faces.map((face) => (face === "maths" ? "italic" : "normal")),
      weight: faces.map((face) => (face === "bold" ? 700 : 400)),
      lineposition: faces.map((face) => (face === "struck" ? "through" : "none")),
    },
  };
}
