/** What is said while a request waits for Python, or for one of its files. */

import { element } from "../lib/dom.js";

const MEGABYTE = 1e6;
// A shorter wait is over before the notice could be read.
const SHOWN_AFTER_MS = 300;

export class Waiting {
  #words = element("span");
  #bar = element("progress", { ariaLabel: "Progress" });
  #notice = element("p", { id: "waiting", role: "status", hidden: true }, this.#words, this.#bar);
  /** @type {import("./downloads.js").Progress} */
  #progress = { loaded: 0, total: 0, failed: false };
  #started = false;
  #broken = false;
  #since = Infinity;

  constructor() {
    document.body.append(this.#notice);
  }

  /** @param {import("./worker.js").News} news */
  hear({ progress, ready, broken }) {
    this.#progress = progress ?? this.#progress;
    this.#started ||= Boolean(ready);
    this.#broken ||= Boolean(broken);
    this.#show();
  }

  /** @param {boolean} waiting whether any request is without its answer */
  follow(waiting) {
    this.#since = waiting ? Math.min(this.#since, performance.now()) : Infinity;
    if (waiting && this.#notice.hidden) setTimeout(() => this.#show(), SHOWN_AFTER_MS + 1);
    this.#show();
  }

  #show() {
    const { loaded, total, failed } = this.#progress;
    const downloading = loaded < total;
    const long = performance.now() - this.#since >= SHOWN_AFTER_MS;
    this.#notice.hidden = !(failed || this.#broken || (long && (downloading || !this.#started)));
    this.#bar.hidden = this.#broken;
    if (downloading) Object.assign(this.#bar, { max: total, value: loaded });
    else this.#bar.removeAttribute("value");
    const words = this.#describe(downloading);
    if (this.#words.textContent !== words) this.#words.textContent = words;
  }

  /** @param {boolean} downloading */
  #describe(downloading) {
    const { total, failed } = this.#progress;
    if (this.#broken)
      return "Python could not start in this browser. Reload the page, or try a newer browser.";
    if (failed) return "A download failed. Nothing is lost: trying again…";
    if (!downloading) return "Starting Python…";
    return `Fetching ${this.#started ? "what this needs" : "Python"} (${(total / MEGABYTE).toFixed(1)} MB, once)…`;
  }
}
