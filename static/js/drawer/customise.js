/** The drawer's Customise page: its controls follow the network on screen, and change it. */

import { Refusal, persist, post } from "../lib/api.js";
import { byId, say, within } from "../lib/dom.js";
import { fragmentOf } from "../lib/link.js";
import { reporting } from "../lib/problems.js";
import { sourceTexts } from "../models/drafts.js";
import { keep } from "../models/library.js";
import { cutWarning } from "../network/editor.js";
import { FIELDS, FRESH_START } from "../network/state.js";
import { DesignForm } from "./design-form.js";
import { bindModelFiles } from "./model-files.js";

/**
 * @import { Change, Design, Recipe, Settings } from "../server.js"
 * @import { Session } from "../network/session.js"
 */

/** @param {Session} session */
export function bindCustomise(session) {
  const page = byId("customise");
  const parts = [bindDesign, bindWeights, bindInput].map((bind) => bind(session));
  let described = "";

  async function refresh() {
    const { model, edits, notation, cut, numbers, first } = session.shown;
    const outline = session.player.storyboard?.outline;
    if (!page.offsetParent || !outline) return;
    byId("cut", HTMLInputElement).checked = cut;
    for (const radio of byId("notations").querySelectorAll("input"))
      radio.checked = radio.value === notation;
    const key = JSON.stringify([model, outline.model, edits, notation, numbers, first]);
    if (key === described) return;
    described = key;
    const ask = async () => post("customise/settings", await session.recipe());
    /** @type {Settings | null} */
    const settings = await persist(ask, () => described === key, say);
    if (!settings) return;
    for (const part of page.querySelectorAll("[data-recurrent]"))
      part.toggleAttribute("hidden", !settings.design.cell);
    for (const show of parts) show(settings);
  }

  byId("notations").onchange = (event) => {
    session.change({
      notation: FIELDS.notation.read(/** @type {HTMLInputElement} */ (event.target).value),
    });
  };
  byId("train-it").onclick = async () => {
    try {
      await post("train/suited", await session.recipe());
    } catch (error) {
      // Otherwise the Train page itself waits for the server.
      if (error instanceof Refusal) return say(error.message);
    }
    const { edits, cut } = session.shown;
    const fields = { model: FIELDS.model, edits: FIELDS.edits, cut: FIELDS.cut };
    location.href = `./train${fragmentOf(fields, { model: session.model, edits, cut })}`;
  };
  bindModelFiles(session);
  page.addEventListener("opened", refresh);
  session.listen(refresh);
}

/**
 * Switch to what the server worked out, as one step that can be undone.
 * @param {Session} session
 * @param {Change} change
 * @param {{design?: Design, message?: string}} about
 * the form that asked for it, or what to say of it
 */
async function apply(
  { history, state },
  { model, edits, fresh, sentence, numbers },
  { design, message },
) {
  if (!model)
    return edits.length === state.edits.length ? "shown" : history.alter({ edits }, { message });
  const { ref, problem } = await keep(model, { listed: false });
  // A model holds its words, but not the text that they were typed in.
  const typed = design?.source === "typed" ? design.sentences : "";
  const text = fresh ? typed : sourceTexts.get(state.model);
  if (text) sourceTexts.set(ref, text);
  const seed = design?.seed ?? null;
  const outcome = await (fresh
    ? history.startOn(ref, { sentence, numbers, seed })
    : history.alter({ model: ref, edits }, { message }));
  if (problem) say(problem);
  return outcome;
}

/**
 * @param {Session} session
 * @returns {(settings: Settings) => void}
 */
