/** The switch between the light and dark themes. Pages redraw their figures on `themechange`. */

import { byId } from "./dom.js";

const root = document.documentElement;
const button = byId("theme");

function show() {
  button.ariaPressed = String(root.dataset.theme === "dark");
}

button.onclick = () => {
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  show();
  dispatchEvent(new Event("themechange"));
  try {
    localStorage.setItem("unrolled-theme", root.dataset.theme);
  } catch {
    // Without storage the theme lasts as long as the page.
  }
};
show();
