/** A model picker's options for the user's own models, kept in step with the library. */

import { element } from "./dom.js";
import { library, onLibraryChange } from "./models.js";

export class Picker {
  #select;
  #own = element("optgroup", { label: "Yours" });
  /** @type {Map<string, string>} */
  #stored = new Map();
  /** @type {[string, string] | null} */
  #current = null;

  /** @param {HTMLSelectElement} select with the shipped models in it */
  constructor(select) {
    this.#select = select;
    const load = async () => {
      this.#stored = new Map((await library()).map(({ ref, name }) => [ref, name]));
      this.#list();
    };
    onLibraryChange(load);
    load();
  }

  /**
   * Choose a model, listing it for now if it is not listed.
   * @param {string} ref
   * @param {string} title
   */
  show(ref, title) {
    if (this.#current?.[0] !== ref || this.#select.value !== ref) {
      this.#current = [ref, title];
      this.#list();
    }
  }

  #list() {
    const chosen = this.#current?.[0] ?? this.#select.value;
    this.#own.remove();
    const shipped = [...this.#select.options].some((option) => option.value === chosen);
    const options = new Map([...(this.#current && !shipped ? [this.#current] : []), ...this.#stored]);
    this.#own.replaceChildren(...[...options].map(([ref, name]) => new Option(name, ref)));
    if (options.size) this.#select.append(this.#own);
    this.#select.value = chosen;
  }
}
