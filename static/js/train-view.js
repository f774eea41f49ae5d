/** What the train page shows of a run: its progress, wires, curves and answers. */

import { plot } from "./charts.js";
import { byId, element, pageScale } from "./dom.js";
import { fragmentOf, text } from "./link.js";
import { themed } from "./plotly.js";
import { Stage, roomOf } from "./stage.js";

/**
 * @import { Picture, Room } from "./server.js"
 * @import { Rows, Run } from "./train-run.js"
 * @typedef {"empty" | "ready" | "running" | "paused" | "done"} Phase
 */

const MOST_LISTED = 200;
const PLAY = { sentence: text(""), model: text("auto") };
const figure = byId("figure");
const stage = new Stage(figure);
/** @param {number} count */
const written = (count) => count.toLocaleString("en");

/** @returns {Room} */
export function room() {
  return roomOf(figure);
}

/**
 * @param {Run | null} run
 * @param {Picture | null} picture
 */
export function draw(run, picture) {
  figure.style.visibility = run && picture ? "" : "hidden";
  if (picture) stage.draw(picture, Math.min(pageScale(), figure.clientWidth / picture.width));
  const epochs = run?.start.plan.epochs ?? 1;
  for (const measure of /** @type {const} */ (["loss", "accuracy"])) {
    /** @type {Plotly.Data[]} */
    const data = [false, true].map((held) => {
      const points = run?.measurements.filter((point) => point.held_out === held) ?? [];
      const y = points.map((point) => point[measure]);
      const last = y.at(-1);
      byId(`${held ? "held" : "training"}-${measure}`).textContent =
        last === undefined ? "–" : measure === "loss" ? last.toFixed(2) : `${Math.round(100 * last)}%`;
      const line = { color: themed(held ? "now" : "muted"), width: 2.5 * pageScale(), dash: /** @type {Plotly.Dash} */ (held ? "solid" : "dot") };
      return { x: points.map((point) => point.epoch), y, mode: y.length > 1 ? "lines" : "markers", line };
    });
    const xaxis = { range: [0, epochs], zeroline: false };
    const top = Math.max(0.75, ...(run?.measurements.map((point) => point.loss) ?? []));
    plot(
      byId(measure),
      data,
      measure === "loss"
        ? { xaxis, yaxis: { range: [0, 1.05 * top], nticks: 5, ticksuffix: " " }, margin: { t: 6, b: 26 } }
        : { xaxis: { ...xaxis, title: { text: "Epoch", standoff: 2 } }, yaxis: { range: [0, 1.04], tickformat: ".0%", dtick: 0.25, ticksuffix: " " }, margin: { t: 6, b: 40 } },
    );
  }
}

/**
 * @param {Phase} phase
 * @param {Run | null} run
 */
export function showControls(phase, run) {
  const underway = phase === "running" || phase === "paused";
  byId("trainer").dataset.phase = phase;
  byId("go").textContent = { empty: "Start", ready: "Start", running: "Pause", paused: "Resume", done: "Train again" }[phase];
  for (const fields of document.querySelectorAll("fieldset")) {
    fields.disabled = underway;
    fields.title = underway ? "Press Reset to change this." : "";
  }
  byId("finish").hidden = phase !== "paused";
  byId("save").hidden = byId("try").hidden = phase !== "done";
  byId("notes").textContent = run?.start.notes.join(" ") ?? "";
  const { plan, progress, steps = 1, tasks = 1 } = run?.start ?? {};
  const step = progress?.step ?? 0;
  byId("epoch").textContent = plan ? `Epoch ${Math.ceil((step * plan.epochs) / steps)} of ${plan.epochs}` : "Epoch 0";
  byId("steps").textContent = plan ? `step ${written(step)} of ${written(steps)}` : "";
  byId("progress", HTMLProgressElement).value = (progress?.task ?? 0) / tasks;
  byId("epochs", HTMLInputElement).placeholder = String(plan?.epochs ?? "");
  byId("rate", HTMLSelectElement).options[0].text = plan && !run?.choices.rate ? `Auto: ${plan.rate}` : "Automatic";
  if (phase === "done") return;
  byId("answers").replaceChildren();
  const batch = typeof run?.loss === "number" ? ` The last batch had a loss of ${run.loss.toFixed(3)}.` : "";
  const stepping = `Each step reads ${Math.min(plan?.batch ?? 0, plan?.training ?? 0)} sentences, and moves the weights a little to lower their loss.`;
  const status = {
    empty: ["Choose some data.", "It needs sentences with labels, in at least two classes."],
    ready: ["Press Start.", `${stepping} An epoch is one pass over the training rows. Held-out rows are never learned from, so they show how the network does on new sentences.`],
    running: ["Training.", stepping],
    paused: ["Paused.", `${batch} Step on, change the rate, or finish with the weights as they are.`],
  };
  showStatus(status[phase]);
}

/**
 * @param {string[]} words a headline, and the rest
 * @param {boolean} [diverged]
 */
export function showStatus([headline, rest], diverged = false) {
  const status = byId("status");
  status.classList.toggle("diverged", diverged);
  if (status.textContent !== `${headline} ${rest}`) status.replaceChildren(element("b", {}, headline), " ", rest);
}

/**
 * The checked rows, with the most confident mistakes first.
 * @param {Run} run
 * @param {Rows} rows
 */
export function showResult({ answers, ref, start, divergence }, { texts, targets, data }) {
  /** @param {string} sentence */
  const link = (sentence) =>
    (start.plan.layers.some(({ shapes }) => shapes.U) ? "./" : "./feedforward") + fragmentOf(PLAY, { sentence, model: ref });
  const wrong = answers.filter(([row, favoured]) => favoured !== targets[row]).sort((a, b) => b[2] - a[2]);
  const right = answers.filter(([row, favoured]) => favoured === targets[row]);
  const items = [...wrong, ...right].slice(0, MOST_LISTED).map(([row, favoured, probability], k) => {
    const mistake = k < wrong.length;
    const said = `${data.classes[favoured]} ${Math.round(100 * probability)}%${mistake ? `, should be ${data.classes[targets[row]]}` : ""}`;
    const parts = [element("b", {}, mistake ? "✗" : "✓"), element("span", {}, texts[row]), element("span", { className: "said" }, said)];
    return element("li", { className: mistake ? "wrong" : "" }, element("a", { href: link(texts[row]), title: texts[row] }, ...parts));
  });
  byId("answers").replaceChildren(...items);
  byId("try", HTMLAnchorElement).href = link(texts[answers[0][0]]);
  const share = `${((100 * right.length) / answers.length).toFixed(1)}% right`;
  const among = `${written(right.length)} of ${written(answers.length)} ${start.plan.held_out ? "held-out rows" : "training rows, as there are too few to hold out"}`;
  const listed = answers.length > MOST_LISTED ? ` The first ${MOST_LISTED} are listed.` : "";
  showStatus([`${share}: ${among}.`, divergence || `Click a sentence to watch it go through.${listed}`], Boolean(divergence));
}
