/** What the train page shows of a run: its progress, wires, curves and answers. */

import { byId, element, pageScale } from "../lib/dom.js";
import { fragmentOf, text } from "../lib/link.js";
import { Stage, viewportOf } from "../stage/stage.js";
import { drawCurves } from "./curves.js";
import { showSamples, writerLink } from "./samples.js";

/**
 * @import { Picture, Result, Viewport, WritingResult } from "../server.js"
 * @import { Task } from "./data.js"
 * @import { Rows, Run } from "./run.js"
 * @typedef {"empty" | "ready" | "running" | "paused" | "done"} Phase
 */

const MOST_LISTED = 200;
const NEARLY_CERTAIN = 0.99;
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
 * @param {Result | WritingResult | null} result
 */
export function draw(run, picture, result) {
  drawn = [run, picture, result];
  figure.style.visibility = run && picture ? "" : "hidden";
  if (picture && figure.clientWidth)
    stage.draw(picture, Math.min(pageScale(), figure.clientWidth / picture.width));
  drawCurves(run, result);
}

/**
 * Show the parts of the page that are for a task, and hide the others.
 * @param {Task} task
 */
export function showTask(task) {
  const form = byId("trainer");
  form.dataset.task = task;
  for (const button of byId("tasks").querySelectorAll("button"))
    button.ariaPressed = String(button.value === task);
  for (const part of form.querySelectorAll("[data-for]")) {
    const isOthers = part.getAttribute("data-for") !== task;
    part.toggleAttribute("hidden", isOthers);
    if (part instanceof HTMLOptionElement) part.disabled = isOthers;
  }
  byId("try").textContent = task === "write" ? "Watch it write" : "Try your own words";
  byId("parameters").textContent = "";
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
  const writes = byId("trainer").dataset.task === "write";
  // A new writer has no other weights to start from.
  byId("afresh").hidden = writes && byId("cell", HTMLSelectElement).value !== "own";
  showSamples(run);
  if (phase === "done") return;
  byId("answers").replaceChildren();
  const batch =
    typeof run?.loss === "number" ? ` The last batch had a loss of ${run.loss.toFixed(3)}.` : "";
  const { empty, ready, running } = writes ? aboutWriting(plan) : aboutLabelling(plan);
  const status = {
    empty: ["Choose some data.", empty],
    ready: ["Press Start.", ready],
    running: ["Training.", running],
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

/** @param {Run["start"]["plan"] | undefined} plan */
function aboutLabelling(plan) {
  const stepping = `Each step reads ${Math.min(plan?.batch ?? 0, plan?.training ?? 0)} sentences, and moves the weights a little to lower their loss.`;
  return {
    empty: "It needs sentences with labels, in at least two classes.",
    ready: `${stepping} An epoch is one pass over the training rows. Held-out rows are never learned from, so they show how the network does on new sentences.`,
    running: stepping,
  };
}

/** @param {Run["start"]["plan"] | undefined} plan */
function aboutWriting(plan) {
  const token = plan?.writing?.tokeniser === "letters" ? "letter" : "word";
  return {
    empty: "It needs a list with one example a line, or some prose.",
    ready: `Each step reads ${Math.min(plan?.batch ?? 0, plan?.training ?? 0)} lines, and moves the weights a little to make each next ${token} likelier. Held-out lines are never learned from, so they show whether it learns the pattern or only the list.`,
    running:
      "Each column is drawn with the same random numbers every time, so only learning changes it.",
  };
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
 * @param {Run} run a finished one
 * @param {Rows} rows
 * @param {Result | WritingResult} result
 */
export function showResult(run, rows, { headline, comparison, learned }) {
  const { writing } = run.start.plan;
  if (writing) byId("try", HTMLAnchorElement).href = writerLink(run.ref, "");
  else showAnswers(run, rows);
  const invitation = writing ? "" : " Click a sentence to watch it.";
  if (run.divergence) showStatus([headline, `${comparison} ${run.divergence}`], "diverged");
  else showStatus([headline, comparison + invitation], learned ? "" : "warning");
}

/**
 * The checked rows, with the most confident mistakes first.
 * @param {Run} run
 * @param {Rows} rows
 */
function showAnswers(run, rows) {
  const { start, ref } = run;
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
}
