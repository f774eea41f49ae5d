/** Small choices kept in the browser. Without storage they last as long as the page. */

/** @typedef {"theme" | "arithmetic" | "lessons-offered"} Preference */

/** @param {Preference} name */
export function recall(name) {
  try {
    return localStorage.getItem(`unrolled-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {Preference} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`unrolled-${name}`, value);
  } catch {
    // Storage is full or switched off.
  }
}
