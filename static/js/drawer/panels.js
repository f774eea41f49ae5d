/** The buttons of the drawer's panels: making edits, and taking the code home. */

import { copy } from "../lib/copy.js";
import { byId, within } from "../lib/dom.js";
import { download, downloadAdvice } from "../lib/download.js";

/** @param {import("../network/session.js").Session} session */
export function bindPanels(session) {
  const library = byId("library", HTMLSelectElement);
  const programs = /** @type {HTMLElement} */ (byId("code").querySelector(".body"));
  const report = (text = "") => (byId("code-status").textContent = text);
  /** @returns {HTMLElement | null} */
  const program = () => programs.querySelector(`[data-library="${library.value}"]`);

  byId("collapse").onclick = (event) => {
    const edits = within(event, "[data-edits]")?.dataset.edits;
    if (edits) session.history.edit(...edits.split(" "));
  };
  library.onchange = () => {
    programs.dataset.library = library.value;
    report();
  };
  byId("copy-code").onclick = () => {
    const listing = program();
    if (listing) report(copy(listing, `Copied the ${library.value} program.`));
  };
  byId("download-code").onclick = () => {
    const text = program()?.textContent;
    if (!text) return;
    const name = `unrolled_${library.value.toLowerCase()}.py`;
    download(name, new Blob([text], { type: "text/x-python" }));
    report(downloadAdvice(name));
  };
  new MutationObserver(() => report()).observe(programs, { childList: true });
}