function bindDesign(session) {
  const network = () =>
    JSON.stringify([
      session.shown.model,
      session.player.storyboard?.outline.model,
      session.shown.edits,
    ]);
  /** @type {Design} */
  let before;
  let showing = "";
  let waiting = 0;

  /** @param {Recipe} recipe */
  async function submit(recipe) {
    const after = fields.read();
    const counts = [
      after.width,
      after.embedding,
      after.outputs,
      after.seed,
      ...after.hidden.map(([units]) => units),
    ];
    if (!counts.every(Number.isSafeInteger))
      throw new Refusal("Units, sizes and the seed are whole numbers.");
    const ask = () => post("customise/design", { recipe, before, after });
    const change = await persist(ask, () => true, say);
    if ((await apply(session, change, { design: after })) === "refused") return;
    before = after;
    showing = network();
  }

  const fields = new DesignForm(() => {
    waiting += 1;
    reporting(fields.form, () => session.history.inTurn(submit).finally(() => (waiting -= 1)));
  });
  return ({ design, variants }) => {
    if (!waiting) fields.prefer(variants);
    if (waiting || showing === network()) return;
    showing = network();
    const { model, seed } = session.shown;
    before = {
      ...design,
      seed: seed ?? design.seed,
      sentences: sourceTexts.get(model) ?? design.sentences,
    };
    reporting(fields.form, async () => fields.write(before));
  };
}

/**
 * @param {Session} session
 * @returns {(settings: Settings) => void}
 */
function bindWeights(session) {
  const form = byId("paste");
  const place = byId("paste-place", HTMLSelectElement);
  const text = byId("paste-text", HTMLTextAreaElement);
  const cut = byId("cut", HTMLInputElement);
  cut.onchange = async () => {
    if ((await session.history.alter({ cut: cut.checked })) === "refused")
      cut.checked = session.shown.cut;
  };
  byId("customise-weights").onclick = (event) => {
    const chosen = within(event, "[data-paste]")?.dataset.paste;
    if (!chosen) return;
    place.value = chosen;
    text.focus();
    text.select();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const pasted = { place: place.value, text: text.value };
    /** @param {Recipe} recipe */
    const replace = async (recipe) => {
      const change = await post("customise/paste", { ...pasted, recipe });
      await apply(session, change, { message: cutWarning(session.shown, pasted.place) });
    };
    reporting(form, () => session.history.inTurn(replace));
  };
  return ({ matrices }) => {
    const chosen = place.value;
    place.replaceChildren(
      ...matrices.map(([address, title]) => new Option(title, address, false, address === chosen)),
    );
  };
}

/**
 * @param {Session} session
 * @returns {(settings: Settings) => void}
 */
function bindInput(session) {
  const kind = byId("input-kind", HTMLSelectElement);
  const rows = byId("rows", HTMLTextAreaElement);
  const first = byId("first", HTMLTextAreaElement);

  /**
   * What is half typed stays, unless the input was changed from somewhere else.
   * @param {HTMLTextAreaElement} box
   * @param {string} text
   */
  function follow(box, text) {
    if (box.dataset.shown !== text) box.value = box.dataset.shown = text;
  }

  kind.onchange = async () => {
    const numbers = kind.value === "words" ? null : "";
    if ((await session.change({ ...FRESH_START, numbers })) === "refused")
      kind.value = numbers === null ? "numbers" : "words";
  };
  byId("input-form").onsubmit = async (event) => {
    event.preventDefault();
    const numbers = kind.value === "words" ? null : rows.value || " ";
    try {
      // A link's numbers are taken as they come. What has just been pasted can be asked about.
      if (numbers?.includes(","))
        await persist(
          () => post("typed/rows", { text: numbers }),
          () => true,
          say,
        );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return say(error.message);
    }
    if (first.value === session.state.first) session.change({ ...FRESH_START, numbers });
    else session.history.setFirstState(first.value, numbers);
  };
  return ({ design, reads_words, width, first_state }) => {
    const { numbers } = session.shown;
    kind.value = numbers === null ? "words" : "numbers";
    kind.options[0].disabled = !reads_words;
    byId("rows-field").hidden = numbers === null;
    byId("rows-help").textContent =
      `One ${design.cell ? "time step" : "example"} in each row, ${width} wide.`;
    first.placeholder = first_state;
    // The server's own line is known to part its rows with semicolons.
    // Anything else stays as it was typed.
    const line = session.player.storyboard?.outline.numbers;
    if (numbers !== null) follow(rows, numbers === line ? line.replaceAll("; ", "\n") : numbers);
    follow(first, session.shown.first);
  };
}
