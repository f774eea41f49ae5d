/** The form that says how an imported model's notebook turns a sentence into indices. */

import { byId } from "../lib/dom.js";

/** @import { Options } from "../server.js" */

function fields() {
  const found = byId("import-options").querySelectorAll("[name]");
  return /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...found]);
}

/** @param {Options | null} options each that applies to the model, as it was used */
export function showOptions(options) {
  const given = /** @type {Record<string, unknown>} */ (options ?? {});
  for (const field of fields()) {
    const value = given[field.name] ?? null;
    field.disabled = value === null;
    /** @type {HTMLElement} */ (field.closest("label")).hidden = field.disabled;
    field.value = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  }
  byId("import-options").hidden = fields().every((field) => field.disabled);
}

/** @returns {Partial<Options>} a field that is left empty is worked out again */
export function readOptions() {
  const filled = fields().filter((field) => !field.disabled && field.value.trim());
  return Object.fromEntries(filled.map(({ name, value }) => [name, parsed(name, value.trim())]));
}

/**
 * @param {string} name
 * @param {string} typed
 */
function parsed(name, typed) {
  if (name === "labels") return typed.split(",").map((label) => label.trim());
  if (name === "logits") return typed === "true";
  return /^-?\d+$/.test(typed) ? Number(typed) : typed.toLowerCase();
}
