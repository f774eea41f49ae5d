/** The button that opens and closes the arithmetic. Only its own presses are remembered. */

import { byId } from "../lib/dom.js";
import { recall, remember } from "../lib/preferences.js";

export function wantsArithmetic() {
  return recall("arithmetic") === "open";
}

/** @param {import("../network/session.js").Session} session */
export function bindArithmetic(session) {
  byId("arithmetic").onclick = () => {
    const arithmetic = !session.state.arithmetic;
    remember("arithmetic", arithmetic ? "open" : "closed");
    // A picked number is explained in the arithmetic, so closing that lets go of it.
    session.change({ arithmetic, select: null }, { keepMessage: true });
  };
}
