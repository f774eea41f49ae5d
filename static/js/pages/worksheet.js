/** The worksheet's Print button, and on the static site its sheets. */

import { Refusal, isStaticSite, post } from "../lib/api.js";
import { byId } from "../lib/dom.js";

byId("print").addEventListener("click", () => print());

// A server has filled the page for its query. A file host has only the usual one.
if (isStaticSite() && location.search) {
  const asked = Object.fromEntries(new URLSearchParams(location.search));
  const sheets = /** @type {HTMLElement} */ (document.querySelector("main"));
  sheets.replaceChildren();
  for (const box of document.querySelectorAll("input")) box.value = asked[box.name] ?? box.value;
  try {
    sheets.innerHTML = await post("practice/worksheet", asked);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    Object.assign(byId("advice"), { role: "alert", textContent: error.message });
  }
}
