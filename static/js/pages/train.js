/** The train page. One job runs at a time, and starting another abandons it between requests. */

import { linkedPlace } from "../lessons/address.js";
import { openPage } from "../lessons/lesson.js";
import { Refusal, persist, post } from "../lib/api.js";
import { byId, say, within } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { currentAddress, writeHistory } from "../lib/history.js";
import { fragmentOf, readLink } from "../lib/link.js";
import { MS_PER_SECOND } from "../lib/numbers.js";
import { plotlyLoaded } from "../lib/plotly.js";
import { keep, resolve } from "../models/library.js";
import { FIELDS } from "../network/state.js";
import { bindPresenting, isPresenting } from "../player/present.js";
import { DataCard } from "../train/data.js";
import { TRAIN_FIELDS } from "../train/link.js";
import { absorb } from "../train/run.js";
import { choices, currentFields, field, numberIn, setFields } from "../train/settings.js";
import { restore, store } from "../train/store.js";
import { draw, viewport, showControls, showResult, showStatus, showTask } from "../train/view.js";

/**
 * @import { ModelFile, Picture, Result, Suited, WritingResult } from "../server.js"
 * @import { Task } from "../train/data.js"
 * @import { Rows, Run } from "../train/run.js"
 * @import { Desk, Work } from "../train/store.js"
 * @typedef {<T>(attempt: () => Promise<T>) => Promise<T>} Ask
 * keeps trying, unless the job is abandoned
 */

const MOST_STEPS = 100;
const SLOW = { frames: 150, ms: 110 };
const DRAW_MS = 250;
const RESIZE_MS = 150;
const STORE_MS = 1000;
const NO_STORAGE =
  "This browser’s storage is full or switched off, so a reload would lose your rows and this run.";
const READ_OTHERWISE =
  "The rows are now read differently than when your run began, so it starts again.";
const ABANDONED = Symbol();

// A lesson trains beside the user's own work, which it neither reads nor writes.
const inLesson = linkedPlace() !== null;
const form = byId("trainer", HTMLFormElement);
const data = new DataCard(() => job(followData));
/** @type {Desk["works"]} the work on each task, as it was last remembered */
const works = {};
const restored = inLesson ? Promise.resolve(undefined) : restoreWorks();
/** Whether the page has yet to catch up with the work that it is opening. */
let opening = false;
/** @type {Work["own"]} */
let own = null;
/** @type {Run | null} */
let run = null;
/** @type {Rows | null} the rows that `run` is on */
let rows = null;
/** @type {Result | WritingResult | null} */
let result = null;
/** The changes to the user's own network that the page has shown. */
let changesShown = "";
/** @type {Picture | null} */
let picture = null;
/** @type {import("../train/view.js").Phase} */
let phase = "empty";
/** Whether training has been asked for, even if it has yet to begin. */
let started = false;
let latest = {};
let storedAt = 0;
let drawnAt = 0;
let drawTimer = 0;

/** @param {(ask: Ask) => Promise<void>} work */
async function job(work) {
  const mine = (latest = {});
  opening = false;
  /** @type {Ask} */
  const ask = async (attempt) => {
    // Wrapped, since an attempt may itself give null.
    const boxed = await persist(
      async () => ({ value: await attempt() }),
      () => latest === mine,
      say,
    );
    if (!boxed) throw ABANDONED;
    return boxed.value;
  };
  try {
    await work(ask);
  } catch (error) {
    if (error === ABANDONED) return;
    if (!(error instanceof Refusal)) throw error;
    enter(run ? "paused" : "empty");
    say(error.message);
  }
}

/** @param {typeof phase} next */
function enter(next) {
  const hurried = next === "running" && phase === next;
  phase = next;
  showControls(phase, run);
  if (!hurried || Date.now() - storedAt > STORE_MS) remember();
  clearTimeout(drawTimer);
  const wait = hurried && !field("slow").checked ? drawnAt + DRAW_MS - Date.now() : 0;
  drawTimer = setTimeout(async () => {
    await plotlyLoaded;
    draw(run, picture, result);
    drawnAt = Date.now();
    form.dataset.drawn = phase;
  }, wait);
}

function remember() {
  if (inLesson) return;
  storedAt = Date.now();
  // Until there is something on the page, what was stored is the newest work.
  if (!opening && (rows || data.unsettled)) {
    const { typed, kind } = data.shown;
    works[data.task] = {
      origin: data.accepted,
      draft: { typed, typing: data.unsettled && kind === "typed" },
      fields: currentFields(),
      own,
      run: run?.start.progress.task ? run : null,
    };
  }
  restored.then(() => store({ task: data.task, works })).catch(() => say(NO_STORAGE));
}

/** @returns {Promise<Task | undefined>} the task that was on show */
async function restoreWorks() {
  const desk = await restore().catch(() => undefined);
  // Whatever was done while the page loaded comes before what was stored.
  Object.assign(works, { ...desk?.works, ...works });
  return desk?.task;
}

