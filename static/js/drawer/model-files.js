/** Saving model files, and the list of those that this browser keeps. */

import { Refusal, post } from "../lib/api.js";
import { byId, element } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { reporting } from "../lib/problems.js";
import { drafts, onDraftsChange, reviseDrafts } from "../models/drafts.js";
import { forget, keep, library, onLibraryChange, ownModel } from "../models/library.js";
import { isolated } from "../models/names.js";
import { bindOpening } from "./open-files.js";

/** @import { ModelFile } from "../server.js" */

/** @param {import("../network/session.js").Session} session */
export function bindModelFiles(session) {
  const form = byId("model-file");
  /** @type {Map<string, ModelFile>} removed models, which can be put back until the page is left */
  const removed = new Map();
  /** @type {Set<import("../models/drafts.js").Draft>} */
  const dropped = new Set();

  /** @param {ModelFile} model */
  async function store(model) {
    const { problem } = await keep(model, { listed: true });
    if (problem) throw new Refusal(problem);
  }

  async function save() {
    const typed = byId("file-name", HTMLInputElement).value.trim() || "My network";
    const name = session.shown.cut ? `${typed}, loop cut` : typed;
    const saved = await session.history.inTurn((recipe) => post("customise/save", recipe));
    const model = { ...saved, name };
    download(
      `${name}.json`,
      new Blob([`${JSON.stringify(model)}\n`], { type: "application/json" }),
    );
    const { cut, first } = session.shown;
    const notes = [];
    if (cut)
      notes.push(
        "The loop is cut, so the file holds its weights as zeros. To keep them, restore the loop and save again.",
      );
    if (first.trim()) notes.push("A first state is part of the input, so it is not in the file.");
    byId("file-notes").textContent = notes.join(" ");
    await store(model);
  }

  /** @param {string} ref */
  async function remove(ref) {
    if (ref.startsWith("saved:") && drafts().some(({ network }) => network.model === ref)) {
      throw new Refusal(
        "A draft in this list is made of edits to that network. Save or remove the draft first.",
      );
    }
    removed.set(ref, await ownModel(ref));
    await forget(ref);
  }

  /**
   * @param {string} text
   * @param {string} action
   * @param {() => Promise<void>} work
   */
  function item(text, action, work) {
    const onclick = () => reporting(form, work);
    const button = element("button", { type: "button", className: "quiet small", onclick }, action);
    return element("li", {}, element("span", {}, text), button);
  }

  async function list() {
    const entries = await library({ unlisted: true });
    const inDrafts = new Set(drafts().map(({ network }) => network.model));
    const kept = entries
      .filter(({ ref, listed }) => listed || !inDrafts.has(ref))
      .map(({ ref, name, listed, saved }) =>
        item(
          listed ? isolated(name) : `Draft of ${new Date(saved).toLocaleString()}`,
          "Remove",
          () => remove(ref),
        ),
      );
    const unsaved = drafts().map((draft) =>
      item(draft.name, "Remove", async () => {
        dropped.add(draft);
        await reviseDrafts({ drop: [draft] });
      }),
    );
    const goneDrafts = [...dropped].map((draft) =>
      item(`Removed: ${draft.name}`, "Restore", async () => {
        dropped.delete(draft);
        await reviseDrafts({ keep: [draft] });
      }),
    );
    const gone = [...removed].map(([ref, model]) =>
      item(`Removed: ${isolated(model.name || "Your network")}`, "Restore", () => {
        removed.delete(ref);
        return store(model);
      }),
    );
    byId("stored").replaceChildren(...kept, ...unsaved, ...gone, ...goneDrafts);
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    reporting(form, save);
  };
  bindOpening(session);
  onLibraryChange(list);
  onDraftsChange(list);
  byId("customise-file").ontoggle = list;
}
