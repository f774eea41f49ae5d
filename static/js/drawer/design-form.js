/** The form that describes a network: reading it, filling it, and showing the fields that apply. */

import { byId, within } from "../lib/dom.js";

/** @import { Design } from "../server.js" */

/** @type {Record<string, string>} */
const USUAL_ACTIVATION = { two: "sigmoid", several: "softmax", numbers: "linear", state: "linear" };
const NEW_LAYER = { units: "3", activation: "relu" };
const COUNTS = ["width", "embedding", "outputs", "seed"];
const TEXTS = [
  "source",
  "sentences",
  "stop_words",
  "encoding",
  "cell",
  "output",
  "pair",
  "classes",
  "activation",
];

export class DesignForm {
  form = byId("design", HTMLFormElement);
  #layers = byId("hidden-layers");

  /** @param {() => void} changed */
  constructor(changed) {
    const settle = () => {
      this.#arrange();
      changed();
    };
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onchange = (event) => {
      if (event.target === this.#field("output")) {
        this.#field("activation").value = USUAL_ACTIVATION[this.#field("output").value];
      }
      settle();
    };
    byId("add-layer").onclick = () => {
      this.#addLayer();
      settle();
    };
    this.#layers.onclick = (event) => {
      const layer = within(event, "[data-remove]")?.closest("fieldset");
      if (!layer) return;
      layer.remove();
      byId("add-layer").focus();
      settle();
    };
  }

  /** @returns {Design} */
  read() {
    return /** @type {Design} */ ({
      ...Object.fromEntries(TEXTS.map((name) => [name, this.#field(name).value])),
      ...Object.fromEntries(COUNTS.map((name) => [name, Number(this.#field(name).value)])),
      variant: Number(this.#variants()?.value ?? 0),
      hidden: [...this.#layers.children].map((layer) => [
        Number(this.#field("units", layer).value),
        this.#field("function", layer).value,
      ]),
    });
  }

  /** @param {Design} design */
  write({ hidden, variant, ...fields }) {
    for (const [name, value] of Object.entries(fields)) this.#field(name).value = String(value);
    const variants = this.#variants();
    if (variants) variants.value = String(variant);
    while (this.#layers.children.length > hidden.length) this.#layers.lastElementChild?.remove();
    hidden.forEach(([units, activation], k) => {
      const layer = this.#layers.children[k] ?? this.#addLayer();
      this.#field("units", layer).value = String(units);
      this.#field("function", layer).value = activation;
    });
    this.form.inert = false;
    this.#arrange();
  }

  /** @param {Record<string, number>} variants the form that each kind of cell starts in */
  prefer(variants) {
    for (const [kind, variant] of Object.entries(variants))
      this.#field(`variant-${kind}`).value = String(variant);
  }

  /** @returns {HTMLSelectElement | null} the list of the chosen cell's forms, if it has several */
  #variants() {
    return this.form.querySelector(`[name="variant-${this.#field("cell").value}"]`);
  }

  #addLayer() {
    this.#layers.append(byId("layer-fields", HTMLTemplateElement).content.cloneNode(true));
    const layer = this.#layers.children[this.#layers.children.length - 1];
    this.#field("units", layer).value = NEW_LAYER.units;
    this.#field("function", layer).value = NEW_LAYER.activation;
    return layer;
  }

  /** `data-when="FIELD VALUE…"` shows an element while the field has one of the values. */
  #arrange() {
    for (const part of this.form.querySelectorAll("[data-when]")) {
      const [name, ...values] = (part.getAttribute("data-when") ?? "").split(" ");
      part.toggleAttribute("hidden", !values.includes(this.#field(name).value));
    }
    const cell = this.#field("cell");
    byId("cell-kind").hidden = !cell.value;
    byId("no-output").hidden = !cell.value;
    this.#layers.querySelectorAll("legend").forEach((legend, k) => {
      const number = cell.value ? k : k + 1;
      legend.textContent = number ? `Dense layer ${number}` : "Recurrent layer";
      legend.parentElement?.querySelector("[data-remove]")?.toggleAttribute("hidden", !number);
    });
  }

  /**
   * @param {string} name
   * @param {Element} [parent]
   */
  #field(name, parent = this.form) {
    return /** @type {HTMLInputElement} */ (parent.querySelector(`[name=${name}]`));
  }
}
