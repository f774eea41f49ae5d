/**
 * The train page's work in progress. Each visit writes to a record of its own, begun from the one
 * before it, so two tabs never share a run, even when one is a duplicate of the other.
 */

import { currentAddress, writeHistory } from "../lib/history.js";
import { database } from "../lib/storage.js";

/**
 * @typedef {import("./data.js").Task} Task
 * @typedef {{task: Task, works: Partial<Record<Task, Work>>}} Desk
 * the task on show, and the work on each one that has been opened
 *
 * @typedef {object} Work
 * @property {import("./data.js").Origin} origin of the rows that `run` is on
 * @property {{typed: string, typing: boolean}} draft
 * the box of typed rows, which may not be readable yet
 * @property {[string, object][]} fields the id and the properties of each setting
 * @property {Pick<import("../network/state.js").State, "model" | "edits" | "cut"> | null} own
 * the network that “Train it” sent
 * @property {import("./run.js").Run | null} run
 */

const FORMAT = 3;
const KEPT = 8;
// In sessionStorage while no Train page is open in this tab: the record that the last one wrote.
const LEFT = "unrolled-training-left";
const visit = Math.random();
const left = takeLeft();
/**
 * @type {number | undefined}
 * a duplicated tab has its original's history, and so begins from its record
 */
const earlier = history.state?.tab;
const transact = database("unrolled-training", ["tabs"], (tabs) =>
  tabs.createIndex("saved", "saved"),
);

addEventListener("pagehide", () =>
  ifStorageWorks(() => sessionStorage.setItem(LEFT, String(history.state?.tab ?? left))),
);
addEventListener("pageshow", takeLeft);

function takeLeft() {
  const key = Number(ifStorageWorks(() => sessionStorage.getItem(LEFT)));
  ifStorageWorks(() => sessionStorage.removeItem(LEFT));
  return key || undefined;
}

/**
 * @template T
 * @param {() => T} use of sessionStorage, which throws where storage is switched off
 */
function ifStorageWorks(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {Desk} desk */
export async function store(desk) {
  await transact("readwrite", (tabs) => {
    if (left !== undefined) tabs.delete(left);
    return tabs.put({ format: FORMAT, saved: Date.now(), desk }, visit);
  });
  writeHistory(currentAddress().href, { state: { tab: visit } });
}

/** @returns {Promise<Desk | undefined>} this tab's work, or else the latest of any tab */
export async function restore() {
  const keys = await transact("readonly", (tabs) => tabs.index("saved").getAllKeys());
  const key = [left, earlier].find((own) => own !== undefined && keys.includes(own)) ?? keys.at(-1);
  if (key === undefined) return undefined;
  const record = await transact("readwrite", (tabs) => {
    for (const old of keys.slice(0, -KEPT)) if (old !== key) tabs.delete(old);
    return tabs.get(key);
  });
  if (record?.format === 1) return fromFormat2(fromFormat1(record.work));
  return record?.format === 2 ? fromFormat2(record.work) : record?.desk;
}

/**
 * @param {any} work
 * @returns {Desk}
 */
function fromFormat2(work) {
  if (work.run) {
    work.run.samples = [];
    work.run.start.progress.counted = work.run.answers.length;
  }
  return { task: "label", works: { label: work } };
}

/** @param {any} work */
function fromFormat1({ origin: { columns, ...origin }, run, ...rest }) {
  if (run) {
    const { classes } = run.survey;
    const units = [...classes.keys()];
    const last_measure = run.start.first_check - 2;
    run.start = {
      ...run.start,
      classes,
      units,
      last_measure,
      split_unspaced: false,
      neutral: [],
      changes: [],
      names_differ: false,
    };
  }
  const [text_column, label_column] = columns;
  const layout = { text_column, label_column };
  return {
    ...rest,
    origin: { ...origin, layout },
    draft: { typed: origin.typed, typing: false },
    run,
  };
}
