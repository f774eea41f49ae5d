/** The form that describes a network: reading it, filling it, and showing the fields that apply. */

import { byId, within } from "../lib/dom.js";

/** @import { Design } from "../server.js" */

/** @type {Record<string, string>} */
const USUAL_ACTIVATION = {
  two: "sigmoid",
  several: "softmax",
  numbers: "linear",
  state: "linear",
  next: "softmax",
};
const NEW_LAYER = { units: "3", activation: "relu" };
const COUNTS = ["width", "embedding", "outputs", "seed", "levels"];
const FLAGS = ["both_ways", "every_step"];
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
  /** How many of those are recurrent. */
  #levels = 0;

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
      if (event.target === this.#field("levels")) this.#restack();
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
      ...Object.fromEntries(FLAGS.map((name) => [name, this.#field(name).value === "true"])),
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

  /** Copy the top recurrent layer, or remove it, until there are as many as were asked for. */
  #restack() {
    const wanted = Number(this.#field("levels").value);
    for (; this.#levels > wanted; this.#levels -= 1)
      this.#layers.children[this.#levels - 1].remove();
    for (; this.#levels < wanted; this.#levels += 1) {
      const top = this.#layers.children[this.#levels - 1];
      const layer = this.#addLayer();
      for (const name of ["units", "function"])
        this.#field(name, layer).value = this.#field(name, top).value;
      top.after(layer);
    }
  }

  /** `data-when="FIELD VALUE…, …"` shows an element while each field has one of its values. */
  #arrange() {
    for (const part of this.form.querySelectorAll("[data-when]")) {
      const conditions = (part.getAttribute("data-when") ?? "").split(", ");
      const applies = conditions.every((condition) => {
        const [name, ...values] = condition.split(" ");
        return values.includes(this.#field(name).value);
      });
      part.toggleAttribute("hidden", !applies);
    }
    const recurrent = Boolean(this.#field("cell").value);
    for (const part of this.form.querySelectorAll("#cell-kind, [data-recurrent-only]"))
      part.toggleAttribute("hidden", !recurrent);
    this.#levels = recurrent ? Number(this.#field("levels").value) : 0;
    this.#layers.querySelectorAll("legend").forEach((legend, k) => {
      const isCell = k < this.#levels;
      const cell = this.#levels > 1 ? `Recurrent layer ${k + 1}` : "Recurrent layer";
      legend.textContent = isCell ? cell : `Dense layer ${k + 1 - this.#levels}`;
      legend.parentElement?.querySelector("[data-remove]")?.toggleAttribute("hidden", isCell);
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
