/** The practice page. The link says which question; this browser keeps the answers. */

import { persist, post } from "../lib/api.js";
import { byId, say } from "../lib/dom.js";
import { fragmentOf, readLink, wholeNumber, writeLink } from "../lib/link.js";
import { reporting } from "../lib/problems.js";
import { keepAttempt, keyOf, lastPlace, rememberPlace, attemptAt } from "../practice/store.js";

/**
 * @import { Mark } from "../server.js"
 * @import { Place } from "../practice/store.js"
 */

const LAST_SEED = 9999;
const form = byId("attempt", HTMLFormElement);
const stops = [...byId("trail").querySelectorAll("button")];
/** @type {import("../lib/link.js").Fields<Place>} Neither is ever left out of a link. */
const FIELDS = {
  seed: { usual: NaN, read: wholeNumber, write: String },
  question: { usual: NaN, read: questionNumber, write: String },
};
/** The question on screen, and the one last asked for. */
let shown = { seed: 1, question: 1 };
let wanted = shown;

/** @param {string} written */
function questionNumber(written) {
  const number = wholeNumber(written);
  if (!stops[number - 1]) throw new RangeError();
  return number;
}

const typed = () => new FormData(form).getAll("typed").map(String);
const solvedFlags = () => stops.map((_, k) => attemptAt({ ...shown, question: k + 1 }).solved);

function showAnswer() {
  const attempt = attemptAt(shown);
  form.querySelectorAll("input").forEach((input, k) => {
    if (input.type === "radio") input.checked = input.value === attempt.typed[0];
    else input.value = attempt.typed[k] ?? "";
  });
}

function showProgress() {
  const solved = solvedFlags();
  stops.forEach((stop, k) => {
    stop.classList.toggle("solved", solved[k]);
    stop.ariaLabel = `Question ${k + 1}${solved[k] ? ", solved" : ""}`;
    stop.ariaCurrent = k + 1 === shown.question ? "step" : null;
  });
  const done = solved.filter(Boolean).length;
  const news = done ? `${done} of ${stops.length} solved` : "Any order, as many tries as you like";
  byId("progress").textContent =
    `Set ${shown.seed} · ${done === stops.length ? "All solved. Well done!" : news}`;
  byId("onward").textContent = done === stops.length ? "Another set" : "Next question";
  byId("onward").classList.toggle("primary", solved[shown.question - 1]);
}

/**
 * @param {Place} place
 * @param {{focus?: boolean}} [options]
 */
async function open(place, { focus = true } = {}) {
  wanted = place;
  await reporting(form, async () => {
    /** @type {string | null} */
    const card = await persist(
      () => post("practice/question", place),
      () => wanted === place,
      say,
    );
    if (card === null) return;
    shown = place;
    byId("question").innerHTML = card;
    byId("feedback").replaceChildren();
    showAnswer();
    rememberPlace(fragmentOf(FIELDS, place));
    writeLink(fragmentOf(FIELDS, place));
    byId("worksheet", HTMLAnchorElement).href = `./worksheet?seed=${place.seed}&variants=1`;
    form.dataset.question = String(place.question);
    showProgress();
    if (focus) byId("title").focus();
  });
}

async function check() {
  const place = shown;
  byId("feedback").replaceChildren();
  /** @type {Mark} */
  const mark = await post("practice/check", { ...place, typed: typed() });
  if (mark.right) keepAttempt(place, { solved: true });
  showProgress();
  if (place !== shown) return;
  byId("feedback").innerHTML = mark.feedback;
  byId("feedback").classList.toggle("right", mark.right);
  byId("feedback").scrollIntoView({ block: "nearest" });
}

function anotherSet() {
  // A new entry in the history, so that the browser's Back returns to this set.
  location.hash = fragmentOf(FIELDS, {
    seed: 1 + Math.floor(Math.random() * LAST_SEED),
    question: 1,
  });
}

/** On to the next question that is not solved yet. */
function onward() {
  const solved = solvedFlags();
  const next = stops.map((_, k) => (shown.question + k) % stops.length).find((k) => !solved[k]);
  if (next === undefined) anotherSet();
  else open({ ...shown, question: next + 1 });
}

function follow() {
  const { state, problem } = readLink(FIELDS);
  say(problem);
  // A link means the same to everyone. Without one, the page opens where it was left.
  const place = location.hash.length > 1 ? state : readLink(FIELDS, lastPlace()).state;
  open(
    { seed: Number.isNaN(place.seed) ? 1 : place.seed, question: place.question || 1 },
    { focus: false },
  );
}

form.addEventListener("input", () => {
  say();
  keepAttempt(shown, { typed: typed() });
  rememberPlace(fragmentOf(FIELDS, shown));
  byId("feedback").replaceChildren();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  reporting(form, check);
});
stops.forEach((stop, k) =>
  stop.addEventListener("click", () => open({ ...shown, question: k + 1 })),
);
byId("onward").addEventListener("click", onward);
byId("fresh").addEventListener("click", anotherSet);
addEventListener("storage", ({ key }) => {
  if (key === keyOf(shown)) {
    showAnswer();
    byId("feedback").replaceChildren();
  }
  showProgress();
});
addEventListener("hashchange", follow);
follow();
