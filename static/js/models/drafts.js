/**
 * Work in progress that this browser keeps: networks that were built or edited, and never saved.
 */

import { database } from "../lib/storage.js";

/**
 * @import { Network, State } from "../network/state.js"
 *
 * @typedef {object} Draft
 * @property {1} format
 * @property {string} name
 * @property {Network} network
 * @property {Partial<Pick<State, "sentence" | "numbers">>} input
 * what it runs, where not any sentence will do
 * @property {string} text what its vocabulary was taken from, if that was typed
 * @property {number} saved
 */

/** @type {Map<string, string>} by model, the text that its vocabulary was taken from */
export const sourceTexts = new Map();
/** @type {Map<string, Draft>} */
let stored = new Map();
/** @type {Map<string, Draft>} those that storage would not take, which last as long as the page */
const unstored = new Map();
const transact = database("unrolled-drafts", ["drafts"]);
const changes = new BroadcastChannel("unrolled-drafts");
/** @type {(() => void)[]} */
const listeners = [];
// One thing at a time, so that a slow reading never undoes a later writing.
let queue = load();
changes.onmessage = () => inTurn(load);

/**
 * A draft is stored under what it holds, so two tabs that change one network never
 * overwrite each other.
 * @param {Network} network
 */
export function keyOf({ model, edits, cut, first }) {
  return JSON.stringify([model, edits, cut, first]);
}

/** @returns {Draft[]} oldest first */
export function drafts() {
  return [...new Map([...stored, ...unstored]).values()].sort((a, b) => a.saved - b.saved);
}

/** @param {() => void} listener called when this tab or another keeps or drops a draft */
export function onDraftsChange(listener) {
  listeners.push(listener);
}

/**
 * Drop some drafts and keep others, all at once.
 * @param {{keep?: Draft[], drop?: Draft[]}} revision
 * @returns {Promise<boolean>} whether storage took it
 */
export function reviseDrafts({ keep = [], drop = [] }) {
  return inTurn(async () => {
    // A draft that is kept again keeps its place in the list.
    const dated = keep.map((draft) => ({
      ...draft,
      saved: stored.get(keyOf(draft.network))?.saved ?? draft.saved,
    }));
    const written = await transact("readwrite", (store) => {
      for (const { network } of drop) store.delete(keyOf(network));
      for (const draft of dated) store.put(draft, keyOf(draft.network));
      return store.count();
    }).then(
      () => true,
      () => false,
    );
    for (const { network } of [...drop, ...keep]) {
      stored.delete(keyOf(network));
      unstored.delete(keyOf(network));
    }
    const holder = written ? stored : unstored;
    for (const draft of dated) holder.set(keyOf(draft.network), draft);
    changes.postMessage(null);
    for (const listener of listeners) listener();
    return written;
  });
}

/** Settles once all that is stored has been read, and all that was revised is written. */
export function draftsSettled() {
  return queue;
}

async function load() {
  /** @type {Draft[]} */
  const all = await transact("readonly", (store) => store.getAll()).catch(() => []);
  stored = new Map(all.map((draft) => [keyOf(draft.network), draft]));
  for (const { network, text } of all) if (text) sourceTexts.set(network.model, text);
  for (const listener of listeners) listener();
}

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = queue.then(work);
  queue = done.then(() => {});
  return done;
}
