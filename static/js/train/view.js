/** What the train page shows of a run: its progress, wires, curves and answers. */

import { plot } from "../lib/charts.js";
import { byId, element, pageScale } from "../lib/dom.js";
import { fragmentOf, text } from "../lib/link.js";
import { themed } from "../lib/plotly.js";
import { Stage, viewportOf } from "../stage/stage.js";

/**
 * @import { Measurement, Picture, Result, Viewport } from "../server.js"
 * @import { Rows, Run } from "./run.js"
 * @typedef {"empty" | "ready" | "running" | "paused" | "done"} Phase
 */

const MOST_LISTED = 200;
const NEARLY_CERTAIN = 0.99;
// An untrained network of two classes has a loss of about 0.69.
const LOWEST_LOSS_AXIS = 0.75;
const LOSS_HEADROOM = 1.05;
const ACCURACY_HEADROOM = 1.04;
// Under a line that is lower than this, there is no room for its label.
const LOW_LINE = 0.2;
const RUN_LINK = { sentence: text(""), model: text("auto") };
const figure = byId("figure");
const stage = new Stage(figure);
/** @type {Parameters<typeof draw> | null} */
let drawn = null;
/** @param {number} count */
const written = (count) => count.toLocaleString("en");
/** @param {number} share */
const percent = (share) => Math.round(100 * share);

addEventListener("themechange", () => drawn && draw(...drawn));

/** @returns {Viewport} */
export function viewport() {
  return viewportOf(figure);
}

/**
 * @param {Run | null} run
 * @param {Picture | null} picture
 * @param {Result | null} result
 */
export function draw(run, picture, result) {
  drawn = [run, picture, result];
  figure.style.visibility = run && picture ? "" : "hidden";
  if (picture) stage.draw(picture, Math.min(pageScale(), figure.clientWidth / picture.width));
  const epochs = run?.start.plan.epochs ?? 1;
  const xaxis = { range: [0, epochs], zeroline: false };
  const losses = run?.measurements.map((point) => point.loss) ?? [];
  const top = LOSS_HEADROOM * Math.max(LOWEST_LOSS_AXIS, ...losses);
  plot(byId("loss"), curves(run, result, "loss"), {
    xaxis,
    yaxis: { range: [0, top], nticks: 5, ticksuffix: " " },
    margin: { t: 6, b: 26 },
  });
  const accuracy = curves(run, result, "accuracy");
  if (result) accuracy.unshift(guessingLine(result.guessing, epochs));
  plot(byId("accuracy"), accuracy, {
    xaxis: { ...xaxis, title: { text: "Epoch", standoff: 2 } },
    yaxis: { range: [0, ACCURACY_HEADROOM], tickformat: ".0%", dtick: 0.25, ticksuffix: " " },
    margin: { t: 6, b: 40 },
  });
  showLatest("training", measured(run, { held: false }).at(-1));
  showLatest("held", measured(run, { held: true }).at(-1));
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
  byId(`${rows}-accuracy`).textContent = latest ? `${percent(latest.accuracy)}%` : "–";
}

/**
 * @param {Run | null} run
 * @param {Result | null} result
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
 * @param {number} share what always guessing the commonest class gets right
 * @param {number} epochs
 * @returns {Plotly.Data}
 */
function guessingLine(share, epochs) {
  const color = themed("muted");
  return {
    x: [0, epochs],
    y: [share, share],
    mode: "text+lines+markers",
    text: ["", "always guessing "],
    marker: { size: 6, opacity: 0 },
    textposition: share < LOW_LINE ? "top left" : "bottom left",
    textfont: { color, size: 13 * pageScale() },
    line: { color, width: pageScale() },
  };
}

/**
 * @param {Phase} phase
 * @param {Run | null} run
 */
