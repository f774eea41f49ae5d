/**
 * The compare page: its four modes, and the one way to change what they show.
 * A refused change leaves it as it was.
 */

import { askCells } from "../compare/cells.js";
import { askFlow, playFlow } from "../compare/flow.js";
import { Half } from "../compare/half.js";
import { SLOTS, selects } from "../compare/lanes.js";
import { askRace, forgetRace, stopRace } from "../compare/race.js";
import { FIELDS, OPENING, SPARES } from "../compare/state.js";
import { bindTask, showTask } from "../compare/task.js";
import { bindShare } from "../drawer/share.js";
import { openPage } from "../lessons/lesson.js";
import { Refusal, persist, post } from "../lib/api.js";
import { carry } from "../lib/carry.js";
import { byId, flattened, pageScale, say, within } from "../lib/dom.js";
import { fragmentOf, readLink, writeLink } from "../lib/link.js";
import { plotlyLoaded } from "../lib/plotly.js";
import { leftOutOfLink, salvage } from "../lib/salvage.js";
import { isOwn, resolve } from "../models/library.js";
import { bindPresenting } from "../player/present.js";

/**
 * @import { ComparisonRequest } from "../server.js"
 * @import { State } from "../compare/state.js"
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
const PICTURES = ["left-figure", "first-chart", "flow-figure"].map((id) => byId(id));
const ASKERS = { sentences: askSentences, cells: askCells, gradients: askFlow, memory: askRace };

/** @type {{state: State, draw: () => void} | null} */
let shown = null;
let wanted = OPENING;
let viewport = "";
/** Whether what is wanted came by a link, and is not on screen yet. */
let linking = false;

function typed() {
  return { a: boxes.a.value, b: boxes.b.value };
}

function measure() {
  return JSON.stringify([
    pageScale(),
    innerHeight,
    byId("lesson").offsetHeight,
    ...PICTURES.map(sizeOf),
  ]);
}

/** @param {HTMLElement} picture the lanes' heights follow their captions, and need no new chart */
function sizeOf({ id, clientWidth, clientHeight }) {
  return id === "first-chart" ? clientWidth : [clientWidth, clientHeight];
}

/**
 * Show a mode's controls. That comes before asking, as pictures are made to measure.
 * @param {State} state
 */
function arrange(state) {
  const { mode } = state;
  document.documentElement.classList.toggle("presenting", state.present);
  document.body.dataset.showing = mode;
  for (const part of document.querySelectorAll("[data-in]"))
    part.toggleAttribute("hidden", !part.getAttribute("data-in")?.split(" ").includes(mode));
  for (const button of document.querySelectorAll("[data-mode]"))
    button.ariaPressed = String(button.getAttribute("data-mode") === mode);
  showTask(state);
  viewport = measure();
}

/**
 * @param {State} state
 * @returns {Promise<() => void>} what draws the answer
 */
async function ask(state) {
  const [draw] = await Promise.all([ASKERS[state.mode](state), plotlyLoaded]);
  return draw;
}

/** @param {State} state */
async function askSentences(state) {
  const models = await Promise.all([state.left, state.right].map(resolve));
  /** @type {ComparisonRequest} */
  const request = { sentences: [state.a, state.b], models, viewport: left.viewport() };
  const comparison = await post("compare", request);
  return () => {
    left.show(comparison.models[0], state.left, state);
    right.show(comparison.models[1], state.right, state);
    Object.assign(byId("stage").dataset, { a: state.a, b: state.b });
  };
}

/**
 * @param {Partial<State>} patch
 * @param {{message?: string, linked?: boolean, play?: boolean}} [options]
 * message: what to say once it is shown. play: whether a gradient then flows
 */
async function change(patch, { message = "", linked = false, play = false } = {}) {
  stopRace();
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
  if (play && wanted.mode === "gradients") playFlow();
}

/** @type {State | null} where a slider has got to, while the last picture of it is on its way */
let dragged = null;

/**
 * Gradient flow follows a slider, one request at a time. A race waits until it is let go.
 * @param {Partial<State>} patch
 */
async function drag(patch) {
  const following = dragged !== null;
  const from = wanted;
  if (from.mode !== "gradients") return;
  dragged = { ...from, ...patch };
  if (following) return;
  let drawn = null;
  while (dragged !== drawn && wanted === from) {
    drawn = dragged;
    // A failure is reported when the slider is let go.
    const draw = await askFlow(drawn, true).catch(() => null);
    if (wanted === from) draw?.();
  }
  dragged = null;
}

function raceAgain() {
  forgetRace();
  change({});
}

function redraw() {
  change({}, { message: byId("message").textContent ?? "" });
}

/** @param {string} fragment */
function followLink(fragment) {
  const { state, problem } = readLink(FIELDS, fragment);
  const typedEarly = !shown && Object.values(boxes).some((box) => box.value !== box.defaultValue);
  if (!typedEarly)
    for (const name of /** @type {const} */ (["a", "b", "sentence"]))
      boxes[name].value = flattened(state[name]);
  const entered = typedEarly && document.documentElement.classList.contains("entered-early");
  say(problem);
  change({ ...state, ...(entered ? typed() : {}) }, { message: problem, linked: true, play: true });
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
bindTask((patch) => change(patch, { play: "seed" in patch }), drag);
byId("flow-again").onclick = playFlow;
byId("race-again").onclick = raceAgain;
addEventListener("click", (event) => {
  const { mode, example, settings } = within(event, "button, [data-settings]")?.dataset ?? {};
  /** @type {Partial<State> | null} */
  const patch = mode ? { mode: FIELDS.mode.read(mode) } : JSON.parse(settings ?? "null");
  // The race is about its own three networks, whichever were picked before.
  if (patch) change(patch.mode === "memory" ? { ...patch, ...AUTOMATIC } : patch, { play: true });
  if (example) {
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
addEventListener("hashchange", () => followLink(location.hash));
addEventListener("themechange", () => shown?.draw());
let timer = 0;
const observer = new ResizeObserver(() => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (viewport && viewport !== measure()) redraw();
  }, SETTLE_MS);
});
for (const picture of PICTURES) observer.observe(picture);
bindShare(() => shown && fragmentOf(FIELDS, shown.state));
byId("share-menu").addEventListener("toggle", () =>
  byId("share").dispatchEvent(new Event("opened")),
);
bindPresenting({
  present: (present) => change({ present }),
  play() {
    if (wanted.mode === "gradients") playFlow();
    if (wanted.mode === "memory") raceAgain();
  },
});
openPage({
  follow: followLink,
  followStep: async (fragment) => followLink(fragment),
  fragment: () => fragmentOf(FIELDS, wanted),
});
