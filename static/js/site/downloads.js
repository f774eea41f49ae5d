/** The site's packed files: fetched with their progress told, and again until they are whole. */

/**
 * @typedef {[url: string, size: number]} Download
 * @typedef {{loaded: number, total: number, failed: boolean}} Progress of all that are under way
 */

const RETRY_MS = 1500;
// A connection that has gone quiet for this long is given up.
const QUIET_MS = 15_000;

/** @param {BlobPart[]} parts of a gzipped file */
export function unpacked(parts) {
  return new Response(new Blob(parts).stream().pipeThrough(new DecompressionStream("gzip")));
}

export class Downloads {
  /** @type {Map<string, {loaded: number, total: number, failed: boolean, done: boolean}>} */
  #all = new Map();
  #base;
  #tell;

  /**
   * @param {string} base the site's address
   * @param {(progress: Progress) => void} tell
   */
  constructor(base, tell) {
    this.#base = base;
    this.#tell = tell;
  }

  /**
   * @param {Download} download
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async bytes([url, total]) {
    if ([...this.#all.values()].every(({ done }) => done)) this.#all.clear();
    const state = { loaded: 0, total, failed: false, done: false };
    this.#all.set(url, state);
    for (;;) {
      try {
        const bytes = await this.#attempt(url, state);
        state.done = true;
        return bytes;
      } catch {
        Object.assign(state, { loaded: 0, failed: true });
        this.#report();
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
  }

  /**
   * A file that is cut short, or is a host's error page, fails as it is unpacked.
   * @param {string} url
   * @param {Progress} state
   */
  async #attempt(url, state) {
    const stop = new AbortController();
    let timer = setTimeout(() => stop.abort(), QUIET_MS);
    const cache = state.failed ? "reload" : "force-cache";
    const response = await fetch(new URL(url, this.#base), { cache, signal: stop.signal });
    if (!response.ok || !response.body) throw new Error(`${url} is not there.`);
    const reader = response.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), QUIET_MS);
      parts.push(part.value);
      Object.assign(state, { loaded: state.loaded + part.value.length, failed: false });
      this.#report();
    }
    clearTimeout(timer);
    return new Uint8Array(await unpacked(parts).arrayBuffer());
  }

  #report() {
    const all = [...this.#all.values()];
    this.#tell({
      loaded: all.reduce((sum, { loaded }) => sum + loaded, 0),
      total: all.reduce((sum, { total }) => sum + total, 0),
      failed: all.some(({ failed }) => failed),
    });
  }
}
