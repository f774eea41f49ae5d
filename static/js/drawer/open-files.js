/** Opening a model that is chosen or dropped on the page, and a vocabulary to go with it. */

import { Refusal, post } from "../lib/api.js";
import { base64 } from "../lib/base64.js";
import { byId, element } from "../lib/dom.js";
import { BYTES_PER_MB } from "../lib/numbers.js";
import { reporting } from "../lib/problems.js";
import { drafts } from "../models/drafts.js";
import { forget, keep } from "../models/library.js";
import { isolated } from "../models/names.js";
import { FRESH_START } from "../network/state.js";
import { readOptions, showOptions } from "./import-form.js";
import { showPanel } from "./show-panel.js";

/**
 * @import { Opened, Options } from "../server.js"
 * @typedef {{name: string, base64: string}} Read
 * @typedef {{file: Read, own: boolean, vocabulary: Read | null, options: Partial<Options>}} Opening
 */

// Our own model file has a list of layers. A word index may have the word, but not the list.
const OWN_MODEL = /"layers"\s*:\s*\[/;
// A pickle is among them so that the server can say what to save instead.
const VOCABULARY_FILE = /\.(json|txt|csv|tsv|vocab|pickle|pkl)$/i;

/** @param {import("../network/session.js").Session} session */
export function bindOpening(session) {
  const form = byId("open-model");
  const chooser = byId("open-file", HTMLInputElement);
  /** @type {Opening | null} the last framework's file, which can be read again in another way */
  let last = null;
  let lastRef = "";
  /** @type {Read | null} a vocabulary that came before its model */
  let waiting = null;
  let queue = Promise.resolve();

  /** @param {File} file */
  async function read(file) {
    const limit = Number(chooser.dataset.limit);
    const name = `“${isolated(file.name)}”`;
    if (file.size > limit)
      throw new Refusal(`${name} is over the limit of ${limit / BYTES_PER_MB} MB.`);
    const content = await base64(file).catch(() => {
      throw new Refusal(`${name} cannot be read. Choose a file, not a folder.`);
    });
    return { name: file.name, base64: content };
  }

  /** @param {File[]} files */
  async function openFiles(files) {
    // An ONNX file's second half is left for the server to explain.
    const rest = files.filter(({ name }) => !name.endsWith(".data") || files.length === 1);
    const [model, ...others] = rest.filter(({ name }) => !VOCABULARY_FILE.test(name));
    const [text, ...more] = rest.filter(({ name }) => VOCABULARY_FILE.test(name));
    if (others.length || more.length)
      throw new Refusal("Open one model at a time, with one .json or .txt file of its words.");
    const words = text ? await read(text) : null;
    const [early, options] = [waiting, {}];
    waiting = null;
    if (model)
      return open({ file: await read(model), own: false, vocabulary: words ?? early, options });
    if (!words) return;
    const isModel = OWN_MODEL.test(await text.text());
    if (last && !isModel) return open({ ...last, vocabulary: words, options });
    return open({ file: words, own: true, vocabulary: null, options }).catch((error) => {
      if (isModel || !(error instanceof Refusal)) throw error;
      waiting = words;
      throw new Refusal(
        `“${isolated(text.name)}” is not a model file: it has no list of layers. If it is a word index, drop its model now.`,
      );
    });
  }

  /** @param {Opening} opening */
  async function open(opening) {
    const isAgain = opening.file === last?.file;
    /** @type {Opened} */
    const { model, notes, options, sentence } = await post("customise/open", {
      ...opening,
      sentence: session.state.sentence ?? "",
    });
    // Read in another way, a file takes the place of what it was, unless that has been edited.
    const replaces =
      isAgain &&
      session.state.model === lastRef &&
      !drafts().some(({ network }) => network.model === lastRef);
    if (replaces) await forget(lastRef).catch(() => {});
    const { ref, problem } = await keep(model, { listed: true });
    [last, lastRef] = [opening.own ? null : opening, ref];
    const input = { ...(model.vocabulary && { numbers: null }), ...(sentence && { sentence }) };
    if (replaces) {
      await session.history.alter({ ...FRESH_START, model: ref, ...input }, { play: false });
      // The network that Undo would bring back is no longer stored.
      session.history.restart();
    } else await session.history.switchTo(ref, input, { play: false });
    showNotes(opening, notes, !opening.own && !opening.vocabulary && Boolean(options?.split));
    showOptions(options);
    if (problem) throw new Refusal(problem);
  }

  /** @param {() => Promise<void>} work */
  function inTurn(work) {
    if (!form.checkVisibility()) showPanel("customise-file");
    queue = queue.then(async () => {
      form.ariaBusy = "true";
      await reporting(form, work).finally(() => (form.ariaBusy = null));
    });
  }

  for (const button of document.querySelectorAll("[data-chooses-file]"))
    button.addEventListener("click", () => chooser.click());
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = "";
    inTurn(() => openFiles(files));
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    inTurn(async () => (last ? open({ ...last, options: readOptions() }) : undefined));
  };
  bindDropping((files) => inTurn(() => openFiles(files)));
}

/**
 * @param {Opening} opening
 * @param {string[]} notes
 * @param {boolean} lacksWords
 */
function showNotes({ file, vocabulary }, notes, lacksWords) {
  const words = vocabulary ? `, with the words of “${isolated(vocabulary.name)}”` : "";
  const heading = element("p", {}, `“${isolated(file.name)}” is open${words}. `);
  if (lacksWords) heading.append(element("b", {}, "To type words, drop its word index too."));
  const list = element("ul", {}, ...notes.map((note) => element("li", {}, note)));
  byId("open-notes").replaceChildren(heading, ...(notes.length ? [list] : []));
}

/** @param {(files: File[]) => void} take */
function bindDropping(take) {
  const hint = byId("drop-hint");
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragenter", (event) => hasFiles(event) && (hint.hidden = false));
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  // The hint covers the page, so leaving it is leaving the window.
  hint.ondragleave = () => (hint.hidden = true);
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    hint.hidden = true;
    take([...(event.dataTransfer?.files ?? [])]);
  });
}