function writeAddress() {
  const step = inLesson ? { data: data.shown.kind, started } : { data: "", started: false };
  const fragment = fragmentOf(TRAIN_FIELDS, { ...step, present: isPresenting() });
  const query = inLesson ? currentAddress().search : "";
  writeHistory(location.pathname + query + fragment.replace(/#$/, ""));
}

/**
 * @param {Ask} ask
 * @param {Run} current
 * @param {number} steps
 * @returns {Promise<number>} how many milliseconds the server asks to be left to others
 */
async function turn(ask, current, steps) {
  const taken = await ask(() =>
    /** @type {Rows} */ (rows).turn(current, {
      steps,
      rate: numberIn("rate"),
      viewport: viewport(),
    }),
  );
  absorb(current, taken);
  picture = taken.picture;
  byId("parameters").textContent = `${taken.parameters.toLocaleString("en")} weights.`;
  return MS_PER_SECOND * taken.rest;
}

/**
 * Begin again on new rows. Anything less than new rows leaves a run that has begun as it is.
 * @param {Ask} ask
 */
async function followData(ask) {
  remember();
  if (!run?.start.progress.task || (await ask(() => data.rows)) !== rows) await reset(ask);
  else remember();
}

/** @param {Ask} ask */
function reset(ask) {
  started = false;
  if (inLesson) writeAddress();
  return prepare(ask);
}

/** @param {Ask} ask */
async function prepare(ask) {
  run = result = null;
  say();
  phase = "empty";
  showControls(phase, null);
  showStatus(["Getting ready…", ""]);
  remember();
  const current = await ask(() => data.rows);
  rows = current;
  if (!current || data.unsettled) return enter("empty");
  /** @param {number} share */
  const counted = (share) => {
    if (!run) byId("progress", HTMLProgressElement).value = share % 1;
  };
  const fresh = await ask(async () => current.begin(await choices(own), counted));
  // The notes take their room before the picture is laid out.
  showControls(phase, fresh);
  await turn(ask, fresh, 0);
  run = fresh;
  changesShown = fresh.start.changes.join();
  enter("ready");
}

/**
 * @param {Ask} ask
 * @param {boolean} once whether to take a single step
 */
async function train(ask, once) {
  started = true;
  if (inLesson) writeAddress();
  const agreed = changesShown;
  const newest = await ask(() => data.rows);
  if (!newest || data.unsettled) {
    if (!run) enter("empty");
    return say(
      byId("data-problem").textContent ||
        "There are no rows to train on. Type some, or choose a set.",
    );
  }
  if (!run || phase === "done" || newest !== rows) await prepare(ask);
  const current = run;
  // A change to the user's own network waits until it has been shown.
  if (!current || (changesShown && changesShown !== agreed)) return;
  const { start } = current;
  const before = start.progress.step;
  enter(once ? "paused" : "running");
  while (current.wanted.length) {
    const slow = field("slow").checked;
    const steps = slow ? Math.min(Math.ceil(start.steps / SLOW.frames), MOST_STEPS) : MOST_STEPS;
    const rest = await turn(ask, current, once ? 1 : steps);
    const learning = start.progress.step < start.steps && !current.divergence;
    if (once && learning && start.progress.step > before) return enter("paused");
    enter(phase);
    await ask(() => new Promise((go) => setTimeout(go, slow ? Math.max(rest, SLOW.ms) : rest)));
  }
  const model = await ask(() => modelOf(current));
  const { ref, problem } = await ask(() => keep(model, { listed: !inLesson }));
  current.ref = ref;
  await conclude(ask, current);
  if (problem) say(problem);
}

/**
 * @param {Run} current
 * @returns {Promise<ModelFile>}
 */
function modelOf({ choices, start }) {
  const kind = byId("cell", HTMLSelectElement).selectedOptions[0].text;
  const trained = start.plan.writing ? "trained to write" : "trained on";
  const name = `${kind} ${trained} ${data.title}, seed ${choices.seed}`;
  return post("train/finish", { run: start, name });
}

/**
 * @param {Ask} ask
 * @param {Run} current
 */
async function conclude(ask, current) {
  const checked = /** @type {Rows} */ (rows);
  result = await ask(() => checked.result(current));
  enter("done");
  showResult(current, checked, result);
}

/** @param {Ask} ask */
async function redraw(ask) {
  if (!run) return prepare(ask);
  showControls(phase, run);
  await turn(ask, run, 0);
  return run.ref ? conclude(ask, run) : enter(run.start.progress.task ? "paused" : "ready");
}

/** @param {string} fragment a step's */
function followStep(fragment) {
  const { state } = readLink(TRAIN_FIELDS, fragment);
  const task = data.taskOf(state.data);
  // A class is there to watch, unless the step is being returned to.
  setFields([["slow", { checked: !state.started }]]);
  showTask(task ?? "label");
  data.open(task ?? "label", task ? { kind: state.data } : {});
  run = null;
  job((ask) => (state.started ? train(ask, false) : reset(ask)));
}

/** @param {string} fragment */
async function open(fragment) {
  const task = (await restored) ?? "label";
  // Rows that were chosen while the page loaded come before those that were stored.
  if (data.shown.kind !== "lecture") return;
  const { state, problem } = readLink(FIELDS, fragment);
  const { model, edits, cut } = state;
  writeAddress();
  await job(async (ask) => {
    if (model === FIELDS.model.usual) await resume(ask, task);
    else await receive(ask, { model, edits, cut }, task);
    if (problem) say(problem);
  });
}

/**
 * Take in the network that “Train it” sent. One that is refused leaves the page as it was.
 * @param {Ask} ask
 * @param {NonNullable<Work["own"]>} sent
 * @param {Task} task the one that was on show
 */
async function receive(ask, sent, task) {
  /** @type {Suited} */
  let suited;
  try {
    suited = await ask(async () =>
      post("train/suited", { ...sent, model: await resolve(sent.model) }),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await resume(ask, task);
    return say(error.message);
  }
  await trainSent(ask, sent, suited);
}

/**
 * Train a network on the user's own rows, or else on a set that suits it.
 * @param {Ask} ask
 * @param {Work["own"]} sent
 * @param {Suited} suited
 */
async function trainSent(ask, sent, { task, name, by }) {
  const { origin, draft } = works[task] ?? {};
  const theirs = origin?.kind === "file" || origin?.kind === "typed";
  await show(ask, task, {
    origin: theirs
      ? { ...origin, layout: { ...origin.layout, by } }
      : { ...origin, kind: name, layout: { by } },
    draft,
    fields: [["cell", { value: "own" }]],
    own: sent,
  });
  await train(ask, false);
}

/**
 * Carry on with a task from where it was left.
 * @param {Ask} ask
 * @param {Task} task
 */
async function resume(ask, task) {
  const saved = works[task];
  await show(ask, task, saved ?? {});
  await redraw(ask);
  if (saved?.run && !run?.start.progress.task && !saved.draft.typing) say(READ_OTHERWISE);
}

/**
 * Put a task's work on the page, in place of whatever is there.
 * @param {Ask} ask
 * @param {Task} task
 * @param {Partial<Omit<Work, "origin">> & {origin?: Partial<Work["origin"]>}} work
 */
async function show(ask, task, work) {
  opening = true;
  run = rows = result = picture = null;
  started = false;
  own = work.own ?? null;
  Object.assign(byId("own"), { hidden: !own, disabled: !own });
  setFields(work.fields ?? []);
  showTask(task);
  data.open(task, work.origin ?? {});
  say();
  enter("empty");
  showStatus(["Getting ready…", ""]);
  rows = await ask(() => data.rows);
  run = work.run && rows?.suits(work.run) ? work.run : null;
  if (work.draft) data.restoreDraft(work.draft);
  if ((await ask(() => data.rows)) !== rows) run = null;
  opening = false;
}

/** @param {Task} task */
async function switchTo(task) {
  await restored;
  if (task === data.task) return;
  remember();
  await job((ask) => resume(ask, task));
}

function startOrPause() {
  job(async (ask) => (phase === "running" ? enter("paused") : train(ask, false)));
}

let resizing = 0;
function refit() {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    if (run && phase !== "running") job(redraw);
  }, RESIZE_MS);
}

byId("tasks").hidden = inLesson;
byId("tasks").onclick = (event) => {
  const task = within(event, "button")?.getAttribute("value");
  if (task === "label" || task === "write") switchTo(task);
};
byId("go").onclick = startOrPause;
byId("step").onclick = () => job((ask) => train(ask, true));
byId("reset").onclick = () => job(reset);
byId("finish").onclick = () =>
  job(async (ask) => {
    if (!run) return;
    const { start } = run;
    start.progress = { ...start.progress, task: Math.max(start.progress.task, start.last_measure) };
    await train(ask, false);
  });
byId("save").onclick = async () => {
  const model = await resolve(run?.ref ?? "").catch(() => null);
  if (!model || typeof model === "string")
    return say("This model has been removed from the browser. Train again to get it back.");
  download(
    `${model.name}.json`,
    new Blob([`${JSON.stringify(model)}\n`], { type: "application/json" }),
  );
};
for (const id of ["cell", "random", "optimiser", "epochs", "seed", "keep-names"])
  field(id).oninput = () => job(reset);
field("rate").onchange = field("slow").onchange = remember;
form.onsubmit = (event) => event.preventDefault();
addEventListener("resize", refit);
bindPresenting({
  present(present) {
    document.documentElement.classList.toggle("presenting", present);
    writeAddress();
    refit();
  },
  play: startOrPause,
});
openPage({
  reloads: true,
  follow: (fragment) => (inLesson ? followStep(fragment) : open(fragment)),
  followStep: async (fragment) => followStep(fragment),
  fragment: () => "",
  forward() {
    if (started) return false;
    job((ask) => train(ask, false));
    return true;
  },
  back() {
    if (!started) return false;
    job(reset);
    return true;
  },
});
