/**
 * The user's own models. A page refers to any model by one string:
 * a shipped name; `link:` and the whole model, compressed; or `saved:` and a key in this browser.
 */

import { Refusal, hold } from "../lib/api.js";
import { BYTES_PER_MB } from "../lib/numbers.js";
import { database } from "../lib/storage.js";
import { distinct } from "./names.js";

/**
 * @import { ModelFile } from "../server.js"
 * @typedef {{format: 1, ref: string, name: string, recurrent: boolean, saved: number, listed: boolean}} LibraryEntry
 */

export const NOT_KEPT =
  "This browser’s storage is full or switched off, so the network is not kept for next time. " +
  "It works on this page: save it as a file to keep it.";
const UNNAMED = "Your network";
const LONGEST_IN_LINK = 6000;
const LARGEST_UNPACKED = 8 * BYTES_PER_MB;
// Deflate shrinks at most this many times.
const BEST_COMPRESSION = 1000;
/** @type {Map<string, ModelFile>} what this page has used, so that it works without storage too */
const held = new Map();
// Each model is a record of its own, so that two tabs never overwrite each other.
const transact = database("unrolled", ["entries", "files"]);
const changes = new BroadcastChannel("unrolled-models");
/** @type {(() => void)[]} */
const listeners = [];
changes.onmessage = () => listeners.forEach((listener) => listener());

/** @param {() => void} listener called when this tab or another keeps or forgets a model */
export function onLibraryChange(listener) {
  listeners.push(listener);
}

/** @param {string} ref */
export function isOwn(ref) {
  return /^(link|saved):/.test(ref);
}

/**
 * Whether its weights are packed, as those of a large model are.
 * @param {ModelFile} model
 */
function isLarge({ layers }) {
  return Array.isArray(layers) && layers.some((layer) => layer?.W && !Array.isArray(layer.W));
}

/**
 * Take a model in.
 * It is stored if it is to be `listed` in the model menus, or is too large for a link.
 * A listed model gets a name that no other has, unless it is listed already.
 * @param {ModelFile} model
 * @param {{listed: boolean}} options
 * @returns {Promise<{ref: string, problem: string}>} the reference works even with a problem
 */
export async function keep(model, { listed }) {
  const others = listed ? await library() : [];
  for (const entry of others) if (await holds(entry, model)) return { ref: entry.ref, problem: "" };
  const name = distinct(
    model.name || UNNAMED,
    others.map((entry) => entry.name),
  );
  const named = name === UNNAMED ? model : { ...model, name };
  const packed = isLarge(model) ? null : await pack(JSON.stringify(named));
  const small = packed !== null && packed.length <= LONGEST_IN_LINK;
  const ref = small ? `link:${packed}` : `saved:${randomKey()}`;
  held.set(ref, named);
  if (small && !listed) return { ref, problem: "" };
  const recurrent = model.layers.some((layer) => layer.U);
  /** @type {LibraryEntry} */
  const entry = { format: 1, ref, name, recurrent, saved: Date.now(), listed };
  try {
    await transact("readwrite", (entries, files) => {
      entries.put(entry, ref);
      return files.put(named, ref);
    });
  } catch {
    return { ref, problem: NOT_KEPT };
  }
  announce();
  return { ref, problem: "" };
}

/**
 * Whether an entry is this very model, under its own name or a numbered one.
 * @param {LibraryEntry} entry
 * @param {ModelFile} model
 */
async function holds(entry, model) {
  const name = model.name || UNNAMED;
  if (entry.name !== name && entry.name.replace(/ \(\d+\)$/, "") !== name) return false;
  /** @type {ModelFile | undefined} */
  const stored = await transact("readonly", (_, files) => files.get(entry.ref)).catch(
    () => undefined,
  );
  return (
    JSON.stringify({ ...stored, name: undefined }) === JSON.stringify({ ...model, name: undefined })
  );
}

/** @param {string} ref */
export async function forget(ref) {
  await transact("readwrite", (entries, files) => {
    entries.delete(ref);
    return files.delete(ref);
  });
  announce();
}

/**
 * @param {{unlisted?: boolean}} [options]
 * unlisted: also those stored only for being too large for a link
 * @returns {Promise<LibraryEntry[]>} the models for the menus, oldest first
 */
export async function library({ unlisted = false } = {}) {
  /** @type {LibraryEntry[]} */
  const all = await transact("readonly", (entries) => entries.getAll()).catch(() => []);
  return all.filter((entry) => entry.listed || unlisted).sort((a, b) => a.saved - b.saved);
}

/**
 * What to send to the server for a reference.
 * @param {string} ref
 * @returns {Promise<string | ModelFile>}
 */
export async function resolve(ref) {
  if (!isOwn(ref)) return ref;
  const model = await ownModel(ref);
  if (isLarge(model)) await hold(model);
  return model;
}

/**
 * @param {string} ref of one of the user's own
 * @returns {Promise<ModelFile>}
 */
export async function ownModel(ref) {
  let model = held.get(ref);
  if (ref.startsWith("link:")) {
    model ??= await unpack(ref.slice("link:".length)).catch(() => {
      throw new Refusal(
        "The network in the link is damaged, perhaps cut short. Ask for the link again.",
      );
    });
  }
  model ??= await transact("readonly", (_, files) => files.get(ref)).catch(() => undefined);
  if (!model) {
    throw new Refusal(
      "Its network is too large for a link, and is not stored in this browser. Open its model file.",
    );
  }
  held.set(ref, model);
  return model;
}

function randomKey() {
  const [number] = crypto.getRandomValues(new BigUint64Array(1));
  return number.toString(36);
}

function announce() {
  changes.postMessage(null);
  listeners.forEach((listener) => listener());
}

/**
 * Deflate, then URL-safe base64.
 * @param {string} text
 */
async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} packed
 * @returns {Promise<ModelFile>}
 */
async function unpack(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  if (binary.length * BEST_COMPRESSION > LARGEST_UNPACKED) throw new RangeError();
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
}
