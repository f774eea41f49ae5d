/**
 * A model menu's options for the user's own networks, kept in step with the library and the drafts.
 */

import { element } from "../lib/dom.js";
import { isChanged, plainNetwork } from "../network/state.js";
import { drafts, keyOf, onDraftsChange } from "./drafts.js";
import { library, onLibraryChange } from "./library.js";
import { distinct, isolated } from "./names.js";

/**
 * @import { Draft } from "./drafts.js"
 * @import { Network } from "../network/state.js"
 */

export class ModelMenu {
  #select;
  #offersEdited;
  #own = element("optgroup", { label: "Yours" });
  /** @type {Map<string, string>} */
  #stored = new Map();
  /** @type {Map<string, Draft>} by the value of their options */
  #drafts = new Map();
  /** @type {{network: Network, title: string} | null} */
  #current = null;
  #listed = "";

  /**
   * @param {HTMLSelectElement} select with the shipped models in it
   * @param {{offersEdited?: boolean}} [options]
   * offersEdited: the page can run a network with its edits
   */
  constructor(select, { offersEdited = false } = {}) {
    this.#select = select;
    this.#offersEdited = offersEdited;
    const load = async () => {
      this.#stored = new Map((await library()).map(({ ref, name }) => [ref, name]));
      this.#list();
    };
    onLibraryChange(load);
    onDraftsChange(() => this.#list());
    load();
  }

  /** The draft that is chosen, if the choice is one. */
  get draft() {
    return this.#drafts.get(this.#select.value);
  }

  /**
   * Choose a model, listing it for now if it is not listed.
   * @param {string} ref
   * @param {string} title
   * @param {Network} [network] the model as it is on screen, which is not offered again as a draft
   */
  show(ref, title, network = plainNetwork(ref)) {
    this.#current = { network, title };
    this.#list();
    this.#select.value = ref;
  }

  #list() {
    const shipped = [...this.#select.options].filter(
      (option) => option.parentElement !== this.#own,
    );
    const names = new Map([...this.#stored].map(([ref, name]) => [ref, isolated(name)]));
    this.#drafts.clear();
    for (const draft of drafts()) {
      const value = this.#valueOf(draft);
      if (!value || names.has(value) || shipped.some((option) => option.value === value)) continue;
      names.set(value, draft.name);
      this.#drafts.set(value, draft);
    }
    if (this.#current) {
      const { network, title } = this.#current;
      if (!names.has(network.model) && !shipped.some(({ value }) => value === network.model))
        names.set(network.model, isolated(title));
    }

    const taken = shipped.map(({ text }) => text);
    const options = [...names].map(([value, name]) => {
      taken.push(distinct(name, taken));
      return new Option(taken.at(-1), value);
    });
    // Replacing the options would close the list under someone who is choosing from it.
    const listed = JSON.stringify([...names]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const chosen = this.#select.value;
    this.#own.replaceChildren(...options);
    if (options.length) this.#select.append(this.#own);
    else this.#own.remove();
    this.#select.value = chosen;
    if (this.#select.selectedIndex < 0) this.#select.value = this.#current?.network.model ?? "auto";
  }

  /**
   * The value of a draft's option, or null if it gets none.
   * @param {Draft} draft
   */
  #valueOf({ network, saved }) {
    if (this.#current && keyOf(network) === keyOf(this.#current.network)) return network.model;
    if (!isChanged(network)) return network.model;
    return this.#offersEdited ? `draft:${saved}:${this.#drafts.size}` : null;
  }
}
