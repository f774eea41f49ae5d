/** The stage alone, for an iframe. It waits for the reader to press a button. */

import { readLink } from "../lib/link.js";
import { Session } from "../network/session.js";
import { FIELDS } from "../network/state.js";
import { bindViewing } from "../network/viewing.js";
import { bindPointing } from "../player/pointing.js";
import "../lib/theme.js";

const session = new Session();

/** @param {string} fragment */
function followLink(fragment) {
  const { state, problem } = readLink(FIELDS, fragment);
  session.follow(
    { ...state, present: false, arithmetic: false, beat: state.beat ?? 0 },
    { play: false, message: problem },
  );
}

bindViewing(session);
bindPointing(session.playerView);
addEventListener("hashchange", (event) => followLink(new URL(event.newURL).hash));
followLink(location.hash);
