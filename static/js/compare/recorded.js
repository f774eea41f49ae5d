/** How the race ends for other seeds and gaps. A click on a seed's dot runs that race. */

import { byId, element } from "../lib/dom.js";
import { OPENING } from "./state.js";

/** @typedef {import("../server.js").RaceReply["recorded"]} Recorded */

let showing = "";

/**
 * @param {Recorded} recorded
 * @param {import("./state.js").Task} task
 */
export function showRecorded(recorded, task) {
  const usual = task.loop === OPENING.loop && task.bias === OPENING.bias;
  const current = usual ? `${task.gap} ${task.seed}` : "none";
  if (current === showing) return;
  showing = current;
  const kinds = Object.keys(Object.values(recorded)[0]);
  const heading = (/** @type {string} */ text) => element("th", {}, text);
  const rows = Object.entries(recorded).map(([gap, byKind]) => {
    const cells = Object.values(byKind).map((seeds) => {
      const dots = seeds.map((learned, seed) =>
        dot(learned, { gap: Number(gap), seed }, current === `${gap} ${seed}`),
      );
      const count = element("span", {}, String(seeds.filter(Boolean).length));
      return element(
        "td",
        {},
        element("span", { className: "dots", ariaHidden: "true" }, ...dots),
        count,
      );
    });
    return element("tr", {}, heading(gap), ...cells);
  });
  byId("recorded").replaceChildren(
    element(
      "caption",
      {},
      `Ten seeds a gap (loop ×${OPENING.loop}, bias ${OPENING.bias}). Full dots learned. Click to run one.`,
    ),
    element("tr", {}, heading("Gap"), ...kinds.map((kind) => heading(kind.toUpperCase()))),
    ...rows,
  );
}

/**
 * The keyboard reaches the same races through the slider and the seed's box.
 * @param {boolean} learned
 * @param {{gap: number, seed: number}} race
 * @param {boolean} isCurrent
 */
function dot(learned, race, isCurrent) {
  const made = element("i", { title: `Seed ${race.seed}` });
  made.classList.toggle("learned", learned);
  made.classList.toggle("current", isCurrent);
  made.dataset.settings = JSON.stringify({ ...race, loop: OPENING.loop, bias: OPENING.bias });
  return made;
}
