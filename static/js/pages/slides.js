/** The run that a link names, as pages to print. */

import { post } from "../lib/api.js";
import { drawCharts, fill } from "../lib/charts.js";
import { byId, say } from "../lib/dom.js";
import { Job } from "../lib/job.js";
import { readLink } from "../lib/link.js";
import { plotlyLoaded } from "../lib/plotly.js";
import { leftOutOfLink, salvage } from "../lib/salvage.js";
import { FIELDS, SPARES, recipeOf, usualState } from "../network/state.js";

const SLIDE_WIDTH = 1280;
const deck = byId("deck");
const which = byId("which", HTMLSelectElement);
const printer = byId("print", HTMLButtonElement);
/** @type {Job | undefined} */
let latest;

async function show() {
  latest?.cancel();
  const job = (latest = new Job(document.body));
  printer.disabled = true;
  fill(deck, "");
  byId("status").textContent = "Drawing the slides…";
  try {
    const count = await job.run(() => draw(job));
    if (job !== latest) return;
    byId("status").textContent = count
      ? `${count} slides, one to a page.`
      : "Cancelled. Reload the page to draw all the slides.";
    printer.disabled = !deck.childElementCount;
  } catch (error) {
    byId("status").textContent = "";
    say(/** @type {Error} */ (error).message);
  }
}

/**
 * @param {Job} job
 * @returns {Promise<number>} how many slides there are
 */
async function draw(job) {
  const { state, problem } = readLink(FIELDS);
  say(problem);
  const usual = usualState();
  const linked = { ...state, sentence: state.sentence ?? usual.sentence };
  /** @param {import("../network/state.js").State} tried */
  const check = async (tried) => post("storyboard", { ...(await recipeOf(tried)), outline: false });
  const { state: opened, omissions } = await job.step(() => salvage(linked, usual, SPARES, check));
  const request = { ...(await recipeOf(opened)), played_only: which.value === "played" };
  for await (const { text } of job.pieces("export/slides", request)) {
    const before = deck.childElementCount;
    deck.insertAdjacentHTML("beforeend", text);
    for (const slide of [...deck.children].slice(before)) drawCharts(slide);
  }
  await job.step(() => plotlyLoaded.then(() => true));
  say(`${problem} ${leftOutOfLink(omissions)}`.trim());
  return deck.childElementCount;
}

function fit() {
  deck.style.setProperty("--fit", String(deck.clientWidth / SLIDE_WIDTH));
}

document.documentElement.dataset.theme = "light";
document.documentElement.classList.add("slides");
printer.onclick = () => print();
which.onchange = show;
addEventListener("hashchange", show);
addEventListener("resize", fit);
fit();
await show();
fit();
