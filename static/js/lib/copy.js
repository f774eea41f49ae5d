/** Copying to the clipboard. The clipboard API is missing on plain http, which a classroom uses. */

/**
 * @param {HTMLElement} source a field, or an element whose text is on screen
 * @param {string} [success]
 * @returns {string} what to tell the user
 */
export function copy(source, success = "Copied.") {
  const isField = source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement;
  if (isField) source.select();
  else getSelection()?.selectAllChildren(source);
  /** @param {ClipboardEvent} event */
  function asPlainText(event) {
    event.clipboardData?.setData("text/plain", isField ? source.value : (source.textContent ?? ""));
    event.preventDefault();
  }
  document.addEventListener("copy", asPlainText);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", asPlainText);
  if (!copied) return "Selected: press Ctrl+C to copy it.";
  if (!isField) getSelection()?.removeAllRanges();
  return success;
}
