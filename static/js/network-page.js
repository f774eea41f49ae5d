/** The recurrent and feedforward pages: their controls, wired to one session. */

import { bindCustomise } from "./customise.js";
import { byId, prefersStillness, say, within } from "./dom.js";
import { bindBackward } from "./backward.js";
import { bindDrawer } from "./drawer.js";
import { bindEditor } from "./editor.js";
import { bindLesson } from "./lesson.js";
import { bindExport } from "./export.js";
import { readLink } from "./link.js";
import { isOwn } from "./models.js";
import { bindPanels } from "./panels.js";
import { Picker } from "./picker.js";
import { bindPicking } from "./picking.js";
import { bindPresenting } from "./present.js";
import { Session } from "./session.js";
import { bindShare } from "./share.js";
import { FIELDS, FRESH_START } from "./state.js";

/** @import { State } from "./state.js" */

const session = new Session();
const box = byId("sentence", HTMLInputElement);
const models = byId("model", HTMLSelectElement);
const picker = new Picker(models);
const speed = byId("speed", HTMLSelectElement);
/** @type {string | null} */
let lastInput = null;

/** What is typed in the box: a sentence, or numbers while the page runs numbers. */
function typed() {
  return session.state.numbers === null ? { sentence: box.value } : { numbers: box.value || " " };
}

/** Run what is in the box. */
async function run() {
  const sentence = box.value;
  const outcome = await session.change({ ...FRESH_START, ...typed() }, session.autoplay());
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
  const play = state.beat === null && !state.present && !state.predict && !prefersStillness();
  say(problem);
  const options = { play, keepMessage: Boolean(problem) };
  // A plain visit plays on from the picture that came with the page.
  const opening = play && fragment.length < 2 && !session.player.reel ? Number(byId("stage").dataset.opening) : 0;
  const outcome = await session.change({ ...state, sentence, beat: state.beat ?? opening }, options);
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
  const { model, view, numbers, sentence } = session.shown;
  const outline = session.player.reel?.outline;
  if (!outline) return;
  picker.show(model, outline.title);
  models.options[0].text = model === "auto" ? `Automatic: ${outline.title}` : "Automatic";
  speed.value = session.shown.speed;
  // What is half typed stays, unless the input was changed from somewhere else.
  const input = (numbers ?? sentence ?? "").replaceAll(/[\r\n]+/g, numbers === null ? " " : "; ");
  if (lastInput !== null && input !== lastInput && document.activeElement !== box) box.value = input;
  if (lastInput === null && numbers !== null) box.value = input;
  lastInput = input;
  box.placeholder = numbers === null ? "Type any sentence" : "Type rows of numbers, such as 0 1; 1 0";
  byId("view").textContent = view === "folded" ? "Show unrolled" : "Show folded";
  for (const example of document.querySelectorAll("[data-example]")) {
    example.toggleAttribute("hidden", example.getAttribute("data-example") !== (model === "topics" ? model : ""));
  }
  byId("untrained").hidden = !outline.untrained;
  byId("reason").textContent = outline.reason ? `${outline.title}, because ${outline.reason}` : "";
  byId("parameters").textContent = `${outline.parameters.toLocaleString("en")} parameters`;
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
models.onchange = async () => {
  const reads = models.selectedOptions[0].matches("[data-reads-words]");
  const patch = reads ? { ...typed(), numbers: null } : typed();
  if ((await session.history.switchTo(models.value, patch, session.autoplay())) === "refused") describe();
};
speed.onchange = () => session.change({ speed: speed.value });
byId("view").onclick = () => session.change({ view: session.state.view === "folded" ? "unrolled" : "folded" });
byId("working").onclick = byId("working").onchange = relabel;
// The box holds one line, so the rows of a pasted matrix are joined the way they can be typed.
box.onpaste = (event) => {
  const pasted = event.clipboardData?.getData("text").trim() ?? "";
  if (session.state.numbers === null || pasted.includes("[") || !pasted.includes("\n")) return;
  event.preventDefault();
  const rows = pasted.split(/[\r\n]+/).map((row) => row.replaceAll(/[\t;]/g, " "));
  box.setRangeText(rows.join("; "), box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
};
addEventListener("click", (event) => {
  const example = within(event, "[data-example]");
  if (!example) return;
  box.value = example.textContent ?? "";
  const { model, edits, cut, numbers } = session.state;
  const patch = { ...FRESH_START, sentence: box.value, numbers: null };
  // A network that the user has built or changed, or that the example is for, stays; any other gives way to the best fit.
  if (numbers === null && (isOwn(model) || edits.length || cut || example.dataset.example)) session.change(patch, session.autoplay());
  else session.history.switchTo("auto", patch, session.autoplay());
});
// The player may already have written its own beat over the address bar.
addEventListener("hashchange", (event) => followLink(new URL(event.newURL).hash));
for (const bind of [bindPicking, bindEditor, bindBackward, bindDrawer, bindCustomise, bindPanels, bindPresenting]) bind(session);
for (const bind of [bindShare, bindExport]) bind(session);
session.listen(describe);
bindLesson(session, followLink);
await followLink(location.hash);
if (document.documentElement.classList.contains("entered-early")) run();
