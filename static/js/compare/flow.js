/** The gradient flowing back through three untrained networks. */

import { post } from "../lib/api.js";
import { byId, element, prefersStillness } from "../lib/dom.js";
import { MS_PER_SECOND } from "../lib/numbers.js";
import { Stage, viewportOf } from "../stage/stage.js";
import { taskOf } from "./state.js";

const figure = byId("flow-figure");
const stage = new Stage(figure);
let animation = 0;

/**
 * @param {import("./state.js").State} state
 * @param {boolean} [dragged] whether a slider is on its way
 * @returns {Promise<() => void>} what draws the answer, at rest
 */
export async function askFlow(state, dragged = false) {
  /** @type {import("../server.js").FlowRequest} */
  const request = { ...taskOf(state), viewport: viewportOf(figure), dragged };
  /** @type {import("../server.js").FlowReply} */
  const { sentence, picture, cells, caption } = await post("memory/flow", request);
  return () => {
    cancelAnimationFrame(animation);
    stage.fit(picture);
    stage.move(1);
    byId("flow-caption").textContent = caption;
    byId("fates").replaceChildren(
      ...cells.map(({ headline, reason }) =>
        element("p", {}, element("b", {}, headline), " ", element("span", {}, reason)),
      ),
    );
    byId("flow").dataset.sentence = sentence;
  };
}

/** Send the gradient back along the lines that are drawn. */
export function playFlow() {
  cancelAnimationFrame(animation);
  if (prefersStillness() || !stage.seconds) return;
  const began = performance.now();
  const tick = () => {
    const progress = Math.min(1, (performance.now() - began) / MS_PER_SECOND / stage.seconds);
    stage.move(progress);
    if (progress < 1) animation = requestAnimationFrame(tick);
  };
  tick();
}
