/** A run of training, carried from request to request. The server decides and computes everything. */

import { post } from "./api.js";
import { byId } from "./dom.js";

/**
 * @import { Answer, Choices, Labelled, Measurement, Room, Split, Start, Survey, Turn, TurnTaken } from "./server.js"
 *
 * @typedef {object} Run plain data, so that it can be stored
 * @property {Choices} choices
 * @property {Survey} survey
 * @property {Start} start with the progress so far
 * @property {number[]} wanted the rows that the next turn needs
 * @property {Measurement[]} measurements
 * @property {Answer[]} answers
 * @property {number | null} loss
 * @property {string} divergence
 * @property {string} ref the finished model, as in models.js
 */

const CHARACTERS = Number(byId("trainer").dataset.characters);

/**
 * Texts in groups small enough for one request.
 * @param {string[]} texts
 */
function* groups(texts) {
  for (let from = 0, to = 0; from < texts.length; from = to) {
    for (let size = 0; to < texts.length && size < CHARACTERS; to += 1) size += texts[to].length + 1;
    yield texts.slice(from, to);
  }
}

/** Labelled rows in a run's order: those to train on, then those held out. */
export class Rows {
  #split;
  /** @type {Survey | undefined} */
  #survey;
  /** @type {WeakMap<Run, Map<number, number[]>>} */
  #encoded = new WeakMap();

  /**
   * @param {Labelled} data
   * @param {Split} split
   */
  constructor(data, split) {
    const order = [...split.training, ...split.held_out];
    this.data = data;
    this.#split = split;
    this.texts = order.map((row) => data.texts[row]);
    this.targets = order.map((row) => data.targets[row]);
  }

  /**
   * @param {Choices} choices
   * @param {(share: number) => void} report told how far the counting of words has come
   * @returns {Promise<Run>}
   */
  async begin(choices, report) {
    const survey = (this.#survey ??= await this.#count(report));
    const start = await post("train/start", { choices, survey });
    return { choices, survey, start, wanted: [], measurements: [], answers: [], loss: null, divergence: "", ref: "" };
  }

  /**
   * Ask for the next piece of a run, and leave the run as it is.
   * @param {Run} run
   * @param {{steps: number, rate: number | null, room: Room}} how no steps only draws it
   * @returns {Promise<TurnTaken>}
   */
  async turn(run, { steps, rate, room }) {
    const { plan, progress, shown, vocabulary, stop_words } = run.start;
    const encoded = this.#encoded.get(run) ?? new Map();
    this.#encoded.set(run, encoded);
    const wanted = steps ? run.wanted : [];
    const missing = wanted.filter((row) => !encoded.has(row));
    for (const texts of groups(missing.map((row) => this.texts[row]))) {
      const sentences = await post("train/encode", { texts, vocabulary, stop_words });
      missing.splice(0, texts.length).forEach((row, k) => encoded.set(row, sentences[k]));
    }
    /** @type {Turn["examples"]} */
    const examples = {};
    for (const row of wanted) examples[row] = [encoded.get(row), this.targets[row]];
    /** @type {Turn} */
    const turn = { plan: { ...plan, rate: rate ?? plan.rate }, progress, examples, steps, shown, classes: this.data.classes, room };
    return post("train/advance", turn);
  }

  /**
   * @param {(share: number) => void} report
   * @returns {Promise<Survey>}
   */
  async #count(report) {
    const { training, held_out, sample } = this.#split;
    /** @type {Map<string, number>[]} */
    const counts = [new Map(), new Map()];
    let done = 0;
    for (const [side, texts] of [this.texts.slice(0, training.length), this.texts.slice(training.length)].entries()) {
      for (const group of groups(texts)) {
        for (const [word, times] of await post("train/count", { texts: group })) {
          counts[side].set(word, (counts[side].get(word) ?? 0) + times);
        }
        report((done += group.length) / this.texts.length);
      }
    }
    return {
      classes: this.data.classes,
      training: training.length,
      held_out: held_out.length,
      counts: Object.fromEntries(counts[0]),
      held_out_words: [...counts[1].keys()],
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
