/**
 * The train page's Data card.
 * Rows are replaced only by other rows, so a refused file changes nothing.
 */

import { base64 } from "../lib/base64.js";
import { Refusal, persist, post } from "../lib/api.js";
import { byId, element, say, within } from "../lib/dom.js";
import { BYTES_PER_MB } from "../lib/numbers.js";
import { FileSource } from "./file.js";
import { bindLayout, showLayout } from "./layout.js";
import { Rows } from "./run.js";

/**
 * @import { Layout, FileRead, Source } from "../server.js"
 * @typedef {Source["task"]} Task
 * @typedef {object} Origin
 * @property {string} kind a built-in set's name, "typed" or "file"
 * @property {string} typed
 * @property {{name: string, base64: string} | null} file
 * @property {Partial<Layout>} layout what the user chose; the rest is found
 */

const TYPING_MS = 350;
const LONGEST_TITLE = 60;
const TASKS = {
  label: {
    usual: "lecture",
    rows: "rows",
    example: "What a lovely day, happy\nI lost my keys again, sad",
    files: ".csv,.tsv,.txt,.xlsx,.jsonl,.ndjson,.json",
    larger: byId("trainer").dataset.largerFiles,
  },
  write: {
    usual: "names",
    rows: "lines",
    example: "Allosaurus\nDiplodocus\nIguanodon\nStegosaurus",
    files: ".txt,.md,.csv,.tsv,text/plain",
    larger: byId("trainer").dataset.largerTexts,
  },
};

export class DataCard {
  /** @type {Task} */
  task = "label";
  /** @type {Origin} where the rows in use came from */
  accepted = { kind: "lecture", typed: "", file: null, layout: {} };
  /** What the card shows. It is not `accepted` while it is being read, or has a problem. */
  shown = this.accepted;
  /** @type {Promise<Rows | null>} the rows in use, once the latest change has been read */
  rows = Promise.resolve(null);
  /** @type {Rows | null} */
  #inUse = null;
  /** @type {Origin | null} */
  #reading = null;
  /** @type {{origin: Origin, table: FileRead | null} | null} what the card last described */
  #described = null;
  #changed;
  #files = new FileSource(byId("reading"));
  #typed = byId("typed", HTMLTextAreaElement);

  /** @param {() => void} changed called when the user has asked for other rows */
  constructor(changed) {
    this.#changed = changed;
    const chooser = byId("file", HTMLInputElement);
    byId("sources").onclick = (event) => {
      const kind = within(event, "button")?.getAttribute("value");
      if (kind === "file") chooser.click();
      else if (kind)
        this.#change({ kind, layout: kind === this.shown.kind ? this.shown.layout : {} });
      if (kind === "typed") this.#typed.focus();
    };
    chooser.onchange = () => {
      const file = chooser.files?.[0];
      if (file) this.#open(file);
      chooser.value = "";
    };
    this.#typed.oninput = () => this.#change({ typed: this.#typed.value }, TYPING_MS);
    byId("keep-rows").onclick = () => this.#change(this.#wayBack() ?? {});
    bindLayout((amend) => this.#change({ layout: amend(this.shown.layout) }));
    this.#word();
  }

  /**
   * Start afresh on a task's rows.
   * @param {Task} task
   * @param {Partial<Origin>} origin in place of the task's usual set
   */
  open(task, origin) {
    this.task = task;
    this.#inUse = null;
    this.accepted = { kind: TASKS[task].usual, typed: "", file: null, layout: {} };
    this.#word();
    this.#describe(this.accepted, null);
    this.#described = null;
    this.use(origin);
  }

  /**
   * The task that a built-in set is for.
   * @param {string} kind
   * @returns {Task | undefined}
   */
  taskOf(kind) {
    if (kind === "typed") return undefined;
    const button = [...byId("sources").querySelectorAll("button")].find(
      ({ value }) => value === kind,
    );
    return /** @type {Task | undefined} */ (button?.dataset.for);
  }

  get #buttons() {
    const buttons = [...byId("sources").querySelectorAll("button")];
    return buttons.filter(({ dataset }) => (dataset.for ?? this.task) === this.task);
  }

