/** The recurrent and feedforward pages: their controls, wired to one session. */

import { bindCustomise } from "../drawer/customise.js";
import { bindDrawer } from "../drawer/drawer.js";
import { bindExport } from "../drawer/export.js";
import { bindPanels } from "../drawer/panels.js";
import { bindShare } from "../drawer/share.js";
import { showPanel } from "../drawer/show-panel.js";
import { openPage } from "../lessons/lesson.js";
import { networkHost } from "../lessons/network-host.js";
import { byId, flattened, prefersStillness } from "../lib/dom.js";
import { readLink } from "../lib/link.js";
import { bindMenus } from "../lib/menus.js";
import { bindAsking } from "../network/asking.js";
import { bindAutosave } from "../network/autosave.js";
import { bindBackward } from "../network/backward.js";
import { bindEditor } from "../network/editor.js";
import { InputBox } from "../network/input-box.js";
import { bindModelPicker } from "../network/model-picker.js";
import { bindPicking } from "../network/picking.js";
import { bindPresenter } from "../network/presenting.js";
import { Session } from "../network/session.js";
import { FIELDS } from "../network/state.js";
import { bindSuggestions, ownExample } from "../network/suggestions.js";
import { bindViewing } from "../network/viewing.js";
import { bindWriting } from "../network/writing.js";
import { bindArithmetic, wantsArithmetic } from "../player/arithmetic.js";

const session = new Session();
const input = new InputBox(session);
const box = input.element;
const run = bindAsking(session, input);

/**
 * Show what a link names. What is wrong with it is said, and the rest of it kept.
 * @param {string} fragment
 */
async function followLink(fragment) {
  const { state, problem } = readLink(FIELDS, fragment);
  state.sentence ??= ownExample(state.model);
  const typedEarly = !session.player.storyboard && box.value !== box.defaultValue;
  if (!typedEarly) box.value = flattened(state.sentence ?? box.defaultValue);
  const play = state.beat === null && !state.present && !state.predict && !prefersStillness();
  const arithmetic = state.arithmetic || state.select !== null || wantsArithmetic();
  const outcome = await session.follow(
    { ...state, arithmetic, beat: state.beat ?? 0 },
    { play, message: problem },
  );
  // The drawer is no part of the state, so this field is read once and never written.
  if (new URLSearchParams(fragment.slice(1)).get("panel") === "ledger") showPanel("ledger");
  return outcome;
}

// The player may already have written its own beat over the address bar.
addEventListener("hashchange", (event) => followLink(new URL(event.newURL).hash));
bindMenus();
bindModelPicker(session, input);
for (const bind of [
  // It has the first say on Esc.
  bindPresenter,
  bindSuggestions,
  bindViewing,
  bindArithmetic,
  bindPicking,
  bindEditor,
  bindBackward,
  bindWriting,
  bindDrawer,
  bindCustomise,
  bindPanels,
  bindExport,
  bindAutosave,
])
  bind(session);
byId("share").addEventListener("opened", () => session.player.pause());
session.playerView.onBeat(bindShare(() => session.player.storyboard && session.fragment()));
await openPage(networkHost(session, followLink));
if (document.documentElement.classList.contains("entered-early")) run();