export function showControls(phase, run) {
  const underway = phase === "running" || phase === "paused";
  byId("trainer").dataset.phase = phase;
  byId("go").textContent = {
    empty: "Start",
    ready: "Start",
    running: "Pause",
    paused: "Resume",
    done: "Train again",
  }[phase];
  for (const fields of document.querySelectorAll("fieldset")) {
    fields.disabled = underway;
    fields.title = underway ? "Press Reset to change this." : "";
  }
  byId("finish").hidden = phase !== "paused";
  byId("save").hidden = byId("try").hidden = phase !== "done";
  const [origin = "", ...habits] = run?.start.notes ?? [];
  byId("notes").textContent = origin;
  byId("habits").hidden = !habits.length;
  byId("habit-list").textContent = habits.join(" ");
  byId("names").hidden = phase !== "ready" || !run?.start.names_differ;
  showNeutral(run?.start.neutral ?? []);
  const { plan, progress, steps = 1, tasks = 1 } = run?.start ?? {};
  const step = progress?.step ?? 0;
  byId("epoch").textContent = plan
    ? `Epoch ${Math.ceil((step * plan.epochs) / steps)} of ${plan.epochs}`
    : "Epoch 0";
  byId("steps").textContent = plan ? `step ${written(step)} of ${written(steps)}` : "";
  byId("progress", HTMLProgressElement).value = (progress?.task ?? 0) / tasks;
  byId("epochs", HTMLInputElement).placeholder = String(plan?.epochs ?? "");
  byId("rate", HTMLSelectElement).options[0].text = plan
    ? `Auto: ${plan.rate}${plan.falls ? " ↘" : ""}`
    : "Automatic";
  if (phase === "done") return;
  byId("answers").replaceChildren();
  const batch =
    typeof run?.loss === "number" ? ` The last batch had a loss of ${run.loss.toFixed(3)}.` : "";
  const stepping = `Each step reads ${Math.min(plan?.batch ?? 0, plan?.training ?? 0)} sentences, and moves the weights a little to lower their loss.`;
  const status = {
    empty: ["Choose some data.", "It needs sentences with labels, in at least two classes."],
    ready: [
      "Press Start.",
      `${stepping} An epoch is one pass over the training rows. Held-out rows are never learned from, so they show how the network does on new sentences.`,
    ],
    running: ["Training.", stepping],
    paused: [
      "Paused.",
      `${batch} Step on, change the rate, or finish with the weights as they are.`,
    ],
  };
  if (phase === "ready" && run?.start.changes.length) {
    showStatus(
      [
        "Before you start.",
        `${run.start.changes.join(" ")} Press Start to go on, or choose other rows.`,
      ],
      "warning",
    );
  } else {
    showStatus(status[phase]);
  }
}

/** @param {string[]} words those left out so that they carry no sentiment */
function showNeutral(words) {
  byId("neutral").hidden = !words.length;
  byId("neutral-count").textContent =
    `${written(words.length)} ${words.length === 1 ? "word is" : "words are"} left out`;
  byId("neutral-words").textContent = words.join(", ");
}

/**
 * @param {string[]} words a headline, and the rest
 * @param {"" | "warning" | "diverged"} [tone]
 */
export function showStatus([headline, rest], tone = "") {
  const status = byId("status");
  status.className = tone;
  if (status.textContent !== `${headline} ${rest}`)
    status.replaceChildren(element("b", {}, headline), " ", rest);
}

/**
 * The checked rows, with the most confident mistakes first.
 * @param {Run} run
 * @param {Rows} rows
 * @param {Result} result
 */
export function showResult(run, rows, { headline, comparison, learned }) {
  const { start, ref, divergence } = run;
  const page = start.plan.layers.some(({ shapes }) => shapes.U) ? "./" : "./feedforward";
  const answers = run.answers.map(([row, favoured, probability]) => {
    const sentence = rows.texts[row];
    const target = rows.target(run, row);
    return {
      sentence,
      favoured,
      probability,
      target,
      href: page + fragmentOf(RUN_LINK, { sentence, model: ref }),
    };
  });
  const wrong = answers
    .filter(({ favoured, target }) => favoured !== target)
    .sort((a, b) => b.probability - a.probability);
  const right = answers.filter(({ favoured, target }) => favoured === target);
  /** @param {number} k */
  const className = (k) => element("bdi", {}, start.classes[k]);
  const items = [...wrong, ...right]
    .slice(0, MOST_LISTED)
    .map(({ sentence, favoured, probability, target, href }) => {
      const mistake = favoured !== target;
      const sure =
        probability > NEARLY_CERTAIN ? `>${percent(NEARLY_CERTAIN)}` : percent(probability);
      const said = element("span", { className: "said" }, className(favoured), ` (${sure}%)`);
      if (mistake) said.append(", should be ", className(target));
      const parts = [
        element("b", {}, mistake ? "✗" : "✓"),
        element("span", { dir: "auto" }, sentence),
        said,
      ];
      return element(
        "li",
        { className: mistake ? "wrong" : "" },
        element("a", { href, title: sentence }, ...parts),
      );
    });
  byId("answers").replaceChildren(...items);
  byId("try", HTMLAnchorElement).href = answers[0].href;
  if (answers.length > MOST_LISTED)
    byId("answers").append(
      element("li", { className: "note" }, `The first ${MOST_LISTED} are listed.`),
    );
  if (divergence) showStatus([headline, `${comparison} ${divergence}`], "diverged");
  else
    showStatus([headline, `${comparison} Click a sentence to watch it.`], learned ? "" : "warning");
}
