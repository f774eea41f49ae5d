/** The train page's Data card: where the rows come from, and what was found in them. */

import { Refusal, persist, post } from "./api.js";
import { byId, element, say, within } from "./dom.js";
import { Rows } from "./train-run.js";

/**
 * @import { Table } from "./server.js"
 * @typedef {object} Origin
 * @property {string} kind a built-in set's name, "typed" or "file"
 * @property {string} typed
 * @property {{name: string, base64: string} | null} file
 * @property {(number | null)[]} columns those chosen for the text and the label
 */

const TYPING_MS = 350;
const FOUND = [null, null];

export class DataCard {
  /** @type {Origin} */
  origin = { kind: "lecture", typed: "", file: null, columns: FOUND };
  /** @type {Promise<Rows | null>} null when there is nothing to train on */
  rows = Promise.resolve(null);
  #typed = byId("typed", HTMLTextAreaElement);
  #columns = ["text-column", "label-column"].map((id) => byId(id, HTMLSelectElement));
  #buttons = [...byId("sources").querySelectorAll("button")];

  /** @param {() => void} changed */
  constructor(changed) {
    const chooser = byId("file", HTMLInputElement);
    /** @type {(patch: Partial<Origin>, wait?: number) => void} */
    const change = (patch, wait) => {
      this.use({ columns: FOUND, ...patch }, wait);
      changed();
    };
    /** @param {File | undefined} file */
    const open = async (file) => {
      if (!file) return;
      const limit = Number(byId("trainer").dataset.fileBytes);
      if (file.size > limit) return say(`“${file.name}” is over the page’s limit of ${Math.round(limit / 2 ** 20)} MB. Use “unrolled train”.`);
      const reader = new FileReader();
      reader.onload = () => change({ kind: "file", file: { name: file.name, base64: String(reader.result).replace(/^data:(.*,)?/, "") } });
      reader.onerror = () => say(`“${file.name}” cannot be read. Choose it again.`);
      reader.readAsDataURL(file);
      chooser.value = "";
    };
    byId("sources").onclick = (event) => {
      const kind = within(event, "button")?.getAttribute("value");
      if (kind === "file") chooser.click();
      else if (kind) change({ kind });
      if (kind === "typed") this.#typed.focus();
    };
    chooser.onchange = () => open(chooser.files?.[0]);
    this.#typed.oninput = () => change({ typed: this.#typed.value }, TYPING_MS);
    this.#columns.forEach((select, k) => {
      select.onchange = () => {
        const columns = this.#columns.map(({ value }) => (value ? Number(value) : null));
        // Taking the other's column leaves that one to be found afresh.
        if (columns[0] === columns[1]) columns[1 - k] = null;
        change({ columns });
      };
    });
  }

  /** What the rows are called in a model's name. */
  get title() {
    const { kind, file } = this.origin;
    if (kind === "file") return file?.name.replace(/\.\w+$/, "").slice(0, 60) ?? "";
    return kind === "typed" ? "your rows" : (this.#buttons.find(({ value }) => value === kind)?.textContent ?? "");
  }

  /**
   * @param {Partial<Origin>} patch
   * @param {number} [wait] milliseconds in which a newer change may overtake this one
   */
  use(patch, wait = 0) {
    const origin = (this.origin = { ...this.origin, ...patch });
    if (this.#typed.value !== origin.typed) this.#typed.value = origin.typed;
    this.#typed.hidden = origin.kind !== "typed";
    for (const button of this.#buttons) {
      button.ariaPressed = String(button.value === origin.kind);
      if (button.value === origin.kind) byId("about").textContent = button.dataset.about || (origin.file?.name ?? "");
    }
    this.rows = new Promise((go) => setTimeout(go, wait)).then(() => this.#read(origin));
  }

  /** @param {Origin} origin */
  async #read(origin) {
    const { kind, typed, file, columns } = origin;
    const content = { typed: { text: typed }, file: { name: file?.name, file: file?.base64 } }[kind] ?? { name: kind };
    const source = { ...content, text_column: columns[0], label_column: columns[1] };
    /** @type {Table | null} */
    let table = { columns: [], preview: [], data: null, split: null, problem: "" };
    try {
      if (kind !== "typed" || typed.trim()) table = await persist(() => post("train/read", source), () => this.origin === origin, say);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      byId("data-problem").textContent = error.message;
      // A choice of columns that was refused can be changed again.
      if (columns !== FOUND && columns.some((column) => column !== null)) return this.#count(null);
      table = { columns: [], preview: [], data: null, split: null, problem: error.message };
    }
    if (!table) return null;
    this.#preview(table);
    return this.#count(table);
  }

  /** @param {Table} table */
  #preview({ columns, preview, data, problem }) {
    const chosen = data ? [data.text_column, data.label_column] : this.origin.columns;
    byId("data-problem").textContent = problem;
    byId("columns").hidden = !columns.length;
    this.#columns.forEach((select, k) => {
      select.replaceChildren(...(data ? [] : [new Option("Choose…", "")]), ...columns.map((name, n) => new Option(name, String(n))));
      select.value = String(chosen[k] ?? "");
    });
    /** @type {(text: string, k: number) => HTMLElement} */
    const cell = (text, k) => element("td", { className: ["text", "label"][chosen.indexOf(k)] ?? "", title: text }, text);
    byId("preview").replaceChildren(...preview.map((row) => element("tr", {}, ...row.map(cell))));
  }

  /** @param {Table | null} table */
  #count(table) {
    const { data, split } = table ?? {};
    byId("classes").replaceChildren();
    byId("rows").textContent = "";
    if (!data || !split) return null;
    const sizes = data.classes.map(() => 0);
    for (const target of data.targets) sizes[target] += 1;
    const max = Math.max(...sizes);
    data.classes.forEach((name, k) => {
      const bar = element("progress", { max, value: sizes[k], ariaHidden: "true" });
      byId("classes").append(element("span", {}, name), bar, element("b", {}, sizes[k].toLocaleString("en")));
    });
    const [all, training, held] = [data.texts, split.training, split.held_out].map(({ length }) => length.toLocaleString("en"));
    byId("rows").textContent = [`${all} rows: ${training} to train on, ${held} held out.`, ...data.notes].join(" ");
    return new Rows(data, split);
  }
}
