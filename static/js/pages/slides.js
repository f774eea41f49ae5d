/** The run that a link names, as pages to print. */

import { persist, post } from "../lib/api.js";
import { fill } from "../lib/charts.js";
import { byId, say } from "../lib/dom.js";
import { readLink } from "../lib/link.js";
import { plotlyLoaded } from "../lib/plotly.js";
import { leftOutOfLink, salvage } from "../lib/salvage.js";
import { FIELDS, SPARES, recipeOf, usualState } from "../network/state.js";

const SLIDE_WIDTH = 1280;
const deck = byId("deck");
const which = byId("which", HTMLSelectElement);
const printer = byId("print", HTMLButtonElement);
let turn = 0;

async function show() {
  const mine = ++turn;
  const { state, problem } = readLink(FIELDS);
  const usual = usualState();
  /** @param {import("../network/state.js").State} tried */
  const check = async (tried) => post("storyboard", { ...(await recipeOf(tried)), outline: false });
  const ask = async () => {
    const linked = { ...state, sentence: state.sentence ?? usual.sentence };
    const { state: opened, omissions } = await salvage(linked, usual, SPARES, check);
    const { text } = await post("export/slides", {
      ...(await recipeOf(opened)),
      played_only: which.value === "played",
    });
    await plotlyLoaded;
    return { text, omissions };
  };
  say(problem);
  printer.disabled = true;
  fill(deck, "");
  byId("status").textContent = "Drawing the slides…";
  try {
    const reply = await persist(ask, () => turn === mine, say);
    if (!reply) return;
    say(`${problem} ${leftOutOfLink(reply.omissions)}`.trim());
    fill(deck, reply.text);
    byId("status").textContent = `${deck.childElementCount} slides, one to a page.`;
    printer.disabled = false;
  } catch (error) {
    byId("status").textContent = "";
    say(/** @type {Error} */ (error).message);
  }
}

function fit() {
  deck.style.setProperty("--fit", String(Math.min(1, deck.clientWidth / SLIDE_WIDTH)));
}

document.documentElement.dataset.theme = "light";
printer.onclick = () => print();
which.onchange = show;
addEventListener("hashchange", show);
addEventListener("resize", fit);
fit();
await show();
fit();
