/** The recurrent and feedforward pages: their controls, wired to one session. */

import { byId, element, prefersStillness, say, within } from "./dom.js";
import { readLink } from "./link.js";
import { bindPresenting } from "./present.js";
import { Session } from "./session.js";
import { FIELDS, FRESH_START } from "./state.js";

/** @import { State } from "./state.js" */

const MOST_PINNED = 12;
const session = new Session();
const box = byId("sentence", HTMLInputElement);
const picker = byId("model", HTMLSelectElement);
const speed = byId("speed", HTMLSelectElement);

/** Run what is in the box through the model in the picker. */
async function run() {
  const sentence = box.value;
  const play = !session.state.present && !prefersStillness();
  const outcome = await session.change({ ...FRESH_START, sentence, model: picker.value }, { play });
  // From here the keys drive the player, unless typing has already gone on.
  if (outcome === "shown" && document.activeElement === box && box.value === sentence) {
    byId("stage").focus({ preventScroll: true });
  }
}

/**
 * Show what a link names. What is wrong with it is said, and the rest of it kept.
 * @param {string} fragment
 */
async function followLink(fragment) {
  const { state, problem } = readLink(FIELDS, fragment);
  const typedEarly = !session.player.reel && box.value !== box.defaultValue;
  const sentence = state.sentence ?? box.defaultValue;
  // The box would drop a line break, and join the words around it.
  if (!typedEarly) box.value = sentence.replaceAll(/[\r\n]+/g, " ");
  const play = state.beat === null && !state.present && !prefersStillness();
  say(problem);
  const options = { play, keepMessage: Boolean(problem) };
  const outcome = await session.change({ ...state, sentence, beat: state.beat ?? 0 }, options);
  if (outcome !== "refused") return;
  say(`This link cannot be opened as it is. ${byId("message").textContent}`);
  for (const fallback of [sentence, box.defaultValue]) {
    if (session.player.reel) return;
    const message = byId("message").textContent ?? "";
    await session.change({ sentence: fallback, beat: 0 }, { play: false, keepMessage: true });
    say(message);
  }
}

function describe() {
  const { model, view } = session.shown;
  const outline = session.player.reel?.outline;
  if (!outline) return;
  if (![...picker.options].some((option) => option.value === model)) picker.add(new Option(outline.title, model));
  picker.value = model;
  picker.options[0].text = model === "auto" ? `Automatic: ${outline.title}` : "Automatic";
  speed.value = session.shown.speed;
  byId("view").textContent = view === "folded" ? "Show unrolled" : "Show folded";
  byId("about").replaceChildren(
    outline.reason ? `${outline.title}, because ${outline.reason} · ` : "",
    element("b", {}, `${outline.parameters.toLocaleString("en")} parameters`),
  );
}

/** @param {Event} event */
function relabel(event) {
  const control = within(event, event.type === "click" ? "button[data-target]" : "select[data-target]");
  const targets = session.player.reel?.outline.targets;
  if (!control || !targets) return;
  const { value } = /** @type {HTMLButtonElement} */ (control);
  session.change({ target: targets.with(Number(control.dataset.target), Number(value)) });
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  run();
};
picker.onchange = run;
speed.onchange = () => session.change({ speed: speed.value });
byId("view").onclick = () => session.change({ view: session.state.view === "folded" ? "unrolled" : "folded" });
byId("working").onclick = byId("working").onchange = relabel;
byId("stage").onclick = (event) => {
  const address = session.theatre.stage.addressAt(event);
  if (address) session.change({ pinned: [...session.state.pinned, address].slice(-MOST_PINNED) });
};
addEventListener("click", (event) => {
  const example = within(event, "[data-example]");
  if (!example) return;
  box.value = example.textContent ?? "";
  picker.value = "auto";
  run();
});
// The player may already have written its own beat over the address bar.
addEventListener("hashchange", (event) => followLink(new URL(event.newURL).hash));
bindPresenting(session);
session.listen(describe);
await followLink(location.hash);
if (document.documentElement.classList.contains("entered-early")) run();
