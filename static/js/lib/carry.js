/** The header's links take the user's sentence along to the other pages. */

const KEY = "unrolled-sentence";
/** @type {Record<string, string[]>} the fields of each page's link that hold a sentence */
const FIELDS_BY_PAGE = {
  recurrent: ["sentence"],
  feedforward: ["sentence"],
  compare: ["a", "sentence"],
};

/** @param {string} sentence empty for none */
export function carry(sentence) {
  for (const link of document.querySelectorAll("nav a:not([aria-current])")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    const fields = sentence.trim() ? (FIELDS_BY_PAGE[link.dataset.to ?? ""] ?? []) : [];
    link.hash = String(new URLSearchParams(fields.map((field) => [field, sentence])));
  }
  try {
    sessionStorage.setItem(KEY, sentence);
  } catch {
    // Without storage the sentence is lost on a page that has none, such as Train.
  }
}

function carried() {
  try {
    return sessionStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

carry(carried());
