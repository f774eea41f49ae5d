/** A network page in a notebook's cell: one model, and no links to anywhere else. */

import { bindDrawer } from "../drawer/drawer.js";
import { byId, flattened, prefersStillness, within } from "../lib/dom.js";
import { readLink } from "../lib/link.js";
import { bindAsking } from "../network/asking.js";
import { bindBackward } from "../network/backward.js";
import { bindEditor } from "../network/editor.js";
import { InputBox } from "../network/input-box.js";
import { nameModel } from "../network/model-name.js";
import { bindPicking } from "../network/picking.js";
import { Session } from "../network/session.js";
import { FIELDS } from "../network/state.js";
import { bindSuggestions } from "../network/suggestions.js";
import { bindViewing } from "../network/viewing.js";
import { bindWriting } from "../network/writing.js";
import { bindArithmetic } from "../player/arithmetic.js";
import { behaveAsOutput, connect, tell } from "./host.js";

const start = await connect();
const plotly = new Blob([start.plotly], { type: "text/javascript" });
byId("plotly", HTMLScriptElement).src = URL.createObjectURL(plotly);
behaveAsOutput();

const session = new Session();
const input = new InputBox(session);

function describe() {
  const outline = session.player.storyboard?.outline;
  if (outline) nameModel(outline);
}

/** “Run All” makes many pages at once, and each should play when its reader gets to it. */
function playOnceSeen() {
  const untouched = session.shown;
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.intersectionRatio >= 0.5)) return;
      observer.disconnect();
      const { player, state } = session;
      const same = state.sentence === untouched.sentence && !state.select;
      if (same && !player.beat && !player.playing) player.toggle();
    },
    { threshold: 0.5 },
  );
  observer.observe(byId("stage"));
}

bindAsking(session, input);
for (const bind of [
  bindSuggestions,
  bindViewing,
  bindArithmetic,
  bindPicking,
  bindEditor,
  bindBackward,
  bindWriting,
  bindDrawer,
])
  bind(session);
byId("collapse").onclick = (event) => {
  const edits = within(event, "[data-edits]")?.dataset.edits;
  if (edits) session.history.edit(...edits.split(" "));
};
session.listen(describe);
session.playerView.onBeat(() => tell("drawn", { fragment: session.fragment() }));

const { state } = readLink(FIELDS, start.fragment);
input.element.value = flattened(state.sentence ?? "");
const beat = state.beat ?? (prefersStillness() ? start.verdict : 0);
await session.follow({ ...state, beat }, { play: false });
if (state.beat === null && !prefersStillness()) playOnceSeen();
