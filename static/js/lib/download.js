/** Handing a file to the user. */

import { element } from "./dom.js";

// On plain http, Chromium saves these kinds of file, and holds the others until the user agrees.
const NEVER_HELD = /\.(csv|json|png)$/;

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * What the user must do to get a file that was just downloaded; mostly nothing.
 * @param {string} name
 */
export function downloadAdvice(name) {
  if (isSecureContext || !navigator.userAgent.includes("Chrome/") || NEVER_HELD.test(name))
    return "";
  return "The browser may hold this file, because the page is not on HTTPS. Open its list of downloads and choose Keep.";
}
