/** The train page's settings: as the server takes them, and as they are stored. */

import { Refusal } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { resolve } from "../models/library.js";

/**
 * @import { Choices } from "../server.js"
 * @import { Work } from "./store.js"
 */

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export function numberIn(id) {
  const input = field(id);
  if (!input.validity.valid)
    throw new Refusal(`The ${id} must be a whole number from ${input.min} to ${input.max}.`);
  return input.value ? Number(input.value) : null;
}

/** @param {Work["own"]} own */
export async function choices(own) {
  const cell = field("cell").value;
  const network =
    cell === "own" && own
      ? { network: { ...own, model: await resolve(own.model) } }
      : { cell, network: null };
  const [rate, epochs, seed] = ["rate", "epochs", "seed"].map(numberIn);
  const [random, keep_names] = ["random", "keep-names"].map((id) => field(id).checked);
  return /** @type {Choices} */ ({
    ...network,
    rate,
    epochs,
    seed,
    random,
    keep_names,
    optimiser: field("optimiser").value,
  });
}

/** @returns {Work["fields"]} */
export function currentFields() {
  /** @type {Work["fields"]} */
  const fields = [];
  for (const id of ["cell", "rate", "optimiser", "epochs", "seed"])
    fields.push([id, { value: field(id).value }]);
  for (const id of ["random", "slow", "keep-names"])
    fields.push([id, { checked: field(id).checked }]);
  return fields;
}

/** @param {Work["fields"]} fields the others go back to how the page came */
export function setFields(fields) {
  // The button with the id “reset” hides the form's own method.
  HTMLFormElement.prototype.reset.call(byId("trainer"));
  for (const [id, value] of fields) Object.assign(field(id), value);
}
