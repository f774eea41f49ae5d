/** The caption's two lines, in a box whose height never changes. */

import { byId } from "../lib/dom.js";

/**
 * @param {string} headline
 * @param {string} detail
 */
export function showCaption(headline, detail) {
  const caption = byId("caption");
  // A screen reader would read out the same words again if they were replaced.
  if (byId("headline").textContent !== headline) byId("headline").textContent = headline;
  if (byId("detail").textContent !== detail) byId("detail").textContent = detail;
  caption.classList.remove("crowded");
  caption.classList.toggle("crowded", caption.scrollHeight > caption.clientHeight);
}
