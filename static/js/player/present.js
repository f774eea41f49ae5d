/** Presenter mode, and the keys that a clicker sends besides next and back. */

import { byId, within } from "../lib/dom.js";

/**
 * @typedef {object} Presenter What presenting needs of a page.
 * @property {(present: boolean) => void} present lays it out, at once, and writes that in its link
 * @property {() => void} [pause]
 * @property {() => void} [play] for Space, on a page without a player
 * @property {Record<string, () => void>} [letters] its own keys
 */

const TEXT_BOXES = "input:not([type=range], [type=checkbox]), textarea";

export function isPresenting() {
  return document.documentElement.classList.contains("presenting");
}

function fillScreen() {
  // Where full screen is not allowed, the layout still fills the window.
  if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
}

/** @param {Presenter} page */
export function bindPresenting(page) {
  const blank = byId("blank");
  const help = byId("keys", HTMLDialogElement);
  let unloading = false;

  /** @param {boolean} present */
  function turn(present) {
    if (present === isPresenting()) return;
    page.present(present);
    dispatchEvent(new Event("presenting"));
  }

  function start() {
    page.pause?.();
    for (const menu of document.querySelectorAll(":popover-open"))
      /** @type {HTMLElement} */ (menu).hidePopover();
    turn(true);
    fillScreen();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  function leave() {
    blank.hidden = true;
    turn(false);
    if (document.fullscreenElement) document.exitFullscreen();
  }

  function darken() {
    page.pause?.();
    blank.hidden = false;
  }

  /** @type {Record<string, () => unknown>} */
  const letters = { ".": darken, b: darken, "?": () => help.showModal(), ...page.letters };

  /** @param {KeyboardEvent} event */
  function actionOf(event) {
    if (!blank.hidden) return () => (blank.hidden = true);
    if (event.key === "F5") return start;
    // A step's picked number and its panel stay, where Esc would otherwise close them first.
    if (event.key === "Escape" && document.querySelector(".presenting #lesson:not([hidden])"))
      return leave;
    if (within(event, isPresenting() ? TEXT_BOXES : `${TEXT_BOXES}, select`)) return null;
    if (event.key === " " && isPresenting() && !within(event, "button, select, input"))
      return page.play;
    return letters[event.key.toLowerCase()];
  }

  addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift" || help.open)
        return;
      // A page may fill the screen only in answer to a key, so after a reload it waits for one.
      if (isPresenting() && event.key !== "Escape") fillScreen();
      const action = actionOf(event);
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
  // Going to another page ends full screen too, but not the presenting.
  addEventListener("beforeunload", () => (unloading = true));
  addEventListener("pageshow", () => (unloading = false));
  addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && !unloading) leave();
  });
  byId("present").onclick = start;
  byId("leave").onclick = leave;
  addEventListener("click", (event) => {
    if (within(event, "[data-keys]")) help.showModal();
    // Once a control has been used, the arrows and Space are the clicker's again.
    const used = event.detail ? within(event, "button, [type=range]") : null;
    if (isPresenting()) used?.blur();
  });
  addEventListener("change", (event) => {
    if (isPresenting()) within(event, "select")?.blur();
  });
  blank.onclick = () => (blank.hidden = true);
}
