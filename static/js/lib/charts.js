/** Charts that arrive inside the server's HTML, drawn by Plotly in the page's theme. */

import { pageScale } from "./dom.js";
import { STATIC, plotlyLoaded, themed } from "./plotly.js";

const FONT_SIZE = 13;
const MARGIN = { l: 44, r: 10, t: 10, b: 36 };
const THEME_VARIABLE = /^var\(--(?<name>\w+)\)$/;

/**
 * Replace an element's content, and draw the charts in it.
 * @param {HTMLElement} holder
 * @param {string} html from the server, which escapes users' text
 */
export function fill(holder, html) {
  const controls = () => [
    ...holder.querySelectorAll("button, select, input, textarea, [tabindex]"),
  ];
  const place = document.activeElement ? controls().indexOf(document.activeElement) : -1;
  for (const old of holder.querySelectorAll(".chart.js-plotly-plot"))
    Plotly.purge(/** @type {HTMLElement} */ (old));
  holder.innerHTML = html;
  if (place >= 0) {
    // The keyboard keeps its place: on the picked number, or else where it was.
    const now = holder.querySelector("[aria-current]") ?? controls()[place] ?? controls()[0];
    /** @type {HTMLElement | undefined} */ (now)?.focus({ preventScroll: true });
  }
  drawCharts(holder);
}

/**
 * Show an element's only chart. One that is there already is redrawn, which is quicker.
 * @param {HTMLElement} holder
 * @param {string} html from the server
 */
export function replot(holder, html) {
  const old = holder.querySelector(".chart");
  const next = new DOMParser().parseFromString(html, "text/html").querySelector(".chart");
  if (!old || !next) return fill(holder, html);
  for (const name of ["aria-label", "data-figure"])
    old.setAttribute(name, next.getAttribute(name) ?? "");
  return drawCharts(holder);
}

/** @param {HTMLElement} chart */
function drawChart(chart) {
  // A chart that is out of sight has no size to fill.
  if (!chart.clientWidth) return;
  const { data, layout } = JSON.parse(chart.dataset.figure ?? "", (_, value) => {
    const name = typeof value === "string" && value.match(THEME_VARIABLE)?.groups?.name;
    return name ? themed(name) : value;
  });
  plot(chart, data, layout);
}

/**
 * Draw or redraw a chart with the theme's fonts and axes, filling its element.
 * @param {HTMLElement} chart
 * @param {Plotly.Data[]} data
 * @param {Partial<Plotly.Layout>} layout its margins are given at the page's smallest scale
 */
export function plot(chart, data, layout) {
  const scale = pageScale();
  const axis = {
    gridcolor: themed("hair"),
    linecolor: themed("line"),
    zerolinecolor: themed("line"),
  };
  const margins = Object.entries({ ...MARGIN, ...layout.margin });
  const template = {
    layout: {
      font: { family: themed("sans"), size: FONT_SIZE * scale, color: themed("ink") },
      xaxis: { ...axis, title: { font: { size: FONT_SIZE * scale } } },
      yaxis: { ...axis, title: { font: { size: FONT_SIZE * scale } } },
      paper_bgcolor: themed(""),
      plot_bgcolor: themed(""),
      showlegend: false,
    },
  };
  const size = { width: chart.clientWidth, height: chart.clientHeight };
  const margin = Object.fromEntries(margins.map(([side, room]) => [side, Number(room) * scale]));
  return Plotly.react(chart, data, { template, ...layout, ...size, margin }, STATIC);
}

/**
 * Draw the charts in an element, from the figures that they came with.
 * @param {ParentNode} holder
 */
export function drawCharts(holder) {
  for (const chart of holder.querySelectorAll(".chart[data-figure]"))
    plotlyLoaded.then(() => drawChart(/** @type {HTMLElement} */ (chart)));
}

addEventListener("themechange", () => drawCharts(document));
