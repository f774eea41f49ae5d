/** Long work that the server does in pieces, with a bar and a Cancel button. */

import { persist, post } from "./api.js";
import { say } from "./dom.js";

class Cancelled extends Error {}

export class Job {
  #wanted = true;
  /** Ends the wait for the reply that is on its way. */
  #interrupt = () => {};
  #display;
  #bar;

  /** @param {HTMLElement} holder with a `job.html` in it */
  constructor(holder) {
    this.#display = /** @type {HTMLElement} */ (holder.querySelector(".job"));
    this.#bar = /** @type {HTMLProgressElement} */ (this.#display.querySelector("progress"));
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T | null>} null if it was cancelled
   */
  async run(work) {
    const button = /** @type {HTMLElement} */ (this.#display.querySelector("button"));
    button.onclick = () => this.cancel();
    this.#bar.value = 0;
    this.#display.hidden = false;
    this.#display.scrollIntoView({ block: "nearest" });
    try {
      const result = await work();
      return this.#wanted ? result : null;
    } catch (error) {
      if (error instanceof Cancelled) return null;
      throw error;
    } finally {
      this.cancel();
    }
  }

  cancel() {
    if (!this.#wanted) return;
    this.#wanted = false;
    this.#display.hidden = true;
    this.#interrupt();
  }

  /**
   * Wait for one part of the work, which is tried again while the server is away.
   * @template T
   * @param {() => Promise<T>} attempt
   * @returns {Promise<T>}
   */
  async step(attempt) {
    /** @type {T | null} */
    const result = await new Promise((resolve, reject) => {
      this.#interrupt = () => resolve(null);
      persist(attempt, () => this.#wanted, say).then(resolve, reject);
    });
    if (result === null) throw new Cancelled();
    return result;
  }

  /** @param {number} share how much of the work is done */
  report(share) {
    this.#bar.value = share;
  }

  /**
   * A route's pieces, one request at a time.
   * @param {string} route
   * @param {object} request
   * @param {number} [share] how much of the bar they fill together
   * @returns {AsyncGenerator<any>}
   */
  async *pieces(route, request, share = 1) {
    const before = this.#bar.value;
    let piece = { done: 0, total: Infinity };
    while (piece.done < piece.total) {
      const start = piece.done;
      piece = await this.step(() => post(route, { ...request, start }));
      this.report(before + (share * piece.done) / piece.total);
      yield piece;
    }
  }
}
