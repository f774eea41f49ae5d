/**
 * The compare page: two sentences through two models, or one through three cells.
 * A refused change leaves it as it was.
 */

import { SLOTS, askCells, chartWidth, selects, showCells, slider } from "../compare/cells.js";
import { Half } from "../compare/half.js";
import { Refusal, persist, post } from "../lib/api.js";
import { carry } from "../lib/carry.js";
import { byId, flattened, say, within } from "../lib/dom.js";
import { amount, fragmentOf, oneOf, readLink, text, writeLink } from "../lib/link.js";
import { plotlyLoaded } from "../lib/plotly.js";
import { leftOutOfLink, salvage } from "../lib/salvage.js";
import { isOwn, resolve } from "../models/library.js";

/**
 * @import { ComparisonRequest } from "../server.js"
 * @typedef {"a" | "b" | "left" | "right" | "sentence" | (typeof SLOTS)[number]} Texts
 * @typedef {Record<Texts, string> & {mode: "sentences" | "cells" | "memory", opinion: string, gap: number}} State
 */

const SETTLE_MS = 60;
const boxes = {
  a: byId("sentence-a", HTMLInputElement),
  b: byId("sentence-b", HTMLInputElement),
  sentence: byId("sentence", HTMLInputElement),
};
const AUTOMATIC = { first: "auto", second: "auto", third: "auto" };
const left = new Half("left");
const right = new Half("right");
/** @type {import("../lib/link.js").Fields<State>} */
const FIELDS = {
  mode: oneOf("sentences", "cells", "memory"),
  a: text(boxes.a.defaultValue),
  b: text(boxes.b.defaultValue),
  left: text("auto"),
  right: text("auto"),
  sentence: text(boxes.sentence.defaultValue),
  opinion: text("lovely"),
  gap: amount(Number(slider.defaultValue)),
  first: text("auto"),
  second: text("auto"),
  third: text("auto"),
};
const OPENING = readLink(FIELDS, "").state;
/** @type {import("../lib/salvage.js").Spare<State>[]} */
const SPARES = [
  { name: "a", title: "sentence A" },
  { name: "b", title: "sentence B" },
  { name: "sentence", title: "sentence" },
  { name: "gap", title: "gap" },
  { name: "left", title: "first model" },
  { name: "right", title: "second model" },
  ...SLOTS.map((name) => ({ name, title: `${name} model` })),
];

/** @type {{state: State, draw: () => void} | null} */
let shown = null;
let wanted = OPENING;
let viewport = "";
/** Whether what is wanted came by a link, and is not on screen yet. */
let linking = false;

function typed() {
  return { a: boxes.a.value, b: boxes.b.value };
}

function sayGap() {
  byId("gap-words").textContent = slider.value === "1" ? "1 word" : `${slider.value} words`;
}

function measure() {
  return JSON.stringify([left.viewport(), chartWidth(), innerHeight]);
}

/**
 * Show a mode's controls. That comes before asking, as pictures are made to measure.
 * @param {State} state
 */
function arrange({ mode, gap }) {
  byId("sentences").hidden = mode !== "sentences";
  byId("cells").hidden = mode === "sentences";
  for (const id of ["ask-cells", "cell-examples"]) byId(id).hidden = mode === "memory";
  for (const id of ["task", "opinions", "scores"]) byId(id).hidden = mode !== "memory";
  for (const button of document.querySelectorAll("[data-mode]")) {
    button.ariaPressed = String(button.getAttribute("data-mode") === mode);
  }
  slider.value = String(gap);
  sayGap();
  viewport = measure();
}

/**
 * @param {State} state
 * @returns {Promise<() => void>} what draws the answer
 */
