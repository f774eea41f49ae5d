/** Lists that drop from a button: each is a popover with the class `menu`. */

import { within } from "./dom.js";

const GAP = 6;

/** @param {Element} menu */
function buttonOf(menu) {
  return /** @type {HTMLElement} */ (document.querySelector(`[popovertarget="${menu.id}"]`));
}

/**
 * What stands for a control while its menu is closed: the menu's button, or else itself.
 * @param {HTMLElement} control
 */
export function standIn(control) {
  const menu = control.closest(".menu");
  return menu ? buttonOf(menu) : control;
}

/**
 * Under its button, with their right edges in line.
 * @param {HTMLElement} menu
 */
function place(menu) {
  const { bottom, right } = buttonOf(menu).getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  menu.style.setProperty("--top", `${scrollY + bottom + GAP}px`);
  menu.style.setProperty("--room", `${innerHeight - bottom - 2 * GAP}px`);
  menu.style.setProperty("--right", `${clientWidth - right}px`);
}

export function bindMenus() {
  for (const menu of document.querySelectorAll(".menu")) {
    if (!(menu instanceof HTMLElement)) continue;
    menu.addEventListener("beforetoggle", () => place(menu));
    menu.addEventListener("click", (event) => {
      if (within(event, "a, button, option")) menu.togglePopover(false);
    });
  }
}
