/** The speed, and the switch between the folded and unrolled views on a narrow stage. */

import { byId } from "../lib/dom.js";

/** @param {import("./session.js").Session} session */
export function bindViewing(session) {
  const speed = byId("speed", HTMLSelectElement);
  speed.onchange = () => session.change({ speed: speed.value });
  byId("view").onclick = () =>
    session.change({ view: session.state.view === "folded" ? "unrolled" : "folded" });
  session.listen(() => {
    speed.value = session.shown.speed;
    byId("view").textContent = session.shown.view === "folded" ? "Show unrolled" : "Show folded";
  });
}
