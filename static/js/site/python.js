/** On the static site, requests go to Python in a Web Worker instead of a server. */

import { fetchRecording, replay } from "./recording.js";
import { Waiting } from "./waiting.js";

/** @import { Answered, News } from "./worker.js" */

const RETRY_MS = 1500;
// The time left to the first answer before the rest of the site is fetched.
const FIRST_ANSWER_MS = 2000;
const settings = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=python]"));
const recording = fetchRecording(settings.dataset.recording ?? "");
const waiting = new Waiting();
/** @type {Map<number, (answered: Answered) => void>} */
const unanswered = new Map();
let asked = 0;
let ready = false;

// A server writes this into the page, from the query.
const network = new URLSearchParams(location.search).get("network");
if (network && /(embed|slides)(\.html)?$/.test(location.pathname))
  document.body.dataset.page = network;

async function fetchPlan() {
  for (;;) {
    try {
      return await (await fetch(settings.content, { cache: "force-cache" })).json();
    } catch {
      waiting.hear({ progress: { loaded: 0, total: 0, failed: true } });
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

/** The copy for offline use waits until Python is there, so as not to slow that down. */
function keepOffline() {
  // An embed stores nothing, and a page on plain http has no service workers.
  if (document.documentElement.classList.contains("embedded") || !isSecureContext) return;
  navigator.serviceWorker?.register("./service-worker.js").catch(() => {});
}

async function startWorker() {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => ready || waiting.hear({ broken: "The worker did not load." });
  worker.onmessage = (/** @type {MessageEvent<News>} */ { data: news }) => {
    waiting.hear(news);
    if (news.ready) {
      ready = true;
      setTimeout(keepOffline, FIRST_ANSWER_MS);
    }
    if (!news.answered) return;
    unanswered.get(news.answered.id)?.(news.answered);
    unanswered.delete(news.answered.id);
    waiting.follow(unanswered.size > 0);
  };
  const base = new URL(".", location.href).href;
  worker.postMessage({
    plan: await fetchPlan(),
    base,
    onStage: Boolean(settings.dataset.recording),
  });
  return worker;
}

const started = startWorker();

/**
 * @param {string} route relative to `api/`
 * @param {string} body
 * @returns {Promise<{status: number, reply: any}>}
 */
export async function send(route, body) {
  const opening = !ready && route === "storyboard" ? await recording : null;
  const recorded = opening && replay(opening, JSON.parse(body));
  if (recorded) return { status: 200, reply: recorded };
  const id = (asked += 1);
  /** @type {Promise<Answered>} */
  const answered = new Promise((resolve) => unanswered.set(id, resolve));
  waiting.follow(true);
  (await started).postMessage({ id, route, body });
  const { status, body: reply } = await answered;
  return { status, reply: JSON.parse(reply) };
}
