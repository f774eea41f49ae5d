/**
 * The theme is the device's, until `data-theme` holds the user's choice.
 * Pages redraw their figures on `themechange`.
 */

import { remember } from "./preferences.js";

const root = document.documentElement;
const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");
// An embed has no switch.
const button = document.getElementById("theme");

function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : deviceIsDark.matches;
}

function announce() {
  button?.setAttribute("aria-pressed", String(isDark()));
  dispatchEvent(new Event("themechange"));
}

/** @param {string} theme */
export function chooseTheme(theme) {
  root.dataset.theme = theme;
  remember("theme", theme);
  announce();
}

button?.addEventListener("click", () => chooseTheme(isDark() ? "light" : "dark"));
deviceIsDark.addEventListener("change", announce);
announce();
