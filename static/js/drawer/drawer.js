/**
 * The drawer beside the stage. A button with `data-opens` shows one of its pages.
 * An open `<details data-panel>` is filled by the server, and follows every change.
 */

import { persist, post } from "../lib/api.js";
import { drawCharts, fill } from "../lib/charts.js";
import { byId, say, within } from "../lib/dom.js";
import { standIn } from "../lib/menus.js";

/** @param {import("../network/session.js").Session} session */
export function bindDrawer(session) {
  const drawer = byId("drawer");
  /** @type {HTMLElement | null} */
  let opener = null;
  /** @type {WeakMap<Element, string>} what each panel was last asked to show */
  const showing = new WeakMap();

  /** @param {HTMLElement | null} button */
  function open(button) {
    const page = button?.dataset.opens;
    drawer.hidden = !page;
    for (const other of document.querySelectorAll("[data-opens]")) {
      other.ariaExpanded = String(/** @type {HTMLElement} */ (other).dataset.opens === page);
    }
    for (const section of drawer.querySelectorAll("section")) {
      if (section.parentElement === drawer) section.hidden = section.id !== page;
    }
    (page ? drawer : opener)?.focus();
    // On a narrow screen the drawer covers the lower part, and the stage moves up to stay in sight.
    if (page) byId("stage").scrollIntoView();
    opener = button && standIn(button);
    if (page) byId(page).dispatchEvent(new Event("opened"));
    reopen();
  }

  /** On a narrow screen it lies over the arithmetic, where a picked number is explained. */
  function coversPlayer() {
    return drawer.getBoundingClientRect().left < byId("player").getBoundingClientRect().right;
  }

  /** The theme may have changed while a panel's charts were out of sight. */
  function reopen() {
    drawCharts(drawer);
    refresh();
  }

  function refresh() {
    const { shown } = session;
    const key = JSON.stringify({ ...shown, select: null, pinned: null, arithmetic: null });
    for (const panel of drawer.querySelectorAll("details[data-panel]")) {
      if (!(panel instanceof HTMLDetailsElement) || !panel.open || !panel.offsetParent) continue;
      if (showing.get(panel) === key || !session.player.storyboard) continue;
      showing.set(panel, key);
      const ask = async () => post(`panel/${panel.dataset.panel}`, await session.recipe());
      persist(ask, () => showing.get(panel) === key, say).then(
        (reply) =>
          reply && fill(/** @type {HTMLElement} */ (panel.querySelector(".body")), reply.html),
        (error) => say(error.message),
      );
    }
  }

  addEventListener("click", (event) => {
    const button = within(event, "[data-opens]");
    const panel = button?.dataset.section;
    if (panel) byId(panel, HTMLDetailsElement).open = true;
    if (button) open(button.ariaExpanded === "true" && !panel ? null : button);
    if (within(event, "#close-drawer")) open(null);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !drawer.hidden) open(null);
  });
  addEventListener("pick", () => {
    if (!drawer.hidden && coversPlayer()) open(null);
  });
  drawer.addEventListener("toggle", reopen, { capture: true });
  // Presenting and full screen give the charts other room.
  new ResizeObserver(() => drawCharts(drawer)).observe(drawer);
  // The stage comes first; panels follow once it is on screen.
  session.listen(() => {
    if (!drawer.hidden) requestAnimationFrame(() => setTimeout(refresh));
  });
}
