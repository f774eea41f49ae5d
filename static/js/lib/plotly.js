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

/**
 * A colour or font of the current theme, by its name in the palette. No name is no colour.
 * @param {string} name
 */
export function themed(name) {
  const root = document.documentElement;
  const key = `${root.dataset.theme} ${name}`;
  if (!known.has(key)) {
    known.set(
      key,
      name ? getComputedStyle(root).getPropertyValue(`--${name}`).trim() : "rgba(0,0,0,0)",
    );
  }
  return /** @type {string} */ (known.get(key));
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

/**
 * A heatmap of numbers from −1 (orange) to 1 (blue).
 * @param {number[][]} z
 * @returns {Plotly.Data}
 */
export function signedHeatmap(z) {
  return {
    type: "heatmap",
    z,
    zmin: -1,
    zmax: 1,
    showscale: false,
    colorscale: [
      [0, themed("neg")],
      [0.5, themed("wash")],
      [1, themed("pos")],
    ],
  };
}

export const STATIC = { staticPlot: true };
