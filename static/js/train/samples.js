/** What a writer wrote as it learned: a row for each moment, and a column for each set of lots. */

import { byId, element } from "../lib/dom.js";
import { fragmentOf, text } from "../lib/link.js";

/** @import { Marked, Run } from "./run.js" */

// An empty sentence must be in the link, or the page would begin with its own.
/** @type {import("../lib/link.js").Fields<{model: string, sentence: string | null}>} */
const WRITER_LINK = { model: text("auto"), sentence: text(null) };
const list = byId("samples");
let shown = "";

/**
 * The Recurrent page with a writer that has been given this beginning.
 * @param {string} model
 * @param {string} sentence
 */
export function writerLink(model, sentence) {
  return `./${fragmentOf(WRITER_LINK, { model, sentence })}`;
}

/** @param {Run | null} run */
export function showSamples(run) {
  const moments = run?.samples ?? [];
  const ref = run?.ref ?? "";
  // Rows that are made anew would lose the keyboard's place, and any text that is selected.
  const wanted = JSON.stringify([moments, ref]);
  if (wanted === shown) return;
  shown = wanted;
  list.classList.toggle("short", (moments[0]?.lines.length ?? 0) > 2);
  list.replaceChildren(
    ...moments.map((moment) => rowOf(moment, moment === moments.at(-1) ? ref : "")),
  );
  list.scrollTop = list.scrollHeight;
}

/**
 * @param {Marked} moment
 * @param {string} ref the model that wrote it, if that is kept
 */
function rowOf({ step, lines }, ref) {
  const cells = lines.map(({ text, ended, copied }) => {
    const line = element("bdi", {}, ended ? text : `${text}…`);
    const cell = ref
      ? element("a", { href: writerLink(ref, text) }, line)
      : element("span", {}, line);
    cell.title = text;
    if (!text.trim()) line.replaceChildren(element("i", {}, "(nothing)"));
    if (copied) {
      const title = "The same as a line that it trained on";
      cell.append(element("small", { className: "badge", title }, "copy"));
    }
    return cell;
  });
  const when = step ? `Step ${step.toLocaleString("en")}` : "At first";
  return element("li", {}, element("b", {}, when), element("div", {}, ...cells));
}
