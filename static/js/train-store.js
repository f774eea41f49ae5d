/** The train page's work in progress. Each tab has a record of its own, which a reload finds again. */

import { database } from "./storage.js";

const KEPT = 5;
/** @type {number} */
const tab = history.state?.tab ?? Math.random();
history.replaceState({ tab }, "");

const transact = database("unrolled-training", ["tabs"], (tabs) => tabs.createIndex("saved", "saved"));

/** @param {unknown} work */
export async function store(work) {
  await transact("readwrite", (tabs) => tabs.put({ format: 1, saved: Date.now(), work }, tab));
}

/** @returns {Promise<any>} this tab's work, or else the latest of any tab */
export async function restore() {
  const keys = await transact("readonly", (tabs) => tabs.index("saved").getAllKeys());
  const key = keys.includes(tab) ? tab : keys.at(-1);
  if (key === undefined) return undefined;
  const record = await transact("readwrite", (tabs) => {
    for (const old of keys.slice(0, -KEPT)) if (old !== key) tabs.delete(old);
    return tabs.get(key);
  });
  return record?.work;
}
