/** Presenter mode, and the keys that a clicker sends besides next and back. */

import { byId, within } from "../lib/dom.js";

/** @param {import("../network/session.js").Session} session */
export function bindPresenting(session) {
  const blank = byId("blank");
  const help = byId("keys", HTMLDialogElement);

  function fillScreen() {
    // Where full screen is not allowed, the layout still fills the window.
    if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
  }

  function present() {
    session.player.pause();
    if (!session.state.present) session.change({ present: true });
    fillScreen();
    byId("stage").focus();
  }

  function leave() {
    blank.hidden = true;
    if (session.state.present) session.change({ present: false });
    if (document.fullscreenElement) document.exitFullscreen();
  }

  function darken() {
    session.player.pause();
    blank.hidden = false;
  }

  function predict() {
    // The player is told at once, or a quick press would give the next answer away.
    session.player.predicting = !session.state.predict;
    // A number cannot be predicted without those that go into it.
    const arithmetic = session.state.arithmetic || session.player.predicting;
    session.change({ predict: session.player.predicting, arithmetic });
  }

  /** @type {Record<string, () => unknown>} */
  const letters = { ".": darken, b: darken, p: predict, "?": () => help.showModal() };

  addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift" || help.open)
        return;
      // A page may fill the screen only in answer to a key, so after a reload it waits for one.
      if (session.state.present && event.key !== "Escape") fillScreen();
      const typing = within(event, "input:not([type=range]), textarea, select");
      let action;
      if (!blank.hidden) action = () => (blank.hidden = true);
      else if (event.key === "F5") action = present;
      else if (!typing) action = letters[event.key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      action();
    },
    { capture: true },
  );
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !help.open) leave();
  });
  addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) leave();
  });
  byId("present").onclick = present;
  byId("leave").onclick = leave;
  addEventListener("click", (event) => {
    if (within(event, "[data-predict]")) predict();
    if (within(event, "[data-keys]")) help.showModal();
  });
  blank.onclick = () => (blank.hidden = true);
  session.listen(() => {
    for (const button of document.querySelectorAll("[data-predict]"))
      button.ariaPressed = String(session.shown.predict);
  });
}
