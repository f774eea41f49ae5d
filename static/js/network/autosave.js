/**
 * Keeps the network on screen as a draft: one for each piece of work, however many steps it takes.
 */

import { say } from "../lib/dom.js";
import { drafts, draftsSettled, keyOf, reviseDrafts, sourceTexts } from "../models/drafts.js";
import { NOT_KEPT, isOwn, library } from "../models/library.js";
import { networkOf } from "./state.js";

/**
 * @import { Draft } from "../models/drafts.js"
 * @import { Move } from "./history.js"
 * @import { Outline } from "../server.js"
 * @import { State } from "./state.js"
 */

/** @param {import("./session.js").Session} session */
export function bindAutosave(session) {
  /** @type {Draft | null} */
  let last = null;
  let queue = draftsSettled();
  let warned = false;

  /**
   * @param {Draft} before
   * @param {Draft} now
   * @param {Move} move
   */
  async function save(before, now, move) {
    const key = keyOf(now.network);
    const moved = keyOf(before.network) !== key;
    const known = drafts().some(({ network }) => keyOf(network) === key);
    const keep = [];
    if (moved && move === "switched" && (await isUnsaved(before))) keep.push(before);
    // A link can be opened again, so what it brings becomes a draft only once it is
    // changed or left.
    if (known || (moved && move !== "linked" && (await isUnsaved(now)))) keep.push(now);
    const drop = moved && move === "revised" ? [before] : [];
    if (!keep.length && !drop.length) return;
    const written = await reviseDrafts({ keep, drop });
    if (written || warned || !keep.length) return;
    warned = true;
    say(NOT_KEPT);
  }

  session.listen(() => {
    const outline = session.player.storyboard?.outline;
    if (!outline) return;
    const before = last;
    const now = draftOf(session.shown, outline);
    const { move } = session.history;
    last = now;
    if (before && contentOf(before) !== contentOf(now))
      queue = queue.then(() => save(before, now, move));
  });
}

/**
 * @param {State} state
 * @param {Outline} outline
 * @returns {Draft}
 */
function draftOf(state, { model, title, parameters, badges }) {
  const network = networkOf(state);
  if (network.model === "auto") Object.assign(network, { model, automatic: true });
  const facts = badges
    .filter(({ name }) => name !== "untrained")
    .map(({ text }) => text.toLowerCase());
  if (isOwn(network.model)) facts.unshift(`${parameters.toLocaleString("en")} parameters`);
  const text = sourceTexts.get(network.model) ?? "";
  const { sentence, numbers } = state;
  const input = text ? { sentence, numbers } : { numbers };
  return { format: 1, name: [title, ...facts].join(", "), network, input, text, saved: Date.now() };
}

/** @param {Draft} draft */
function contentOf({ network, input }) {
  return JSON.stringify([keyOf(network), input]);
}

/**
 * Whether the model menu would otherwise have no way back to it.
 * @param {Draft} draft
 */
async function isUnsaved({ network: { model, edits, first } }) {
  if (edits.length || first.trim()) return true;
  return isOwn(model) && !(await library()).some(({ ref }) => ref === model);
}
