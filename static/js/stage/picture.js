/** A picture with named fields. The server sends each item as an array, to keep replies small. */

/**
 * @import { Picture as Packed } from "../server.js"
 *
 * @typedef {{x: number, y: number}} Point
 * @typedef {ReturnType<typeof unpackPicture>} Picture
 * @typedef {ReturnType<typeof unpackShape>} Shape
 * @typedef {ReturnType<typeof unpackWire>} Wire
 * @typedef {ReturnType<typeof unpackDot>} Dot
 * @typedef {ReturnType<typeof unpackText>} Text
 */

/** Bits of an item's group: it glides with the window; it appears when the pulses arrive. */
export const GLIDES = 1;
export const ARRIVES = 2;

/** @param {Packed} picture its fields are described in `drawing/picture.py` */
export function unpackPicture(picture) {
  const [left, right] = picture.window;
  return {
    ...picture,
    window: { left, right },
    panels: picture.panels.map(unpackShape),
    wires: picture.wires.map(unpackWire),
    shapes: picture.shapes.map(unpackShape),
    dots: picture.dots.map(unpackDot),
    texts: picture.texts.map(unpackText),
  };
}

/** @param {Packed["shapes"][number]} shape */
function unpackShape([path, fill, stroke, width, group]) {
  return { path, fill, stroke, width, group, opacity: 1 };
}

/** @param {Packed["wires"][number]} wire */
function unpackWire([curve, colour, width, opacity, pulse, recap, address, group]) {
  return { curve: unpackCurve(curve), colour, width, opacity, pulse, recap, address, group };
}

/** @param {number[]} curve a cubic Bézier curve */
function unpackCurve([x0, y0, x1, y1, x2, y2, x3, y3]) {
  return {
    start: { x: x0, y: y0 },
    firstControl: { x: x1, y: y1 },
    secondControl: { x: x2, y: y2 },
    end: { x: x3, y: y3 },
  };
}

/** @param {Packed["dots"][number]} dot */
function unpackDot([x, y, size, square, fill, stroke, width, address, group]) {
  return { x, y, size, square, fill, stroke, width, address, group };
}

/** @param {Packed["texts"][number]} text */
function unpackText([x, y, markup, size, colour, anchor, face, group]) {
  return { x, y, markup, size, colour, anchor, face, group };
}

/**
 * The point a share `t` of the way along a wire.
 * @param {Wire} wire
 * @param {number} t
 * @returns {Point}
 */
export function along(wire, t) {
  const { start, firstControl, secondControl, end } = wire.curve;
  const u = 1 - t;
  /** @param {"x" | "y"} axis */
  const blend = (axis) =>
    u * u * u * start[axis] +
    3 * u * u * t * firstControl[axis] +
    3 * u * t * t * secondControl[axis] +
    t * t * t * end[axis];
  return { x: blend("x"), y: blend("y") };
}
