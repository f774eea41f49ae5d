/** Sentences that are one click away: the examples, and the user's own with its spelling mended. */

import { byId, flattened, within } from "../lib/dom.js";
import { isOwn } from "../models/library.js";
import { focusStage } from "../player/keys.js";
import { FRESH_START, isChanged } from "./state.js";

const MOST_SPELLINGS_NAMED = 3;

/**
 * The examples that are for a model, and not for those that judge a review.
 * @param {string} model
 * @returns {HTMLElement[]}
 */
function examplesFor(model) {
  return allExamples().filter(({ dataset }) => dataset.example?.split(" ").includes(model));
}

function allExamples() {
  return [...byId("examples").querySelectorAll("button")];
}

/**
 * What to run first on a model that has examples of its own.
 * @param {string} model
 */
export function ownExample(model) {
  return examplesFor(model)[0]?.dataset.sentence ?? null;
}

/**
 * The sentence to go to another model with: the user's own, or else an example that suits it.
 * @param {string} sentence
 * @param {string} from
 * @param {string} to
 */
export function sentenceFor(sentence, from, to) {
  const usual = byId("sentence", HTMLInputElement).defaultValue;
  const among = (/** @type {HTMLElement[]} */ examples) =>
    examples.some(({ dataset }) => dataset.sentence === sentence);
  if (among(examplesFor(to))) return sentence;
  if (!sentence || among(examplesFor(from))) return ownExample(to) ?? usual;
  return sentence === usual || among(allExamples()) ? (ownExample(to) ?? sentence) : sentence;
}

/** @param {import("./session.js").Session} session */
export function bindSuggestions(session) {
  const box = byId("sentence", HTMLInputElement);
  const correct = byId("correct");

  /** @param {HTMLElement} example */
  function runExample(example) {
    box.value = example.dataset.sentence ?? "";
    const { model, numbers } = session.state;
    const patch = { ...FRESH_START, sentence: box.value, numbers: null };
    // A network that the user has built, changed or shown from Python, or that the example is
    // for, stays; any other gives way to the best fit.
    const own = isOwn(model) || model.startsWith("held:");
    const stays = model === "auto" || own || isChanged(session.state) || example.dataset.example;
    if (numbers === null && stays) session.change(patch, session.autoplay());
    else session.history.switchTo("auto", patch, session.autoplay());
  }

  addEventListener("click", (event) => {
    const example = within(event, "[data-example]");
    if (example) runExample(example);
    if (within(event, "#examples :is(a, button)")) focusStage();
  });
  correct.onclick = () => {
    const sentence = session.player.storyboard?.outline.corrected ?? "";
    box.value = flattened(sentence);
    session.change({ ...FRESH_START, sentence }, session.autoplay());
    focusStage();
  };
  session.listen(() => {
    const own = examplesFor(session.shown.model);
    for (const example of allExamples())
      example.hidden = own.length ? !own.includes(example) : Boolean(example.dataset.example);

    const { corrected = "", spellings = [] } = session.player.storyboard?.outline ?? {};
    const words = spellings.slice(0, MOST_SPELLINGS_NAMED).map(([, known]) => `“${known}”`);
    const more = spellings.length - words.length;
    if (more) words.push(`${more} more`);
    correct.hidden = !corrected;
    correct.textContent = `Did you mean ${new Intl.ListFormat("en-GB").format(words)}?`;
  });
}
