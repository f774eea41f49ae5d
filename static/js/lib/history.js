/** The one way to write the browser's history: seldom enough for Safari, and never with an error. */

// WebKit throws after 100 writes in 10 s. These allow 30 + 10,000 / 160, which is 92.
const BURST = 30;
const QUIET_MS = 160;
const AFTER_REFUSAL_MS = 1000;

/** @type {{url: URL, state: unknown, push: boolean} | null} what waits its turn, as one write */
let waiting = null;
let credit = BURST;
let counted = 0;
let timer = 0;

/** The page's address, as it will be once a write that waits has been made. */
export function currentAddress() {
  return waiting?.url ?? new URL(location.href);
}

/**
 * @param {string} address relative to the current one
 * @param {{push?: boolean, state?: unknown}} [options] push: as a new entry
 */
export function writeHistory(address, { push = false, state = currentState() } = {}) {
  waiting = { url: new URL(address, currentAddress()), state, push: push || !!waiting?.push };
  write();
}

function currentState() {
  return waiting ? waiting.state : history.state;
}

function write() {
  clearTimeout(timer);
  if (!waiting) return;
  const now = performance.now();
  credit = Math.min(BURST, credit + (now - counted) / QUIET_MS);
  counted = now;
  if (credit < 1) {
    timer = setTimeout(write, QUIET_MS);
    return;
  }
  credit -= 1;
  try {
    if (waiting.push) history.pushState(waiting.state, "", waiting.url);
    else history.replaceState(waiting.state, "", waiting.url);
    waiting = null;
  } catch {
    timer = setTimeout(write, AFTER_REFUSAL_MS);
  }
}

// The user has gone to another entry, which what waits was not meant for. A changed fragment is
// reported this way too, and before any `hashchange` listener can write.
addEventListener("popstate", () => (waiting = null));
