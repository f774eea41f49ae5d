/** The race to learn across a gap. It runs a turn at a time, and goes on through a resize. */

import { persist, post } from "../lib/api.js";
import { replot } from "../lib/charts.js";
import { byId, element, say } from "../lib/dom.js";
import { MS_PER_SECOND } from "../lib/numbers.js";
import { lanesRequest, showLanes } from "./lanes.js";
import { showRecorded } from "./recorded.js";
import { taskOf } from "./state.js";

/**
 * @import { Race, RaceReply, RaceRequest } from "../server.js"
 * @import { State } from "./state.js"
 */

// Most is decided in the first steps, so those stay longer on the screen.
const EARLY_STEPS = 60;
const EARLY_TURN_MS = 320;
const LATE_TURN_MS = 90;

/** @type {{task: string, race: Race} | null} how far the last race got */
let reached = null;
// Each showing takes a new turn, and stops as soon as the turn is no longer its own.
let turn = 0;

export function stopRace() {
  turn += 1;
  byId("cells").ariaBusy = "false";
}

export function forgetRace() {
  stopRace();
  reached = null;
}

/**
 * @param {State} state
 * @returns {Promise<() => void>} what draws the answer, and runs the race on from there
 */
export async function askRace(state) {
  let reply = await takeTurn(state);
  return async () => {
    stopRace();
    const own = turn;
    const isCurrent = () => turn === own;
    show(reply, state);
    while (!reply.trained.length) {
      const pace = reply.race.step < EARLY_STEPS ? EARLY_TURN_MS : LATE_TURN_MS;
      const shownLongEnough = wait(pace);
      await wait(reply.rest * MS_PER_SECOND);
      const next = await persist(() => takeTurn(state), isCurrent, say).catch((error) =>
        say(error.message),
      );
      await shownLongEnough;
      if (!next || !isCurrent()) return;
      reply = next;
      show(reply, state);
    }
  };
}

/** @param {number} milliseconds */
function wait(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** @param {State} state what starts another race when it changes */
function keyOf({ gap, loop, bias, seed }) {
  return JSON.stringify([gap, loop, bias, seed]);
}

/**
 * @param {State} state
 * @returns {Promise<RaceReply>}
 */
async function takeTurn(state) {
  const race = reached?.task === keyOf(state) ? reached.race : null;
  /** @type {RaceRequest} */
  const request = { ...taskOf(state), race, ...(await lanesRequest(state)) };
  return post("memory/race", request);
}

/**
 * @param {RaceReply} reply
 * @param {State} state
 */
function show(reply, state) {
  const { race, opinions, headline, reason, trained } = reply;
  reached = { task: keyOf(state), race };
  // A screen reader hears the result, and not every step.
  byId("cells").ariaBusy = String(!trained.length);
  byId("race").dataset.step = String(race.step);
  byId("race-caption").replaceChildren(
    element("b", {}, headline),
    " ",
    element("span", {}, reason),
  );
  const [own, other] = opinions;
  byId("readings-key").textContent =
    `The answer so far, after “${own}” (solid) and after “${other}” (dotted). Only its end is trained: lines that end apart remember.`;
  replot(byId("curves"), reply.curves);
  showLanes(reply, state);
  showRecorded(reply.recorded, state);
}
