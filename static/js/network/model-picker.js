/** The model's name beside the sentence, and the list that it opens. */

import { byId } from "../lib/dom.js";
import { ModelMenu } from "../models/menu.js";
import { focusStage } from "../player/keys.js";
import { nameModel } from "./model-name.js";
import { networkOf } from "./state.js";
import { sentenceFor } from "./suggestions.js";

/**
 * @param {import("./session.js").Session} session
 * @param {import("./input-box.js").InputBox} input
 */
export function bindModelPicker(session, input) {
  const list = byId("model", HTMLSelectElement);
  const menu = new ModelMenu(list, { offersEdited: true });
  let browsing = false;

  function describe() {
    const { model } = session.shown;
    const outline = session.player.storyboard?.outline;
    if (!outline) return;
    menu.show(model, outline.title, networkOf(session.shown));
    list.options[0].text = model === "auto" ? `Automatic: ${outline.title}` : "Automatic";
    nameModel(outline);
  }

  function close() {
    byId("models").togglePopover(false);
    focusStage();
  }

  // With a row for every entry the list shows in the menu, instead of dropping from it.
  byId("models").addEventListener("beforetoggle", () => {
    list.size = list.querySelectorAll("option, optgroup").length;
  });
  list.onchange = async () => {
    const { draft } = menu;
    const reads = list.selectedOptions[0].matches("[data-reads-words]");
    const patch = reads ? { ...input.typed(), numbers: null } : input.typed();
    const { history } = session;
    if (patch.sentence !== undefined && !draft)
      patch.sentence = sentenceFor(patch.sentence, session.shown.model, list.value);
    // The arrow keys try one model after another, and Enter settles on one.
    if (!browsing) close();
    const switching = draft
      ? history.resume(draft, patch, session.autoplay())
      : history.switchTo(list.value, patch, session.autoplay());
    if ((await switching) === "refused") describe();
  };
  list.onkeydown = (event) => {
    browsing = event.key !== "Enter";
    if (!browsing) close();
  };
  list.onkeyup = list.onblur = () => (browsing = false);
  session.listen(describe);
}
