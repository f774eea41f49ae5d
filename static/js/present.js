/** Presenter mode: the stage and a large caption on the whole screen. */

import { byId } from "./dom.js";

/** @param {import("./session.js").Session} session */
export function bindPresenting(session) {
  const leave = () => {
    if (session.state.present) session.change({ present: false });
    if (document.fullscreenElement) document.exitFullscreen();
  };
  byId("present").onclick = () => {
    session.player.pause();
    session.change({ present: true });
    // Where full screen is not allowed, the layout still fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    byId("stage").focus();
  };
  byId("leave").onclick = leave;
  addEventListener("keydown", (event) => event.key === "Escape" && leave());
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
}
