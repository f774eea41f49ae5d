/** The compare page: two sentences through two models. A refused change leaves it as it was. */

import { Refusal, persist, post } from "./api.js";
import { Half } from "./compare-half.js";
import { byId, say, within } from "./dom.js";
import { fragmentOf, readLink, text, writeLink } from "./link.js";
import { isOwn, resolve } from "./models.js";
import { plotlyLoaded } from "./plotly.js";

/**
 * @import { Comparison, ComparisonRequest } from "./server.js"
 * @typedef {Record<"a" | "b" | "left" | "right", string>} State
 */

const SETTLE_MS = 60;
const boxes = { a: byId("sentence-a", HTMLInputElement), b: byId("sentence-b", HTMLInputElement) };
const [left, right] = [new Half("left"), new Half("right")];
/** @type {import("./link.js").Fields<State>} */
const FIELDS = { a: text(boxes.a.defaultValue), b: text(boxes.b.defaultValue), left: text("auto"), right: text("auto") };
const OPENING = readLink(FIELDS, "").state;

/** @type {{state: State, comparison: Comparison} | null} */
let shown = null;
let wanted = OPENING;
let room = "";

function typed() {
  return { a: boxes.a.value, b: boxes.b.value };
}

/** @param {Record<"a" | "b", string>} sentences */
function type({ a, b }) {
  // A box would drop a line break, and join the words around it.
  [boxes.a.value, boxes.b.value] = [a, b].map((sentence) => sentence.replaceAll(/[\r\n]+/g, " "));
}

/**
 * @param {State} state
 * @returns {Promise<Comparison>}
 */
async function ask(state) {
  const models = await Promise.all([state.left, state.right].map(resolve));
  /** @type {ComparisonRequest} */
  const request = { sentences: [state.a, state.b], models, room: left.room() };
  const comparison = await post("compare", request);
  await plotlyLoaded;
  return comparison;
}

/**
 * @param {Partial<State>} patch
 * @param {string} [message] what to say once it is shown
 */
async function change(patch, message = "") {
  const state = { ...wanted, ...patch };
  wanted = state;
  room = JSON.stringify(left.room());
  try {
    const comparison = await persist(() => ask(state), () => wanted === state, say);
    if (!comparison) return;
    shown = { state, comparison };
    say(message);
    writeLink(fragmentOf(FIELDS, state));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message);
    if (!shown) return change(OPENING, `This link cannot be opened as it is. ${error.message}`);
    wanted = shown.state;
  }
  left.show(shown.comparison.models[0], shown.state.left, shown.state);
  right.show(shown.comparison.models[1], shown.state.right, shown.state);
  Object.assign(byId("stage").dataset, { a: shown.state.a, b: shown.state.b });
}

function followLink() {
  const { state, problem } = readLink(FIELDS);
  const typedEarly = !shown && Object.values(boxes).some((box) => box.value !== box.defaultValue);
  if (!typedEarly) type(state);
  const entered = typedEarly && document.documentElement.classList.contains("entered-early");
  change({ ...state, ...(entered ? typed() : {}) }, problem);
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  change(typed());
};
left.select.onchange = () => change({ ...typed(), left: left.select.value });
right.select.onchange = () => change({ ...typed(), right: right.select.value });
addEventListener("click", (event) => {
  const { a, b } = within(event, "button[data-a]")?.dataset ?? {};
  if (!a || !b) return;
  type({ a, b });
  /** @param {string} ref */
  const suited = (ref) => (isOwn(ref) ? ref : "auto");
  change({ a, b, left: suited(wanted.left), right: suited(wanted.right) });
});
addEventListener("hashchange", followLink);
let timer = 0;
new ResizeObserver(() => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (room !== JSON.stringify(left.room())) change({}, byId("message").textContent ?? "");
  }, SETTLE_MS);
}).observe(byId("left-figure"));
followLink();
