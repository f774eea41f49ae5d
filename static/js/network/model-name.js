/** The network's name and size beside the sentence, and why it was chosen. */

import { byId } from "../lib/dom.js";

/** @param {import("../server.js").Outline} outline */
export function nameModel(outline) {
  byId("model-name").textContent = outline.title;
  byId("parameters").textContent = `${outline.parameters.toLocaleString("en")} parameters`;
  byId("reason").textContent = outline.reason;
}
