/**
 * A run of training, carried from request to request. The server decides and computes everything.
 */

import { post } from "../lib/api.js";
import { byId } from "../lib/dom.js";

/**
 * @import { Answer, Choices, Examples, Measurement, Result, Viewport, Split, Start, Survey, Turn, TurnTaken } from "../server.js"
 *
 * @typedef {object} Run plain data, so that it can be stored
 * @property {Choices} choices
 * @property {Start} start with the progress so far
 * @property {number[]} wanted the rows that the next turn needs
 * @property {Measurement[]} measurements
 * @property {Answer[]} answers
 * @property {number | null} loss
 * @property {string} divergence
 * @property {string} ref the finished model, as in models/library.js
 */

const CHARACTERS = Number(byId("trainer").dataset.characters);

/**
 * Texts in groups small enough for one request.
 * @param {string[]} texts
 */
function* groups(texts) {
  for (let from = 0, to = 0; from < texts.length; from = to) {
    for (let size = 0; to < texts.length && size < CHARACTERS; to += 1)
      size += texts[to].length + 1;
    yield texts.slice(from, to);
  }
}

/** Labelled rows in a run's order: those to train on, then those held out. */
export class Rows {
  #split;
  #targets;
  /** @type {Survey | undefined} */
  #survey;
  /** @type {WeakMap<Run, number[][]>} */
  #encoded = new WeakMap();

  /**
   * @param {Examples} data
   * @param {Split} split
   */
  constructor(data, split) {
    const order = [...split.training, ...split.held_out];
    this.data = data;
    this.#split = split;
    this.texts = order.map((row) => data.texts[row]);
    this.#targets = order.map((row) => data.targets[row]);
  }

  /**
   * Whether these are the same sentences with the same labels.
   * @param {Examples} data
   */
  has({ texts, targets, classes }) {
    const own = this.data;
    return (
      JSON.stringify([texts, targets, classes]) ===
      JSON.stringify([own.texts, own.targets, own.classes])
    );
  }

  /**
   * Whether a stored run could be one on these rows.
   * @param {Run} run
   */
  suits({ start: { plan, units } }) {
    const { training, held_out } = this.#split;
    return (
      plan.training === training.length &&
      plan.held_out === held_out.length &&
      units.length === this.data.classes.length
    );
  }

  /**
   * A row's true class, as the run's network numbers its classes.
   * @param {Run} run
   * @param {number} row
   */
  target(run, row) {
    return run.start.units[this.#targets[row]];
  }

  /**
   * @param {Choices} choices
   * @param {(share: number) => void} report told how far the counting of words has come
   * @returns {Promise<Run>}
   */
  async begin(choices, report) {
    this.#survey ??= await this.#count(report);
    const start = await post("train/start", { choices, survey: this.#survey });
    return {
      choices,
      start,
      wanted: [],
      measurements: [],
      answers: [],
      loss: null,
      divergence: "",
      ref: "",
    };
  }

  /**
   * Ask for the next piece of a run, and leave the run as it is.
   * @param {Run} run
   * @param {{steps: number, rate: number | null, viewport: Viewport}} how
   * no steps only draws it; no rate is the automatic one
   * @returns {Promise<TurnTaken>}
   */
  async turn(run, { steps, rate, viewport }) {
    const { plan, progress, shown, classes } = run.start;
    const wanted = steps ? run.wanted : [];
    const encoded = await this.#encode(run, wanted);
    /** @type {Turn["examples"]} */
    const examples = {};
    for (const row of wanted) examples[row] = [encoded[row], this.target(run, row)];
    /** @type {Turn} */
    const turn = {
      plan: { ...plan, chosen_rate: rate },
      progress,
      examples,
      steps,
      shown,
      classes,
      viewport,
    };
    return post("train/advance", turn);
  }

  /**
   * @param {Run} run a finished one
   * @returns {Promise<Result>}
   */
  result(run) {
    const answers = run.answers.map(([row, favoured]) => [this.target(run, row), favoured]);
    return post("train/result", {
      classes: run.start.classes,
      answers,
      held_out: run.start.plan.held_out > 0,
    });
  }

  /**
   * Each request carries the vocabulary, so it is filled up with rows that will be wanted later.
   * @param {Run} run
   * @param {number[]} wanted
   * @returns {Promise<number[][]>} the words' places, by row
   */
  async #encode(run, wanted) {
    const { vocabulary, stop_words, split_unspaced } = run.start;
    const encoded = this.#encoded.get(run) ?? [];
    this.#encoded.set(run, encoded);
    while (wanted.some((row) => !encoded[row])) {
      const missing = [...new Set([...wanted, ...this.texts.keys()])].filter(
        (row) => !encoded[row],
      );
      const [texts] = groups(missing.map((row) => this.texts[row]));
      /** @type {number[][]} */
      const sentences = await post("train/encode", {
        texts,
        vocabulary,
        stop_words,
        split_unspaced,
      });
      sentences.forEach((words, k) => (encoded[missing[k]] = words));
    }
    return encoded;
  }

  /**
   * @param {(share: number) => void} report
   * @returns {Promise<Survey>}
   */
  async #count(report) {
    const { training, held_out, sample } = this.#split;
    /** @type {Map<string, number>} */
    const counts = new Map();
    let done = 0;
    for (const texts of groups(this.texts.slice(0, training.length))) {
      for (const [word, times] of await post("train/count", { texts }))
        counts.set(word, (counts.get(word) ?? 0) + times);
      done += texts.length;
      report(done / training.length);
    }
    return {
      classes: this.data.classes,
      training: training.length,
      held_out: held_out.length,
      counts: Object.fromEntries(counts),
      sample: sample.map((row) => [this.data.texts[row], this.data.targets[row]]),
    };
  }
}

/**
 * @param {Run} run
 * @param {TurnTaken["piece"]} piece
 */
export function absorb(run, { progress, wanted, measurements, answers, loss, divergence }) {
  run.start.progress = progress;
  run.wanted = wanted;
  run.measurements.push(...measurements);
  run.answers.push(...answers);
  run.loss = loss ?? run.loss;
  run.divergence ||= divergence;
}
