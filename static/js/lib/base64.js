/** Bytes as text, to travel in JSON or in a page. */

/**
 * @param {Blob} content
 * @returns {Promise<string>}
 */
export function base64(content) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).replace(/^data:(.*,)?/, ""));
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(content);
  });
}
