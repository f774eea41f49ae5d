/** A guided lesson beside the stage. Each step is prose, and a link that the page follows. */

import { showPanel } from "../drawer/show-panel.js";
import { persist, post } from "../lib/api.js";
import { byId, element, say, within } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { lessonQuery, rememberPlace, takePlace } from "./menu.js";

/** @import { Lesson } from "../server.js" */

/** @param {string} page */
const pathOf = (page) => (page === "recurrent" ? "./" : `./${page}`);

/**
 * @param {import("../network/session.js").Session} session
 * @param {(fragment: string) => Promise<void>} followLink
 */
export function bindLesson(session, followLink) {
  const card = byId("lesson");
  const previous = byId("lesson-previous", HTMLButtonElement);
  const onward = byId("lesson-continue", HTMLButtonElement);
  /** @type {Lesson | null} */
  let lesson = null;
  let name = "";
  let index = 0;
  let query = location.search;

  /**
   * @param {string} wanted
   * @param {number} step counted from 0
   * @param {{resume?: boolean, push?: boolean}} [options]
   * resume: the address already holds the stage's state
   */
  async function open(wanted, step, options) {
    name = wanted;
    try {
      /** @type {Lesson | null} */
      const loaded = await persist(
        () => post("lesson", { name }),
        () => name === wanted,
        say,
      );
      if (!loaded) return;
      lesson = loaded;
    } catch (error) {
      lesson = null;
      describe("Lesson", "This lesson cannot be opened", "");
      byId("lesson-text").textContent = /** @type {Error} */ (error).message;
      return;
    }
    await go(clamp(step, 0, lesson.steps.length - 1), options);
  }

  /**
   * @param {string} place
   * @param {string} title
   * @param {string} answer HTML
   */
  function describe(place, title, answer) {
    card.hidden = false;
    byId("lesson-place").textContent = place;
    byId("lesson-title").textContent = title;
    byId("lesson-answer").innerHTML = answer;
    Object.assign(byId("lesson-reveal"), { hidden: !answer, open: false });
    byId("lesson-body").scrollTop = 0;
    byId("lesson-steps").replaceChildren(...(lesson?.steps ?? []).map(listed));
    onward.disabled = !lesson;
    previous.disabled = !lesson || !index;
  }

  /**
   * @param {number} to
   * @param {{resume?: boolean, push?: boolean}} [options]
   */
  async function go(to, { resume, push } = {}) {
    if (!lesson) return;
    index = to;
    const step = lesson.steps[index];
    const address = `${pathOf(step.page)}${lessonQuery(name, index + 1)}${step.fragment}`;
    if (step.page !== document.body.dataset.page) {
      if (session.player.storyboard) location.assign(address);
      else location.replace(address);
      return;
    }
    describe(`${lesson.title} · ${index + 1} of ${lesson.steps.length}`, step.title, step.answer);
    byId("lesson-text").innerHTML = step.html;
    if (index < lesson.steps.length - 1) onward.textContent = "Continue";
    else onward.textContent = lesson.following ? "Start the following lesson" : "Finish";
    const focused = document.activeElement;
    showPanel(step.panel);
    if (!resume) {
      // The browser's own Back button then returns to a network that was changed during a step.
      if (push || session.shown.edits.length) history.pushState(null, "", address);
      else history.replaceState(null, "", address);
      query = location.search;
    }
    const pressed = [previous, onward].find((button) => button === focused && !button.disabled);
    (pressed ?? card).focus({ preventScroll: true });
    if (!resume) await followLink(step.fragment);
    session.playerView.reveal();
  }

  /**
   * @param {Lesson["steps"][number]} step
   * @param {number} k
   */
  function listed({ title }, k) {
    const jump = element("button", { className: "link", onclick: () => go(k) }, title);
    return element("li", { ariaCurrent: k === index ? "step" : null }, jump);
  }

  function leave() {
    const place = takePlace() ?? {
      page: document.body.dataset.page ?? "",
      fragment: session.fragment(),
    };
    const address = `${pathOf(place.page)}${place.fragment}`;
    if (place.page !== document.body.dataset.page) return location.assign(address);
    lesson = null;
    name = "";
    query = "";
    card.hidden = true;
    showPanel(null);
    history.pushState(null, "", address);
    byId("open-lessons").focus();
    return followLink(place.fragment);
  }

  previous.onclick = () => go(index - 1);
  onward.onclick = () => {
    if (lesson && index < lesson.steps.length - 1) go(index + 1);
    else if (lesson?.following) open(lesson.following, 0);
    else leave();
  };
  byId("lesson-leave").onclick = leave;
  byId("lesson-reveal").ontoggle = () => byId("lesson-answer").scrollIntoView({ block: "nearest" });
  byId("lesson-list").onclick = (event) => {
    const chosen = within(event, "[data-lesson]")?.dataset.lesson;
    if (!chosen || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    rememberPlace(session.fragment());
    byId("lesson-menu").hidePopover();
    open(chosen, 0, { push: true });
  };
  addEventListener("popstate", () => {
    if (location.search !== query) location.reload();
  });
  new ResizeObserver(() =>
    document.body.style.setProperty("--lesson", `${card.offsetHeight}px`),
  ).observe(card);

  const given = new URLSearchParams(query);
  const linked = given.get("lesson");
  if (!linked) return;
  card.hidden = false;
  open(linked, (Number.parseInt(given.get("step") ?? "") || 1) - 1, {
    resume: location.hash.length > 1,
  });
}