async function ask(state) {
  if (state.mode !== "sentences") {
    const asked =
      state.mode === "memory" ? { ...state, sentence: state.opinion } : { ...state, gap: null };
    const [cells] = await Promise.all([askCells(asked), plotlyLoaded]);
    return () => showCells(cells, asked);
  }
  const models = await Promise.all([state.left, state.right].map(resolve));
  /** @type {ComparisonRequest} */
  const request = { sentences: [state.a, state.b], models, viewport: left.viewport() };
  const comparison = await post("compare", request);
  await plotlyLoaded;
  return () => {
    left.show(comparison.models[0], state.left, state);
    right.show(comparison.models[1], state.right, state);
    Object.assign(byId("stage").dataset, { a: state.a, b: state.b });
  };
}

/**
 * @param {Partial<State>} patch
 * @param {{message?: string, linked?: boolean}} [options] message: what to say once it is shown
 */
async function change(patch, { message = "", linked = false } = {}) {
  const asked = { ...wanted, ...patch };
  wanted = asked;
  linking ||= linked;
  arrange(asked);
  // With nothing of this mode to fall back on, it opens on as much as it can.
  const spares = linking || shown?.state.mode !== asked.mode ? SPARES : [];
  try {
    const opened = await persist(
      () => salvage(asked, OPENING, spares, ask),
      () => wanted === asked,
      say,
    );
    if (!opened) return;
    const { state, result: draw, omissions } = opened;
    shown = { state, draw };
    say(`${message} ${linking ? leftOutOfLink(omissions) : (omissions[0]?.reason ?? "")}`.trim());
    writeLink(fragmentOf(FIELDS, state));
    const field = state.mode === "sentences" ? "a" : "sentence";
    carry(state[field] === OPENING[field] ? "" : state[field]);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message);
  }
  linking = false;
  if (!shown) return;
  if (shown.state !== asked) arrange(shown.state);
  wanted = shown.state;
  shown.draw();
}

function redraw() {
  change({}, { message: byId("message").textContent ?? "" });
}

function followLink() {
  const { state, problem } = readLink(FIELDS);
  const typedEarly = !shown && Object.values(boxes).some((box) => box.value !== box.defaultValue);
  if (!typedEarly)
    for (const name of /** @type {const} */ (["a", "b", "sentence"]))
      boxes[name].value = flattened(state[name]);
  const entered = typedEarly && document.documentElement.classList.contains("entered-early");
  say(problem);
  change({ ...state, ...(entered ? typed() : {}) }, { message: problem, linked: true });
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  change(typed());
};
left.select.onchange = () => change({ ...typed(), left: left.select.value });
right.select.onchange = () => change({ ...typed(), right: right.select.value });
byId("ask-cells").onsubmit = (event) => {
  event.preventDefault();
  change({ sentence: boxes.sentence.value });
};
selects.forEach((select, place) => {
  const entered = () => (wanted.mode === "cells" ? { sentence: boxes.sentence.value } : {});
  select.onchange = () => change({ ...entered(), [SLOTS[place]]: select.value });
});
slider.oninput = sayGap;
slider.onchange = () => change({ gap: slider.valueAsNumber });
addEventListener("click", (event) => {
  const { mode, example } = within(event, "button")?.dataset ?? {};
  // The task is about its own three models, whichever were picked before.
  if (mode) change({ mode: FIELDS.mode.read(mode), ...(mode === "memory" ? AUTOMATIC : {}) });
  if (example && wanted.mode === "memory") change({ opinion: example });
  else if (example) {
    boxes.sentence.value = example;
    change({ sentence: example });
  }
  const { a, b } = within(event, "button[data-a]")?.dataset ?? {};
  if (!a || !b) return;
  boxes.a.value = a;
  boxes.b.value = b;
  /** @param {string} ref */
  const suited = (ref) => (isOwn(ref) ? ref : "auto");
  change({ a, b, left: suited(wanted.left), right: suited(wanted.right) });
});
addEventListener("hashchange", followLink);
addEventListener("themechange", () => shown?.draw());
let timer = 0;
const observer = new ResizeObserver(() => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (viewport !== measure()) redraw();
  }, SETTLE_MS);
});
for (const id of ["left-figure", "gradients"]) observer.observe(byId(id));
followLink();
