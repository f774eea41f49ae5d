/**
 * A run of training, carried from request to request. The server decides and computes everything.
 */

import { post } from "../lib/api.js";
import { byId } from "../lib/dom.js";

/**
 * @import { Answer, Choices, Examples, Measurement, Result, Sample, Samples, Viewport, Split, Start, Survey, Turn, TurnTaken, WritingResult } from "../server.js"
 *
 * @typedef {Omit<Samples, "lines"> & {lines: (Sample & {copied: boolean})[]}} Marked
 *
 * @typedef {object} Run plain data, so that it can be stored
 * @property {Choices} choices
 * @property {Start} start with the progress so far
 * @property {number[]} wanted the rows that the next turn needs
 * @property {Measurement[]} measurements
 * @property {Answer[]} answers
 * @property {Marked[]} samples a writer's, oldest first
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

/** Labelled rows, or lines to write, in a run's order: those to train on, then those held out. */
export class Rows {
  #split;
  #targets;
  /** @type {Survey | undefined} */
  #survey;
  /** @type {WeakMap<Run, number[][]>} */
  #encoded = new WeakMap();
  /** @type {WeakMap<Run, Set<string>>} the training lines, each as its places with commas between */
  #learnedFrom = new WeakMap();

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
  has({ texts, targets, classes, by }) {
    const own = this.data;
    return (
      JSON.stringify([texts, targets, classes, by]) ===
      JSON.stringify([own.texts, own.targets, own.classes, own.by])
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
      (this.data.by ? Boolean(plan.writing) : units.length === this.data.classes.length)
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
      samples: [],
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
   * @returns {Promise<TurnTaken & {samples: Marked[]}>}
   */
  async turn(run, { steps, rate, viewport }) {
    const { plan, progress, shown, classes, tokeniser } = run.start;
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
      tokeniser,
    };
    /** @type {TurnTaken} */
    const taken = await post("train/advance", turn);
    return { ...taken, samples: await this.#marked(run, taken.piece.samples) };
  }

  /**
   * @param {Run} run a finished one
   * @returns {Promise<Result | WritingResult>}
   */
  async result(run) {
    const { writing, training } = run.start.plan;
    if (writing) {
      const lines = await this.#encode(run, [...this.texts.keys()]);
      return post("train/written", {
        writing,
        training: lines.slice(0, training),
        held_out: lines.slice(training),
        measurements: run.measurements,
      });
    }
    const answers = run.answers.map(([row, favoured]) => [this.target(run, row), favoured]);
    return post("train/result", {
      classes: run.start.classes,
      answers,
      held_out: run.start.plan.held_out > 0,
    });
  }

  /**
   * Samples, with whether each only copies a training line.
   * @param {Run} run
   * @param {Samples[]} moments
   * @returns {Promise<Marked[]>}
   */
  async #marked(run, moments) {
    if (moments.length && !this.#learnedFrom.has(run)) {
      const rows = [...this.#split.training.keys()];
      const encoded = await this.#encode(run, rows);
      this.#learnedFrom.set(run, new Set(rows.map((row) => encoded[row].join())));
    }
    /** @param {Sample} line */
    const isCopy = (line) =>
      line.ended && Boolean(this.#learnedFrom.get(run)?.has(line.places.join()));
    return moments.map((moment) => ({
      ...moment,
      lines: moment.lines.map((line) => ({ ...line, copied: isCopy(line) })),
    }));
  }

  /**
   * Each request carries the vocabulary, so it is filled up with rows that will be wanted later.
   * @param {Run} run
   * @param {number[]} wanted
   * @returns {Promise<number[][]>} the words' places, by row
   */
  async #encode(run, wanted) {
    const { vocabulary, stop_words, split_unspaced, tokeniser } = run.start;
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
        tokeniser,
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
    const { classes, by } = this.data;
    /** @type {Map<string, number>} */
    const counts = new Map();
    let done = 0;
    for (const texts of groups(this.texts.slice(0, training.length))) {
      for (const [word, times] of await post("train/count", { texts, by }))
        counts.set(word, (counts.get(word) ?? 0) + times);
      done += texts.length;
      report(done / training.length);
    }
    return {
      classes,
      by,
      training: training.length,
      held_out: held_out.length,
      counts: Object.fromEntries(counts),
      sample: sample.map((row) => [this.data.texts[row], this.data.targets[row]]),
    };
  }
}

/**
 * @param {Run} run
 * @param {{piece: TurnTaken["piece"], samples: Marked[]}} taken
 */
export function absorb(run, { piece, samples }) {
  const { progress, wanted, measurements, answers, loss, divergence } = piece;
  for (const moment of samples) {
    run.samples = run.samples.filter(({ kept, step }) => kept && step < moment.step);
    run.samples.push(moment);
  }
  run.start.progress = progress;
  run.wanted = wanted;
  run.measurements.push(...measurements);
  run.answers.push(...answers);
  run.loss = loss ?? run.loss;
  run.divergence ||= divergence;
}