  #word() {
    const { rows, example, files } = TASKS[this.task];
    this.#typed.ariaLabel = `Your ${rows}`;
    this.#typed.placeholder = example;
    byId("file", HTMLInputElement).accept = files;
  }

  /** Whether the card shows something other than the rows in use. */
  get unsettled() {
    return this.shown !== this.accepted;
  }

  /** What the rows are called in a model's name. */
  get title() {
    const { kind, file } = this.accepted;
    if (kind === "file") return file?.name.replace(/\.\w+$/, "").slice(0, LONGEST_TITLE) ?? "";
    if (kind === "typed") return `your ${TASKS[this.task].rows}`;
    return this.#buttons.find(({ value }) => value === kind)?.textContent ?? "";
  }

  /**
   * @param {Partial<Origin>} patch
   * @param {number} [wait] milliseconds in which a newer change may overtake this one
   */
  use(patch, wait = 0) {
    const origin = { ...this.shown, ...patch };
    this.#reading = origin;
    this.#files.cancel();
    // A new file is shown only once it has turned out to be a table.
    if (origin.kind !== "file" || origin.file === this.shown.file) this.#show(origin);
    this.rows = new Promise((go) => setTimeout(go, wait))
      .then(() => this.#read(origin))
      .then(() => this.#inUse);
  }

  /** @param {import("./store.js").Work["draft"]} draft */
  restoreDraft({ typed, typing }) {
    if (typing) this.use({ kind: "typed", typed, layout: {} });
    else this.#typed.value = this.shown.typed = typed;
  }

  /** @type {DataCard["use"]} */
  #change(patch, wait) {
    // Choices of row and column belong to the text that they were made for.
    const emptied = patch.typed?.trim() === "" && !patch.layout;
    this.use(emptied ? { ...patch, layout: {} } : patch, wait);
    this.#changed();
  }

  /** @param {File} file */
  #open(file) {
    const limit = Number(byId("trainer").dataset.fileBytes);
    if (file.size > limit) {
      showProblem(
        `“${file.name}” is over the page’s limit of ${Math.round(limit / BYTES_PER_MB)} MB. Run ${TASKS[this.task].larger}.`,
      );
      return;
    }
    base64(file).then(
      (read) => this.#change({ kind: "file", file: { name: file.name, base64: read }, layout: {} }),
      () => showProblem(`“${file.name}” cannot be read. Choose it again.`),
    );
  }

  /** @param {Origin} origin */
  #show(origin) {
    this.shown = origin;
    if (this.#typed.value !== origin.typed) this.#typed.value = origin.typed;
    this.#typed.hidden = origin.kind !== "typed";
    for (const button of this.#buttons) {
      button.ariaPressed = String(button.value === origin.kind);
      if (button.value === origin.kind)
        byId("about").textContent = button.dataset.about || (origin.file?.name ?? "");
    }
  }

  /** @param {Origin} origin */
  async #read(origin) {
    const wanted = () => this.#reading === origin;
    if (origin.kind === "typed" && !origin.typed.trim()) {
      if (wanted()) this.#describe(origin, null);
      return;
    }
    /** @type {FileRead | null} */
    let table;
    try {
      table = await this.#ask(origin, wanted);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (origin === this.shown && origin.kind !== "file") this.#describe(origin, null);
      showProblem(error.message);
      return;
    }
    if (!table) {
      if (wanted()) this.#giveUp();
      return;
    }
    const { data, split, overview } = table;
    if (data && split) {
      this.accepted = origin;
      if (!this.#inUse?.has(data)) this.#inUse = new Rows(data, split);
    }
    const nothingToChoose = overview.columns.length < 2 && overview.sheets.length < 2;
    if (!data && origin !== this.shown && nothingToChoose) showProblem(table.problem);
    else this.#describe(origin, table);
  }

  /**
   * @param {Origin} origin
   * @param {() => boolean} wanted
   * @returns {Promise<FileRead | null>} null if it was cancelled or overtaken
   */
  async #ask({ kind, typed, file, layout }, wanted) {
    const { task } = this;
    if (kind === "file" && file) return wanted() ? this.#files.read(file, layout, task) : null;
    const source =
      kind === "typed"
        ? { text: typed, layout, task }
        : { name: kind, layout: { by: layout.by }, task };
    return persist(() => post("train/read", source), wanted, say);
  }

  /** After Cancel, the card is as it was. On a page that has just loaded, it starts afresh. */
  #giveUp() {
    if (this.#described) this.#describe(this.#described.origin, this.#described.table);
    else this.#change({ kind: TASKS[this.task].usual, layout: {} });
  }

  /**
   * @param {Origin} origin
   * @param {FileRead | null} table
   */
  #describe(origin, table) {
    this.#described = { origin, table };
    this.#show(origin);
    showProblem(table?.problem ?? "");
    const builtIn = Boolean(this.taskOf(origin.kind));
    showLayout(table?.overview ?? null, { builtIn, chosen: origin.layout });
    showClasses(table);
    const back = this.#wayBack();
    byId("keep-rows").hidden = !back;
    byId("keep-rows").textContent =
      back?.kind === "file" ? `Back to ${back.file?.name}` : "Back to the earlier rows";
    byId("trainer").classList.toggle("unsettled", this.unsettled);
  }

  /**
   * @returns {Origin | null}
   * what no other button leads to: the rows in use, or else the file that was left
   */
  #wayBack() {
    const { accepted, shown } = this;
    const left = shown.kind === "file" || accepted.kind === "file";
    if (this.unsettled && this.#inUse && left) return { ...accepted, typed: shown.typed };
    return shown.file && shown.kind !== "file" ? { ...shown, kind: "file", layout: {} } : null;
  }
}

/** @param {string} problem */
function showProblem(problem) {
  byId("data-problem").textContent = problem;
}

/** @param {FileRead | null} table */
function showClasses(table) {
  const { data, split } = table ?? {};
  byId("classes").replaceChildren();
  byId("rows").textContent = "";
  if (!data || !split) return;
  const sizes = data.classes.map(() => 0);
  if (sizes.length) for (const target of data.targets) sizes[target] += 1;
  const max = Math.max(...sizes);
  data.classes.forEach((name, k) => {
    const bar = element("progress", { max, value: sizes[k], ariaHidden: "true" });
    byId("classes").append(
      element("span", {}, name),
      bar,
      element("b", {}, sizes[k].toLocaleString("en")),
    );
  });
  const [all, training, held] = [data.texts, split.training, split.held_out].map(({ length }) =>
    length.toLocaleString("en"),
  );
  byId("rows").textContent = [
    `${all} ${data.by ? "lines" : "rows"}: ${training} to train on, ${held} held out.`,
    ...data.notes,
  ].join(" ");
}
