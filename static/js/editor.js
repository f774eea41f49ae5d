/** The box and slider that change a picked weight, and the undo and reset beside the sentence. */

import { byId, say, within } from "./dom.js";

/** @param {import("./session.js").Session} session */
export function bindEditor(session) {
  const { history } = session;
  const box = byId("weight", HTMLInputElement);
  const slider = byId("weight-slider", HTMLInputElement);
  /** @type {[string, string] | null} the newest setting, while an older one is on its way */
  let waiting = null;
  let busy = false;
  let adjusting = "";

  /**
   * One drag, or one number typed digit by digit, is one edit.
   * @param {string} amount
   */
  async function set(amount) {
    waiting = session.shown.select ? [session.shown.select, amount] : null;
    if (busy) return;
    busy = true;
    while (waiting) {
      const [address, latest] = waiting;
      waiting = null;
      const { edits } = session.state;
      const merge = adjusting === address && Boolean(edits.at(-1)?.startsWith(`${address}:`));
      adjusting = address;
      await history.alter({ edits: [...(merge ? edits.slice(0, -1) : edits), `${address}:${latest}`] }, { merge });
    }
    busy = false;
  }

  const typed = () => box.value.trim().replace(",", ".").replace(/^[−–]/, "-");
  const isNumber = () => /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(typed());
  box.oninput = () => isNumber() && set(typed());
  slider.oninput = () => set(slider.value);
  slider.onpointerdown = box.onfocus = () => (adjusting = "");
  byId("editor").onsubmit = (event) => {
    event.preventDefault();
    adjusting = "";
    if (!isNumber()) say(`“${box.value}” is not a number. Type one such as −0.5.`);
  };
  addEventListener("click", (event) => {
    if (within(event, "[data-undo]")) history.undo();
    if (within(event, "[data-reset]")) history.reset();
  });
  addEventListener("keydown", (event) => {
    const undoing = (event.ctrlKey || event.metaKey) && event.key === "z";
    if (undoing && !within(event, "input:not([type=range]), textarea") && history.canUndo) history.undo();
  });

  session.listen(() => {
    const { edits, cut } = session.shown;
    byId("changes").hidden = !edits.length && !cut;
    byId("change-count").textContent = cut ? "Loop cut" : `${edits.length} edit${edits.length === 1 ? "" : "s"}`;
    for (const button of document.querySelectorAll("button[data-undo]")) button.toggleAttribute("disabled", !history.canUndo);
    const weight = session.player.reel?.peek(session.player.beat)?.weight ?? null;
    if (weight === null) return;
    if (document.activeElement !== box) box.value = String(Number(weight.toPrecision(6)));
    if (document.activeElement === slider && adjusting) return;
    const reach = Math.max(4, Math.ceil(Math.abs(weight)));
    Object.assign(slider, { min: -reach, max: reach, value: weight });
  });
}
