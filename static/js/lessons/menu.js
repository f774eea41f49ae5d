/** The header's list of lessons, its dot on a first visit, and the way back from one. */

import { persist, post } from "../lib/api.js";
import { byId, element } from "../lib/dom.js";
import { recall, remember } from "../lib/preferences.js";
import { linkedPlace, queryOf } from "./address.js";

const RETURN = "unrolled-return:";
const menu = byId("lesson-menu");

/**
 * Note what is on screen before a lesson.
 * The window's name lasts across reloads and pages, even without storage.
 * @param {string} fragment
 */
export function rememberPlace(fragment) {
  if (!linkedPlace()) window.name = `${RETURN}${document.body.dataset.page}${fragment}`;
}

/** The page and fragment from before the lesson, if any. */
export function takePlace() {
  const match = window.name.match(`^${RETURN}(?<page>[a-z]+)(?<fragment>#.*)?$`);
  const { page, fragment = "" } = match?.groups ?? {};
  window.name = "";
  return page ? { page, fragment } : null;
}

/** @param {import("../server.js").LessonEntry} entry */
function item({ name, title, summary, steps }) {
  const link = element(
    "a",
    { href: `./${queryOf({ name, index: 0 })}`, onclick: () => rememberPlace(location.hash) },
    title,
  );
  link.dataset.lesson = name;
  if (!steps) return element("li", {}, link, element("p", { className: "mistake" }, summary));
  return element(
    "li",
    {},
    link,
    element("small", {}, ` ${steps} step${steps > 1 ? "s" : ""}`),
    element("p", {}, summary),
  );
}

menu.addEventListener("toggle", async () => {
  if (!menu.matches(":popover-open")) return;
  document.documentElement.classList.remove("offering");
  remember("lessons-offered", "1");
  const list = byId("lesson-list");
  /** @param {string} [problem] */
  const report = (problem) => {
    if (problem) list.replaceChildren(element("li", { className: "mistake" }, problem));
  };
  try {
    const entries = await persist(
      () => post("lessons", {}),
      () => menu.matches(":popover-open"),
      report,
    );
    if (entries) list.replaceChildren(...entries.map(item));
  } catch (error) {
    report(/** @type {Error} */ (error).message);
  }
});
const directed =
  document.documentElement.classList.contains("linked") || location.search || window.top !== window;
document.documentElement.classList.toggle("offering", !directed && !recall("lessons-offered"));
