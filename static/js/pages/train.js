/** The train page. One job runs at a time, and starting another abandons it between requests. */

import { linkedPlace } from "../lessons/address.js";
import { openPage } from "../lessons/lesson.js";
import { Refusal, persist, post } from "../lib/api.js";
import { byId, say } from "../lib/dom.js";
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
import { restore, store } from "../train/store.js";
import { draw, viewport, showControls, showResult, showStatus } from "../train/view.js";

/**
 * @import { Choices, ModelFile, Picture, Result } from "../server.js"
 * @import { Rows, Run } from "../train/run.js"
 * @typedef {<T>(attempt: () => Promise<T>) => Promise<T>} Ask
 * keeps trying, unless the job is abandoned
 */

const MOST_STEPS = 100;
const SLOW = { frames: 150, ms: 110 };
const DRAW_MS = 250;
const RESIZE_MS = 150;
const STORE_MS = 1000;
// A network that knows more words than this is not one for the lecture's rows.
const LECTURE_WORDS = 6;
const NO_STORAGE =
  "This browser’s storage is full or switched off, so a reload would lose your rows and this run.";
const READ_OTHERWISE =
  "The rows are now read differently than when your run began, so it starts again.";
const ABANDONED = Symbol();

// A lesson trains beside the user's own work, which it neither reads nor writes.
const inLesson = linkedPlace() !== null;
const form = byId("trainer", HTMLFormElement);
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
const data = new DataCard(() => job(followData));
/** @type {import("../train/store.js").Work["own"]} */
let own = null;
/** @type {Run | null} */
let run = null;
/** @type {Rows | null} the rows that `run` is on */
let rows = null;
/** @type {Result | null} */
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
  /** @type {[string, object][]} */
  const fields = [];
  for (const id of ["cell", "rate", "optimiser", "epochs", "seed"])
    fields.push([id, { value: field(id).value }]);
  for (const id of ["random", "slow", "keep-names"])
    fields.push([id, { checked: field(id).checked }]);
  const draft = { typed: data.shown.typed, typing: data.unsettled && data.shown.kind === "typed" };
  const begun = run?.start.progress.task ? run : null;
  store({ origin: data.accepted, draft, fields, own, run: begun }).catch(() => say(NO_STORAGE));
}

function writeAddress() {
  const step = inLesson ? { data: data.shown.kind, started } : { data: "", started: false };
  const fragment = fragmentOf(TRAIN_FIELDS, { ...step, present: isPresenting() });
  const query = inLesson ? currentAddress().search : "";
  writeHistory(location.pathname + query + fragment.replace(/#$/, ""));
}

/** @param {string} id */
function numberIn(id) {
  const input = field(id);
  if (!input.validity.valid)
    throw new Refusal(`The ${id} must be a whole number from ${input.min} to ${input.max}.`);
  return input.value ? Number(input.value) : null;
}

async function choices() {
  const cell = field("cell").value;
  const network =
    cell === "own" && own
      ? { network: { ...own, model: await resolve(own.model) } }
      : { cell, network: null };
  const [rate, epochs, seed] = ["rate", "epochs", "seed"].map(numberIn);
  const [random, keep_names] = ["random", "keep-names"].map((id) => field(id).checked);
  return /** @type {Choices} */ ({
    ...network,
    rate,
    epochs,
    seed,
    random,
    keep_names,
    optimiser: field("optimiser").value,
  });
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
  absorb(current, taken.piece);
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
  const fresh = await ask(async () => current.begin(await choices(), counted));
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
  const name = `${kind} trained on ${data.title}, seed ${choices.seed}`;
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
  // The button with the id “reset” hides the form's own method.
  HTMLFormElement.prototype.reset.call(form);
  // A class is there to watch, unless the step is being returned to.
  field("slow").checked = !state.started;
  data.use({ kind: data.isBuiltIn(state.data) ? state.data : "lecture", typed: "", layout: {} });
  run = null;
  job((ask) => (state.started ? train(ask, false) : reset(ask)));
}

/**
 * @param {Ask} ask
 * @param {string} fragment
 */
async function open(ask, fragment) {
  const saved = await restore().catch(() => undefined);
  const { state, problem } = readLink(FIELDS, fragment);
  const sent = state.model !== FIELDS.model.usual;
  own = sent ? { model: state.model, edits: state.edits, cut: state.cut } : (saved?.own ?? null);
  Object.assign(byId("own"), { hidden: !own, disabled: !own });
  // Whatever was done while the page loaded comes before what was stored.
  if (data.shown.kind !== "lecture") return;
  if (sent) field("cell").value = "own";
  else for (const [id, value] of saved?.fields ?? []) Object.assign(field(id), value);
  const theirs = saved?.origin.kind === "file" || saved?.origin.kind === "typed";
  data.use({
    ...saved?.origin,
    ...(sent && !theirs ? { kind: await setFor(state.model), layout: {} } : {}),
  });
  writeAddress();
  rows = await ask(() => data.rows);
  const resumed = sent ? null : (saved?.run ?? null);
  run = resumed && rows?.suits(resumed) ? resumed : null;
  if (saved) data.restoreDraft(saved.draft);
  if ((await ask(() => data.rows)) !== rows) run = null;
  await (sent ? train(ask, false) : redraw(ask));
  if (problem) say(problem);
  else if (resumed && !run?.start.progress.task && !saved?.draft.typing) say(READ_OTHERWISE);
}

/**
 * The built-in set that suits a network.
 * @param {string} ref
 */
async function setFor(ref) {
  const model = await resolve(ref).catch(() => ref);
  if (typeof model === "string")
    return { reviews: "reviews", topics: "three-classes" }[model.split("-")[0]] ?? "lecture";
  if ((model.labels?.length ?? 0) > 2) return "three-classes";
  return (model.vocabulary?.length ?? 0) > LECTURE_WORDS ? "reviews" : "lecture";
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
  follow: (fragment) => (inLesson ? followStep(fragment) : job((ask) => open(ask, fragment))),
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
