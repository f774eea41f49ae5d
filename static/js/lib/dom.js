/** Small helpers for finding and making elements. */

/** Pixels in a rem at 1280×720. */
const REM = 16;

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {T} */ (/** @type {Element} */ (found));
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The element that an event happened in, if it or an ancestor matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function within(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Text for a one-line box, which would drop a line break and join the words around it.
 * @param {string} text
 */
export function flattened(text) {
  return text.replaceAll(/[\r\n]+/g, " ");
}

/** How much larger the page is drawn than at 1280×720. */
export function pageScale() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize) / REM;
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Show a problem until it is dismissed, or with no text clear it.
 * @param {string} [text]
 */
export function say(text = "") {
  const message = byId("message");
  if (message.textContent !== text) message.textContent = text;
  byId("dismiss").onclick = () => say();
}
