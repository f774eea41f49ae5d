/** The one-line box at the top of a network page, which holds a sentence or rows of numbers. */

import { Refusal, persist, post } from "../lib/api.js";
import { carry } from "../lib/carry.js";
import { byId, flattened, say } from "../lib/dom.js";

/** @import { Session } from "./session.js" */

/**
 * The input on screen, on one line.
 * Line breaks can matter to a matrix, so the server rewrites those.
 * @param {Session} session
 */
export function inputLine({ shown: { sentence, numbers }, player }) {
  if (numbers === null) return flattened(sentence ?? "");
  return /[\r\n]/.test(numbers) ? (player.storyboard?.outline.numbers ?? "") : numbers;
}

export class InputBox {
  element = byId("sentence", HTMLInputElement);
  #session;
  /** @type {string | null} */
  #last = null;
  /**
   * @type {{shown: string, whole: string} | null}
   * pasted rows as the box holds them, and as they came
   */
  #pasted = null;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.element.onpaste = (event) => this.#paste(event);
    this.element.oninput = () => this.#noteText();
    session.listen(() => this.#follow());
  }

  /** What is typed: a sentence, or numbers while the page runs numbers. */
  typed() {
    const { value } = this.element;
    if (this.#session.state.numbers === null) return { sentence: value };
    return { numbers: this.#pasted?.shown === value ? this.#pasted.whole : value || " " };
  }

  /** Whether the box holds the input that is on screen. */
  isShown() {
    const { value } = this.element;
    return value === inputLine(this.#session) || value === this.#pasted?.shown;
  }

  /** What is half typed stays, unless the input was changed from somewhere else. */
  #follow() {
    const box = this.element;
    const input = inputLine(this.#session);
    const reads = this.#session.shown.numbers === null ? "words" : "numbers";
    const changed =
      this.#last === null
        ? reads === "numbers"
        : input !== this.#last && document.activeElement !== box;
    if (changed) box.value = input;
    this.#last = input;
    const writes = this.#session.player.storyboard?.outline.written;
    const asked = writes ? "Type a beginning, or nothing" : "Type any sentence";
    box.placeholder = reads === "words" ? asked : "Type rows of numbers, such as 0 1; 1 0";
    this.#noteText();
  }

  /** Offer Run for text that has not been run, and take a sentence along to the other pages. */
  #noteText() {
    const { value, defaultValue } = this.element;
    byId("ask").classList.toggle("changed", !this.isShown());
    carry(this.#session.shown.numbers === null && value !== defaultValue ? value : "");
  }

  /**
   * Rows on several lines give way to the server's one line.
   * Until then, Run sends them as they came.
   * @param {ClipboardEvent} event
   */
  async #paste(event) {
    const box = this.element;
    const text = event.clipboardData?.getData("text") ?? "";
    if (this.#session.state.numbers === null || !/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    const start = box.selectionStart ?? 0;
    const end = box.selectionEnd ?? 0;
    const whole = box.value.slice(0, start) + text + box.value.slice(end);
    const flat = flattened(text);
    box.setRangeText(flat, start, end, "end");
    const shown = box.value;
    this.#pasted = { shown, whole };
    try {
      /** @type {string | null} */
      const line = await persist(
        () => post("typed/rows", { text }),
        () => box.value === shown,
        say,
      );
      if (line !== null) box.setRangeText(line, start, start + flat.length, "end");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message);
    }
  }
}
