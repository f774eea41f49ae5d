/** The buttons of the drawer's panels: making edits, and taking the code home. */

import { byId, within } from "../lib/dom.js";
import { download } from "../lib/download.js";

/** @param {import("../network/session.js").Session} session */
export function bindPanels(session) {
  const library = byId("library", HTMLSelectElement);
  const programs = /** @type {HTMLElement} */ (byId("code").querySelector(".body"));
  const report = (text = "") => (byId("code-status").textContent = text);
  const program = () => programs.querySelector(`[data-library="${library.value}"]`)?.textContent;

  byId("collapse").onclick = (event) => {
    const edits = within(event, "[data-edits]")?.dataset.edits;
    if (edits) session.history.edit(...edits.split(" "));
  };
  library.onchange = () => {
    programs.dataset.library = library.value;
    report();
  };
  byId("copy-code").onclick = async () => {
    const text = program();
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
      report(`Copied the ${library.value} program.`);
    } catch {
      report("The browser does not let this page copy. Download the code instead.");
    }
  };
  byId("download-code").onclick = () => {
    const text = program();
    if (text)
      download(
        `unrolled_${library.value.toLowerCase()}.py`,
        new Blob([text], { type: "text/x-python" }),
      );
  };
  new MutationObserver(() => report()).observe(programs, { childList: true });
}
