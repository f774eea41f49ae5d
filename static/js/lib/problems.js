/** Problems shown in the form that caused them, beside what was typed. */

import { Refusal, Unreachable } from "./api.js";

/**
 * @param {HTMLElement} form with a `.problem` in it
 * @param {() => Promise<void>} work
 */
export async function reporting(form, work) {
  const problem = /** @type {HTMLElement} */ (form.querySelector(".problem"));
  problem.textContent = "";
  try {
    await work();
  } catch (error) {
    if (error instanceof Unreachable)
      problem.textContent = "The server is not answering. Nothing is lost: try again.";
    else if (error instanceof Refusal) problem.textContent = error.message;
    else throw error;
  }
}
