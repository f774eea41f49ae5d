/** The recurrent and feedforward pages: their controls, wired to one session. */

import { bindCustomise } from "../drawer/customise.js";
import { bindDrawer } from "../drawer/drawer.js";
import { bindExport } from "../drawer/export.js";
import { bindPanels } from "../drawer/panels.js";
import { bindShare } from "../drawer/share.js";
import { bindLesson } from "../lessons/lesson.js";
import { byId, flattened, prefersStillness, within } from "../lib/dom.js";
import { readLink } from "../lib/link.js";
import { isOwn } from "../models/library.js";
import { ModelMenu } from "../models/menu.js";
import { bindAutosave } from "../network/autosave.js";
import { bindBackward } from "../network/backward.js";
import { bindEditor } from "../network/editor.js";
import { InputBox } from "../network/input-box.js";
import { bindPicking } from "../network/picking.js";
import { Session } from "../network/session.js";
import { FIELDS, FRESH_START, isChanged, networkOf } from "../network/state.js";
import { bindPresenting } from "../player/present.js";

const session = new Session();
const input = new InputBox(session);
const box = input.element;
const models = byId("model", HTMLSelectElement);
const menu = new ModelMenu(models, { offersEdited: true });
const speed = byId("speed", HTMLSelectElement);

/** Run what is in the box. */
async function run() {
  const outcome = await session.change({ ...FRESH_START, ...input.typed() }, session.autoplay());
  // From here the keys drive the player, unless typing has already gone on.
  if (outcome === "shown" && document.activeElement === box && input.isShown()) {
    byId("stage").focus({ preventScroll: true });
  }
}

/**
 * Show what a link names. What is wrong with it is said, and the rest of it kept.
 * @param {string} fragment
 */
async function followLink(fragment) {
  const { state, problem } = readLink(FIELDS, fragment);
  const typedEarly = !session.player.storyboard && box.value !== box.defaultValue;
  if (!typedEarly) box.value = flattened(state.sentence ?? box.defaultValue);
  const play = state.beat === null && !state.present && !state.predict && !prefersStillness();
  // A plain visit plays on from the picture that came with the page.
  const opening =
    play && fragment.length <= "#".length && !session.player.storyboard
      ? Number(byId("stage").dataset.opening)
      : 0;
  await session.follow({ ...state, beat: state.beat ?? opening }, { play, message: problem });
}

function describe() {
  const { model, view } = session.shown;
  const outline = session.player.storyboard?.outline;
  if (!outline) return;
  menu.show(model, outline.title, networkOf(session.shown));
  models.options[0].text = model === "auto" ? `Automatic: ${outline.title}` : "Automatic";
  speed.value = session.shown.speed;
  byId("view").textContent = view === "folded" ? "Show unrolled" : "Show folded";
  for (const example of document.querySelectorAll("[data-example]")) {
    example.toggleAttribute(
      "hidden",
      example.getAttribute("data-example") !== (model === "topics" ? model : ""),
    );
  }
  byId("reason").textContent = outline.reason ? `${outline.title}, because ${outline.reason}` : "";
  byId("parameters").textContent = `${outline.parameters.toLocaleString("en")} parameters`;
}

/** @param {Event} event */
function relabel(event) {
  const control = within(
    event,
    event.type === "click" ? "button[data-target]" : "select[data-target]",
  );
  const targets = session.player.storyboard?.outline.targets;
  if (!control || !targets) return;
  const { value } = /** @type {HTMLButtonElement} */ (control);
  session.change({ target: targets.with(Number(control.dataset.target), Number(value)) });
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  run();
};
models.onchange = async () => {
  const { draft } = menu;
  const reads = models.selectedOptions[0].matches("[data-reads-words]");
  const patch = reads ? { ...input.typed(), numbers: null } : input.typed();
  const { history } = session;
  const switching = draft
    ? history.resume(draft, patch, session.autoplay())
    : history.switchTo(models.value, patch, session.autoplay());
  if ((await switching) === "refused") describe();
};
speed.onchange = () => session.change({ speed: speed.value });
byId("view").onclick = () =>
  session.change({ view: session.state.view === "folded" ? "unrolled" : "folded" });
byId("working").onclick = byId("working").onchange = relabel;
addEventListener("click", (event) => {
  const example = within(event, "[data-example]");
  if (!example) return;
  box.value = example.textContent ?? "";
  const { model, numbers } = session.state;
  const patch = { ...FRESH_START, sentence: box.value, numbers: null };
  // A network that the user has built or changed, or that the example is for, stays;
  // any other gives way to the best fit.
  const stays =
    model === "auto" || isOwn(model) || isChanged(session.state) || example.dataset.example;
  if (numbers === null && stays) session.change(patch, session.autoplay());
  else session.history.switchTo("auto", patch, session.autoplay());
});
// The player may already have written its own beat over the address bar.
addEventListener("hashchange", (event) => followLink(new URL(event.newURL).hash));
for (const bind of [
  bindPicking,
  bindEditor,
  bindBackward,
  bindDrawer,
  bindCustomise,
  bindPanels,
  bindPresenting,
])
  bind(session);
for (const bind of [bindShare, bindExport, bindAutosave]) bind(session);
session.listen(describe);
bindLesson(session, followLink);
await followLink(location.hash);
if (document.documentElement.classList.contains("entered-early")) run();
