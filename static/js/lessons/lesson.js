/** A guided lesson. Each step is prose, and a link that one of the pages follows. */

import { persist, post } from "../lib/api.js";
import { byId, say, within } from "../lib/dom.js";
import { currentAddress, writeHistory } from "../lib/history.js";
import { clamp } from "../lib/numbers.js";
import { isPresenting } from "../player/present.js";
import { holdsState, linkedPlace, pathOf, presented, queryOf } from "./address.js";
import { Card } from "./card.js";
import { bindClicker } from "./clicker.js";
import { rememberPlace, takePlace } from "./menu.js";

/**
 * @import { Lesson, LessonStep } from "../server.js"
 * @import { Place } from "./address.js"
 *
 * @typedef {object} Host What a lesson needs of the page that it is on.
 * @property {(fragment: string) => unknown} follow shows a link
 * @property {() => string} fragment the link to what is on screen
 * @property {(fragment: string, answered: boolean) => Promise<void>} followStep
 * shows a step's link, and resolves once presses can be acted on
 * @property {(step: LessonStep) => boolean} [forward] does what is next in a step, if anything is
 * @property {(step: LessonStep) => boolean} [back] undoes that
 * @property {(id: string | null) => void} [showPanel]
 * @property {() => boolean} [isChanged] whether it holds work that the next step would replace
 * @property {boolean} [reloads] whether a lesson can begin and end only with a new page
 *
 * @typedef {object} Arrival
 * @property {boolean} [answered] at the step's end, as when coming back to it
 * @property {boolean} [push] whether the browser's Back button should return to what is shown now
 * @property {string} [fragment] in place of the step's own
 */

// No step has this revision, so a lesson that has been mended opens on its own picture.
const NO_REVISION = "none";

/**
 * Show what the address names, which may be a step of a lesson.
 * @param {Host} host
 */
export async function openPage(host) {
  const here = document.body.dataset.page ?? "";
  const card = new Card(go);
  /** @type {Lesson | null} */
  let lesson = null;
  /** @type {Place | null} */
  let place = null;
  /** @type {Promise<unknown> | null} */
  let arrival = null;
  let query = location.search;
  let loading = true;

  /**
   * @param {string} address
   * @param {boolean} [push]
   */
  function write(address, push) {
    writeHistory(address, { push, state: null });
    query = currentAddress().search;
  }

  /**
   * @param {Place} wanted
   * @param {{push?: boolean, fragment?: string}} [options] fragment: the one that came with it
   */
  async function open(wanted, { push, fragment = "" } = {}) {
    place = wanted;
    lesson = arrival = null;
    try {
      const ask = () => post("lesson", { name: wanted.name });
      /** @type {Lesson | null} */
      const loaded = await persist(ask, () => place === wanted, say);
      if (!loaded) return;
      lesson = loaded;
    } catch (error) {
      card.showProblem(/** @type {Error} */ (error).message);
      if (!holdsState(fragment))
        write(queryOf({ ...wanted, revision: NO_REVISION }) + currentAddress().hash, push);
      if (loading) await host.follow(presented(fragment, isPresenting()));
      return;
    }
    const index = clamp(wanted.index, 0, lesson.steps.length - 1);
    const { page, revision } = lesson.steps[index];
    const unedited = page === here && (wanted.revision ?? revision) === revision;
    const resumed = unedited && holdsState(fragment);
    await go(index, resumed ? { fragment, answered: wanted.answered } : { push });
  }

  /**
   * @param {number} index
   * @param {Arrival} [how]
   */
  async function go(index, { answered = false, push, fragment } = {}) {
    if (!lesson || !place) return;
    const step = lesson.steps[index];
    const next = { name: place.name, index, revision: step.revision, answered };
    const link = presented(fragment ?? (answered ? step.ending : step.fragment), isPresenting());
    const address = pathOf(step.page) + queryOf(next) + link;
    if (step.page !== here) {
      arrival = null;
      if (loading) location.replace(address);
      else location.assign(address);
      return;
    }
    place = next;
    write(address, push || host.isChanged?.());
    card.showAnswer(answered);
    card.showStep(lesson, index);
    host.showPanel?.(step.panel);
    arrival = host.followStep(link, answered);
    await arrival;
  }

  /** @param {boolean} answered */
  function answer(answered) {
    if (!place) return;
    place = { ...place, answered };
    card.showAnswer(answered);
    write(queryOf(place) + currentAddress().hash);
  }

  function forward() {
    if (!lesson || !place) return;
    const step = lesson.steps[place.index];
    if (host.forward?.(step)) return;
    if (step.answer && !place.answered) answer(true);
    else if (place.index < lesson.steps.length - 1) go(place.index + 1);
    else card.showEnd(true);
  }

  function back() {
    if (!lesson || !place) return;
    const { index, answered } = place;
    const step = lesson.steps[index];
    card.showEnd(false);
    if (answered) answer(false);
    if (answered && step.answer) return;
    if (!host.back?.(step) && index) go(index - 1, { answered: true });
  }

  function leave() {
    const { page, fragment } = takePlace() ?? { page: here, fragment: host.fragment() };
    const address = pathOf(page) + fragment;
    if (page !== here || host.reloads) return location.assign(address);
    lesson = place = arrival = null;
    card.element.hidden = true;
    host.showPanel?.(null);
    write(address, true);
    byId("open-lessons").focus();
    return host.follow(fragment);
  }

  card.previous.onclick = () => place && go(place.index - 1);
  card.onward.onclick = () => {
    if (!lesson || !place) return;
    if (place.index < lesson.steps.length - 1) go(place.index + 1);
    else if (lesson.following) open({ name: lesson.following, index: 0 });
    else leave();
  };
  card.reveal.onclick = () => {
    answer(!place?.answered);
    byId("lesson-answer").scrollIntoView({ block: "nearest" });
  };
  byId("lesson-leave").onclick = leave;
  byId("lesson-list").onclick = (event) => {
    const name = within(event, "[data-lesson]")?.dataset.lesson;
    if (!name || host.reloads || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    rememberPlace(host.fragment());
    byId("lesson-menu").hidePopover();
    open({ name, index: 0 }, { push: true });
  };
  bindClicker({ isOpen: () => place !== null, arrival: () => arrival, forward, back });
  addEventListener("presenting", () => {
    if (!lesson || !place) return;
    host.showPanel?.(lesson.steps[place.index].panel);
    card.showEnd(false);
    card.fit();
  });
  addEventListener("popstate", () => {
    if (location.search !== query) location.reload();
  });
  // The browser may bring a page back as it was left, on its way to another step.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && place && !arrival) location.reload();
  });

  const linked = linkedPlace();
  card.element.hidden = !linked;
  if (linked) await open(linked, { fragment: location.hash });
  else await host.follow(presented(location.hash, isPresenting()));
  loading = false;
}
