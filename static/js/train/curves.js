/** A run's loss and accuracy by epoch, on training and held-out rows. */

import { plot } from "../lib/charts.js";
import { byId, pageScale } from "../lib/dom.js";
import { themed } from "../lib/plotly.js";

/**
 * @import { Measurement, Result, WritingResult } from "../server.js"
 * @import { Run } from "./run.js"
 */

// An untrained network of two classes has a loss of about 0.69.
const LOWEST_LOSS_AXIS = 0.75;
const LOSS_HEADROOM = 1.05;
const ACCURACY_HEADROOM = 1.04;
// Under a line that is lower than this, there is no room for its label.
const LOW_LINE = 0.2;
// The share of a writer's loss axis that a label under the lowest line needs.
const LABEL_ROOM = 0.1;
const EPOCH = { text: "Epoch", standoff: 2 };

/**
 * @param {Run | null} run
 * @param {Result | WritingResult | null} result
 */
export function drawCurves(run, result) {
  const epochs = run?.start.plan.epochs ?? 1;
  if (byId("trainer").dataset.task === "write") drawWriting(run, result, epochs);
  else drawLabelling(run, result, epochs);
  showLatest("training", measured(run, { held: false }).at(-1));
  showLatest("held", measured(run, { held: true }).at(-1));
}

/**
 * @param {Run | null} run
 * @param {Result | WritingResult | null} result
 * @param {number} epochs
 */
function drawLabelling(run, result, epochs) {
  const xaxis = { range: [0, epochs], zeroline: false };
  const losses = run?.measurements.map((point) => point.loss) ?? [];
  const top = LOSS_HEADROOM * Math.max(LOWEST_LOSS_AXIS, ...losses);
  plot(byId("loss"), curves(run, result, "loss"), {
    xaxis,
    yaxis: { range: [0, top], nticks: 5, ticksuffix: " " },
    margin: { t: 6, b: 26 },
  });
  const accuracy = curves(run, result, "accuracy");
  if (result && "guessing" in result) {
    const side = result.guessing < LOW_LINE ? "top left" : "bottom left";
    accuracy.unshift(baseline(result.guessing, epochs, "always guessing", side));
  }
  plot(byId("accuracy"), accuracy, {
    xaxis: { ...xaxis, title: EPOCH },
    yaxis: { range: [0, ACCURACY_HEADROOM], tickformat: ".0%", dtick: 0.25, ticksuffix: " " },
    margin: { t: 6, b: 40 },
  });
}

/**
 * No text can be foreseen, so the loss stays far above zero, and the axis need not begin there.
 * @param {Run | null} run
 * @param {Result | WritingResult | null} result
 * @param {number} epochs
 */
function drawWriting(run, result, epochs) {
  const writing = run?.start.plan.writing;
  const guessing = Math.log(writing?.vocabulary.length ?? Math.E);
  const losses = [guessing, ...(run?.measurements.map((point) => point.loss) ?? [])];
  const lines = curves(run, result, "loss");
  if (writing) lines.unshift(baseline(guessing, epochs, "guessing blindly", "bottom left"));
  if (result && "pairs" in result) {
    const side = result.loss < result.pairs ? "top left" : "bottom left";
    lines.unshift(baseline(result.pairs, epochs, result.baseline, side));
    losses.push(result.pairs);
  }
  const top = LOSS_HEADROOM * Math.max(...losses);
  const bottom = Math.max(0, Math.min(guessing / 2, Math.min(...losses) - LABEL_ROOM * top));
  const unit = writing?.tokeniser === "letters" ? "letter" : "word";
  plot(byId("loss"), lines, {
    xaxis: { range: [0, epochs], zeroline: false, title: EPOCH },
    yaxis: {
      range: [bottom, top],
      nticks: 6,
      ticksuffix: " ",
      title: { text: `Nats a ${writing ? unit : "token"}`, standoff: 4 },
    },
    margin: { l: 52, t: 6, b: 40 },
  });
}

/**
 * @param {Run | null} run
 * @param {{held: boolean}} rows those held out, or those trained on
 */
function measured(run, { held }) {
  return run?.measurements.filter((point) => point.held_out === held) ?? [];
}

/**
 * @param {"training" | "held"} rows
 * @param {Measurement | undefined} latest
 */
function showLatest(rows, latest) {
  byId(`${rows}-loss`).textContent = latest ? latest.loss.toFixed(2) : "–";
  byId(`${rows}-accuracy`).textContent = latest ? `${Math.round(100 * latest.accuracy)}%` : "–";
}

/**
 * @param {Run | null} run
 * @param {Result | WritingResult | null} result
 * @param {"loss" | "accuracy"} measure
 */
function curves(run, result, measure) {
  const held = measured(run, { held: true });
  // The last point is on all the held-out rows, so it stands apart from a curve on some of them.
  const apart = result && run && run.start.plan.held_out > run.start.plan.sample;
  const parts = apart ? [held.slice(0, -1), held.slice(-1)] : [held];
  return [
    curve(measured(run, { held: false }), measure, false),
    ...parts.map((part) => curve(part, measure, true)),
  ];
}

/**
 * @param {Measurement[]} points
 * @param {"loss" | "accuracy"} measure
 * @param {boolean} held whether they are on held-out rows
 * @returns {Plotly.Data}
 */
function curve(points, measure, held) {
  const color = themed(held ? "now" : "muted");
  return {
    x: points.map((point) => point.epoch),
    y: points.map((point) => point[measure]),
    mode: points.length > 1 ? "lines" : "markers",
    line: { color, width: 2.5 * pageScale(), dash: held ? "solid" : "dot" },
    marker: { color, size: 8 * pageScale() },
    cliponaxis: false,
  };
}

/**
 * What something simpler than the network scores.
 * @param {number} score
 * @param {number} epochs
 * @param {string} name
 * @param {"top left" | "bottom left"} textposition
 * @returns {Plotly.Data}
 */
function baseline(score, epochs, name, textposition) {
  const color = themed("muted");
  return {
    x: [0, epochs],
    y: [score, score],
    mode: "text+lines+markers",
    text: ["", `${name} `],
    marker: { size: 6, opacity: 0 },
    textposition,
    textfont: { color, size: 13 * pageScale() },
    line: { color, width: pageScale() },
  };
}
