/** Opening one of the drawer's panels for a lesson or a link. */

import { byId } from "../lib/dom.js";

/** @param {string | null} id the panel to show alone; with none, the drawer closes */
export function showPanel(id) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  if (!byId("drawer").hidden) byId("close-drawer").click();
  const section = id && byId(id).closest("section");
  if (section) {
    for (const panel of section.querySelectorAll("details")) panel.open = panel.id === id;
    /** @type {HTMLElement} */ (document.querySelector(`[data-opens="${section.id}"]`)).click();
    byId(id).scrollIntoView({ block: "start" });
  }
  focused?.focus({ preventScroll: true });
}
