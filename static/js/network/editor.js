/** The box and slider that change a picked weight, and the undo and reset beside the sentence. */

import { Refusal, persist, post } from "../lib/api.js";
import { byId, say, within } from "../lib/dom.js";
import { isChanged } from "./state.js";

/**
 * One drag, or one number typed digit by digit, which is one edit.
 * @typedef {object} WeightEntry
 * @property {string} address
 * @property {string} model
 * @property {boolean} negated
 * whether the notation shows the weight with the opposite of its stored sign
 * @property {string} text the newest setting, which may still be on its way
 * @property {boolean} made whether it is in the network now
 * @property {string} problem why the last setting was refused, if it was
 */

const WEIGHT_DIGITS = 6;
// The slider runs at least this far either side of 0.
const SHORTEST_REACH = 4;

/**
 * What to say of a change to some weights, if it will not show.
 * @param {import("./state.js").State} state
 * @param {string} address
 */
export function cutWarning({ cut }, address) {
  if (!cut || !/^\d+\.U/.test(address)) return "";
  return "The loop is cut, so its weights count as 0. Your edit is kept, and takes effect when you untick “Cut the loop” under Customise.";
}

/** @param {import("./session.js").Session} session */
export function bindEditor(session) {
  const { history } = session;
  const box = byId("weight", HTMLInputElement);
  const slider = byId("weight-slider", HTMLInputElement);
  /** @type {WeightEntry | null} */
  let entry = null;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** @param {() => unknown} work done once all that was typed before it has been */
  function inTurn(work) {
    queue = queue.then(work);
  }

  /** @param {string} text */
  function enter(text) {
    const address = session.shown.select;
    if (!address) return;
    const negated = session.player.storyboard?.peek(session.player.beat)?.negated ?? false;
    if (entry?.address !== address)
      entry = { address, model: session.model, negated, text, made: false, problem: "" };
    const mine = entry;
    mine.text = text;
    inTurn(() => set(mine, text));
  }

  /**
   * The network follows each key.
   * While the text is refused, it is as it was before the typing began.
   * @param {WeightEntry} mine
   * @param {string} text
   */
  async function set(mine, text) {
    const wanted = () => mine.text === text && mine.model === session.model;
    /** @type {number | null} */
    let amount;
    try {
      amount = await persist(() => post("typed/weight", { text }), wanted, say);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return withdraw(mine, error.message);
    }
    if (amount === null) return;
    if (mine.negated) amount = -amount;
    const { edits } = session.state;
    const merge = mine.made && Boolean(edits.at(-1)?.startsWith(`${mine.address}:`));
    const earlier = merge ? edits.slice(0, -1) : edits;
    const options = { merge, message: cutWarning(session.state, mine.address) };
    if (
      (await history.alter({ edits: [...earlier, `${mine.address}:${amount}`] }, options)) ===
      "refused"
    ) {
      await withdraw(mine, `The weight stays as it was. ${byId("message").textContent}`);
      say(mine.problem);
    } else {
      Object.assign(mine, { made: true, problem: "" });
      box.ariaInvalid = null;
    }
  }

  /**
   * @param {WeightEntry} mine
   * @param {string} problem
   */
  async function withdraw(mine, problem) {
    if (mine.made) await history.undo();
    Object.assign(mine, { made: false, problem });
    box.ariaInvalid = "true";
  }

  /** Half a number is no mistake, so a refusal is told only once the typing is over. */
  function finish() {
    const mine = entry;
    entry = null;
    inTurn(() => {
      if (mine?.problem && mine.text.trim()) say(mine.problem);
      if (document.activeElement !== box) showWeight();
    });
  }

  function undo() {
    const mine = entry;
    entry = null;
    inTurn(async () => {
      // Refused text changed nothing, so all that there is to take back is the text.
      if (mine?.problem) say();
      else if (history.canUndo) await history.undo();
      showWeight();
    });
  }

  function showWeight() {
    const weight = session.player.storyboard?.peek(session.player.beat)?.weight ?? null;
    if (weight === null) return;
    const typing = entry && document.activeElement === box;
    if (!typing)
      Object.assign(box, {
        value: String(Number(weight.toPrecision(WEIGHT_DIGITS))),
        ariaInvalid: null,
      });
    if (entry && document.activeElement === slider) return;
    const reach = Math.max(SHORTEST_REACH, Math.ceil(Math.abs(weight)));
    Object.assign(slider, { min: -reach, max: reach, value: weight });
  }

  box.oninput = () => enter(box.value);
  slider.oninput = () => enter(slider.value);
  box.onblur = slider.onblur = slider.onpointerdown = finish;
  byId("editor").onsubmit = (event) => {
    event.preventDefault();
    // Refused text stays in the box, to be corrected.
    const mine = entry;
    inTurn(() => {
      if (mine?.problem) say(mine.problem);
      else if (entry === mine && mine?.text === box.value) entry = null;
    });
  };
  addEventListener("click", (event) => {
    if (within(event, "[data-undo]")) undo();
    if (within(event, "[data-reset]")) inTurn(() => history.reset());
  });
  addEventListener("keydown", (event) => {
    const undoing = (event.ctrlKey || event.metaKey) && event.key === "z";
    if (!undoing || within(event, "input:not([type=range], #weight), textarea")) return;
    event.preventDefault();
    undo();
  });

  session.listen(() => {
    byId("undo").hidden = !history.undoesWork;
    byId("reset").hidden = !isChanged(session.shown);
    for (const button of document.querySelectorAll("button[data-undo]"))
      button.toggleAttribute("disabled", !history.canUndo);
    showWeight();
  });
}
