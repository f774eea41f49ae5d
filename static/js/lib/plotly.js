/** Plotly loads beside the page, and takes its colours from the page's theme. */

import { byId, say } from "./dom.js";

/** Resolves once the global `Plotly` exists. */
export const plotlyLoaded = new Promise((resolve) => {
  if ("Plotly" in window) resolve(null);
  else byId("plotly").addEventListener("load", resolve);
  byId("plotly").addEventListener("error", () =>
    say("The drawing library did not arrive. Reload the page."),
  );
});

/** @type {Map<string, string>} */
const known = new Map();
// This module loads before any that draws, so their listeners come after this one.
addEventListener("themechange", () => known.clear());

/**
 * A colour or font of the current theme, by its name in the palette. No name is no colour.
 * @param {string} name
 */
export function themed(name) {
  if (!name) return "rgba(0,0,0,0)";
  if (!known.has(name)) {
    const style = getComputedStyle(document.documentElement);
    known.set(name, style.getPropertyValue(`--${name}`).trim());
  }
  return /** @type {string} */ (known.get(name));
}

/**
 * A layout that is all plot: no margins, axes or background.
 * @param {number} width in pixels
 * @param {number} height
 * @param {number[]} across the x range
 * @param {number[]} down the y range
 * @returns {Partial<Plotly.Layout>}
 */
export function bareLayout(width, height, across, down) {
  return {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { type: "linear", range: across, visible: false, fixedrange: true },
    yaxis: { type: "linear", range: down, visible: false, fixedrange: true },
    paper_bgcolor: themed(""),
    plot_bgcolor: themed(""),
    showlegend: false,
  };
}

export const STATIC = { staticPlot: true };
