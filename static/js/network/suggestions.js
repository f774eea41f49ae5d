/** Sentences that are one click away: the examples, and the user's own with its spelling mended. */

import { byId, flattened, within } from "../lib/dom.js";
import { isOwn } from "../models/library.js";
import { focusStage } from "../player/keys.js";
import { FRESH_START, isChanged } from "./state.js";

const MOST_SPELLINGS_NAMED = 3;

/** @param {import("./session.js").Session} session */
export function bindSuggestions(session) {
  const box = byId("sentence", HTMLInputElement);
  const correct = byId("correct");

  /** @param {HTMLElement} example */
  function runExample(example) {
    box.value = example.textContent ?? "";
    const { model, numbers } = session.state;
    const patch = { ...FRESH_START, sentence: box.value, numbers: null };
    // A network that the user has built or changed, or that the example is for, stays;
    // any other gives way to the best fit.
    const stays =
      model === "auto" || isOwn(model) || isChanged(session.state) || example.dataset.example;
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
    const set = session.shown.model === "topics" ? "topics" : "";
    for (const example of document.querySelectorAll("[data-example]"))
      example.toggleAttribute("hidden", example.getAttribute("data-example") !== set);

    const { corrected = "", spellings = [] } = session.player.storyboard?.outline ?? {};
    const words = spellings.slice(0, MOST_SPELLINGS_NAMED).map(([, known]) => `“${known}”`);
    const more = spellings.length - words.length;
    if (more) words.push(`${more} more`);
    correct.hidden = !corrected;
    correct.textContent = `Did you mean ${new Intl.ListFormat("en-GB").format(words)}?`;
  });
}
