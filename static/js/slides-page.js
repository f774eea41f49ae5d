/** The run that a link names, as pages to print. */

import { persist, post } from "./api.js";
import { fill } from "./charts.js";
import { byId, say } from "./dom.js";
import { readLink } from "./link.js";
import { plotlyLoaded } from "./plotly.js";
import { FIELDS, recipeOf } from "./state.js";

const SLIDE_WIDTH = 1280;
const deck = byId("deck");
const which = byId("which", HTMLSelectElement);
const printer = byId("print", HTMLButtonElement);
let turn = 0;

async function show() {
  const mine = ++turn;
  const { state, problem } = readLink(FIELDS);
  const ask = async () => {
    await plotlyLoaded;
    return post("export/slides", { ...(await recipeOf(state)), played_only: which.value === "played" });
  };
  say(problem);
  printer.disabled = true;
  fill(deck, "");
  byId("status").textContent = "Drawing the slides…";
  try {
    const reply = await persist(ask, () => turn === mine, say);
    if (!reply) return;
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
