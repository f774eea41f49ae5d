/** Has the server read a file, with a bar and Cancel. A workbook is read a part at a time. */

import { post } from "../lib/api.js";
import { Job } from "../lib/job.js";

/**
 * @import { CutSheet, FileRead, Layout, ReadSheet, Source } from "../server.js"
 * @typedef {{name: string, base64: string}} Upload
 */

// A small file is read before its bar could be seen, which would only shake the card.
const UNSEEN_MS = 300;

export class FileSource {
  #holder;
  /** @type {Job | null} */
  #job = null;
  /**
   * The last sheet that was read, so that another choice of columns does not read it again.
   * @type {{file: Upload, asked: string | null, sheet: ReadSheet} | null}
   */
  #last = null;

  /** @param {HTMLElement} holder with a `job.html` in it */
  constructor(holder) {
    this.#holder = holder;
  }

  /**
   * @param {Upload} file
   * @param {Partial<Layout>} layout
   * @param {Source["task"]} task
   * @returns {Promise<FileRead | null>} null if it was cancelled
   */
  async read(file, layout, task) {
    const job = (this.#job = new Job(this.#holder));
    this.#holder.hidden = true;
    const timer = setTimeout(() => (this.#holder.hidden = false), UNSEEN_MS);
    try {
      return await job.run(() => this.#read(job, file, layout, task));
    } finally {
      clearTimeout(timer);
    }
  }

  cancel() {
    this.#job?.cancel();
  }

  /**
   * @param {Job} job
   * @param {Upload} file
   * @param {Partial<Layout>} layout
   * @param {Source["task"]} task
   */
  async #read(job, file, layout, task) {
    /** @type {(content: object) => Promise<FileRead>} */
    const ask = (content) =>
      job.step(() => post("train/read", { name: file.name, layout, task, ...content }));
    const asked = layout.sheet ?? null;
    let sheet = this.#kept(file, asked);
    if (!sheet) {
      const table = await ask({ file: file.base64 });
      if (!table.unread) return table;
      sheet = await readParts(job, file.name, table.unread);
      this.#last = { file, asked, sheet };
    }
    return ask({ sheet });
  }

  /**
   * @param {Upload} file
   * @param {string | null} title
   */
  #kept(file, title) {
    const last = this.#last;
    if (last?.file !== file) return null;
    return title === last.asked || title === last.sheet.sheet ? last.sheet : null;
  }
}

/**
 * @param {Job} job
 * @param {string} name
 * @param {CutSheet} cut
 * @returns {Promise<ReadSheet>}
 */
async function readParts(job, name, { sheets, sheet, formats, parts }) {
  /** @type {string[]} */
  const read = [];
  for (const part of parts) {
    // Cutting the sheet and joining its parts take a request each.
    job.report((read.length + 1) / (parts.length + 2));
    read.push(await job.step(() => post("train/cells", { name, formats, part })));
  }
  job.report((parts.length + 1) / (parts.length + 2));
  return { sheets, sheet, parts: read };
}
