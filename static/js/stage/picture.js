/** A picture with named fields. The server sends each item as an array, to keep replies small. */

/**
 * @import { Picture as Packed } from "../server.js"
 *
 * @typedef {{x: number, y: number}} Point
 * @typedef {ReturnType<typeof unpackPicture>} Picture
 * @typedef {ReturnType<typeof unpackShape>} Shape
 * @typedef {ReturnType<typeof unpackWire>} Wire
 * @typedef {ReturnType<typeof unpackPulse>} Pulse
 * @typedef {ReturnType<typeof unpackDot>} Dot
 * @typedef {ReturnType<typeof unpackRaster>} Raster
 * @typedef {ReturnType<typeof unpackText>} Text
 * @typedef {ReturnType<typeof unpackMotion>} Motion
 */

/** @param {Packed} picture its fields are described in `drawing/picture.py` */
export function unpackPicture(picture) {
  const wires = picture.wires.map(unpackWire);
  return {
    ...picture,
    panels: picture.panels.map(unpackShape),
    wires,
    shapes: picture.shapes.map(unpackShape),
    rasters: picture.rasters.map(unpackRaster),
    pulses: picture.pulses.map((pulse) => unpackPulse(pulse, wires)),
    dots: picture.dots.map(unpackDot),
    texts: picture.texts.map(unpackText),
    motions: picture.motions.map(unpackMotion),
    bars: picture.bars.map(unpackBar),
  };
}

/**
 * Only the items whose motion passes a test.
 * @param {Picture} picture
 * @param {(motion: Motion, place: number) => boolean} test
 * @returns {Picture}
 */
export function itemsWhere(picture, test) {
  const passed = picture.motions.map(test);
  const passes = (/** @type {{motion: number}} */ item) => passed[item.motion];
  return {
    ...picture,
    panels: picture.panels.filter(passes),
    wires: picture.wires.filter(passes),
    shapes: picture.shapes.filter(passes),
    dots: picture.dots.filter(passes),
    texts: picture.texts.filter(passes),
  };
}

/** @param {Packed["shapes"][number]} shape */
function unpackShape([path, fill, stroke, width, motion]) {
  return { path, fill, stroke, width, motion, opacity: 1 };
}

/** @param {Packed["wires"][number]} wire */
function unpackWire([curve, colour, width, opacity, address, motion]) {
  return { curve, colour, width, opacity, address, motion };
}

/**
 * @param {Packed["pulses"][number]} pulse
 * @param {Wire[]} wires
 */
function unpackPulse([wire, size, colour, begins, ends], wires) {
  return { curve: wires[wire].curve, size, colour, begins, ends };
}

/** @param {Packed["dots"][number]} dot */
function unpackDot([x, y, width, height, form, fill, stroke, line, address, motion]) {
  return { x, y, width, height, form, fill, stroke, line, address, motion };
}

/** @param {Packed["rasters"][number]} raster */
function unpackRaster([left, top, width, height, rows, colours]) {
  return { left, top, width, height, rows, colours };
}

/** @param {Packed["texts"][number]} text */
function unpackText([x, y, markup, size, colour, anchor, face, motion]) {
  return { x, y, markup, size, colour, anchor, face, motion };
}

/** @param {Packed["motions"][number]} motion */
function unpackMotion([slide = null, appears = null, leaves = null]) {
  if (!slide) return { slide, appears, leaves };
  const [begins, ends, dx = 0, dy = 0, sx = 1, sy = 1, unseen = false, bow = 0] = slide;
  return { slide: { begins, ends, dx, dy, sx, sy, unseen, bow }, appears, leaves };
}

/** @param {Packed["bars"][number]} bar */
function unpackBar([left, top, width, height, address, choosing]) {
  return { left, top, width, height, address, choosing };
}
