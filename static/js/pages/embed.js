/** The stage alone, for an iframe. It waits for the reader to press a button. */

import { byId } from "../lib/dom.js";
import { readLink } from "../lib/link.js";
import { Session } from "../network/session.js";
import { FIELDS } from "../network/state.js";

const session = new Session();

/** @param {string} fragment */
function followLink(fragment) {
  const { state, problem } = readLink(FIELDS, fragment);
  session.follow(
    { ...state, present: false, beat: state.beat ?? 0 },
    { play: false, message: problem },
  );
}

session.listen(
  () =>
    (byId("view").textContent = session.shown.view === "folded" ? "Show unrolled" : "Show folded"),
);
const speed = byId("speed", HTMLSelectElement);
session.listen(() => (speed.value = session.shown.speed));
speed.onchange = () => session.change({ speed: speed.value });
byId("view").onclick = () =>
  session.change({ view: session.state.view === "folded" ? "unrolled" : "folded" });
addEventListener("hashchange", (event) => followLink(new URL(event.newURL).hash));
followLink(location.hash);
