/** The card with a step's words. While presenting, they are as large as its room allows. */

import { byId, element } from "../lib/dom.js";

/** @import { Lesson } from "../server.js" */

// In rem. While presenting, the smallest is 18 px or more.
const SIZES = [1.125, 1.0625, 1, 0.9375, 0.875, 0.8125];

export class Card {
  element = byId("lesson");
  previous = byId("lesson-previous", HTMLButtonElement);
  onward = byId("lesson-continue", HTMLButtonElement);
  reveal = byId("lesson-show");
  #body = byId("lesson-body");
  #jump;

  /** @param {(index: number) => void} jump called when a step is chosen from the list */
  constructor(jump) {
    this.#jump = jump;
    new ResizeObserver(() => {
      this.fit();
      document.body.style.setProperty("--lesson", `${this.element.offsetHeight}px`);
    }).observe(this.element);
  }

  /**
   * @param {Lesson} lesson
   * @param {number} index
   */
  showStep({ title, steps, following }, index) {
    const step = steps[index];
    const focused = document.activeElement;
    this.#describe(`${title} · `, `${index + 1} of ${steps.length}`, step.title, step.answer);
    byId("lesson-text").innerHTML = step.html;
    byId("lesson-steps").replaceChildren(
      ...steps.map((each, k) => {
        const onclick = () => this.#jump(k);
        const jump = element("button", { className: "link", onclick }, each.title);
        return element("li", { ariaCurrent: k === index ? "step" : null }, jump);
      }),
    );
    this.previous.disabled = !index;
    this.onward.disabled = false;
    if (index < steps.length - 1) this.onward.textContent = "Continue";
    else this.onward.textContent = following ? "Start the following lesson" : "Finish";
    const pressed = focused?.matches(":is(.lesson-buttons, .clicker) :enabled");
    if (!pressed) this.element.focus({ preventScroll: true });
    this.fit();
  }

  /** @param {string} problem */
  showProblem(problem) {
    this.#describe("", "Lesson", "This lesson cannot be opened", "");
    byId("lesson-text").textContent = problem;
    byId("lesson-steps").replaceChildren();
    this.previous.disabled = this.onward.disabled = true;
  }

  /** @param {boolean} shown */
  showAnswer(shown) {
    this.reveal.ariaExpanded = String(shown);
    this.reveal.textContent = shown ? "Hide the answer" : "Show the answer";
  }

  /** @param {boolean} reached */
  showEnd(reached) {
    byId("lesson-end").textContent = reached ? "The end" : "";
  }

  /** A hidden answer keeps its room, so nothing moves when it is shown. */
  fit() {
    for (const size of SIZES) {
      this.element.style.setProperty("--fitted", `${size}rem`);
      if (this.#body.scrollHeight <= this.#body.clientHeight) return;
    }
  }

  /**
   * @param {string} lesson
   * @param {string} count
   * @param {string} title
   * @param {string} answer HTML
   */
  #describe(lesson, count, title, answer) {
    this.element.hidden = false;
    byId("lesson-name").textContent = lesson;
    byId("lesson-count").textContent = count;
    byId("lesson-title").textContent = title;
    byId("lesson-answer").innerHTML = answer;
    byId("lesson-reveal").hidden = !answer;
    this.showEnd(false);
    this.#body.scrollTop = 0;
  }
}
