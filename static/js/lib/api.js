/** Requests to the server. Every failure becomes an error with a message fit to show. */

/** The server said no, and why. */
export class Refusal extends Error {}

/** The server did not answer, so the same request is worth sending again. */
export class Unreachable extends Error {
  constructor() {
    super("The server is not answering. Nothing is lost, and the page carries on when it is back.");
  }
}

const RETRY_MS = 1500;
// For the reply to begin. On a slow line, its body may then take as long as it needs.
const PATIENCE_MS = 20_000;
// A large request has this much longer for each character that it must send.
const MS_PER_CHARACTER = 0.01;
const OK = 200;
// The server no longer has a model that the request only names.
const NOT_HELD = 409;
/** @type {WeakMap<object, string>} large models, each with the key that the server holds it by */
const keys = new WeakMap();
/** @type {WeakMap<object, Promise<void>>} */
const uploads = new WeakMap();
/** @type {Set<() => void>} those told of an outage, which any reply ends, whoever asked for it */
const warned = new Set();

export function isStaticSite() {
  return Boolean(document.querySelector("meta[name=python]"));
}

/**
 * @param {string} route
 * @param {string} body
 */
async function sendToServer(route, body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS + body.length * MS_PER_CHARACTER);
  try {
    const response = await fetch(`api/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      signal: stop.signal,
    });
    clearTimeout(timer);
    return { status: response.status, reply: await response.json() };
  } catch {
    // A proxy answers for a stopped server with a page of its own, which is not JSON.
    throw new Unreachable();
  }
}

/**
 * @param {string} route relative to `api/`
 * @param {unknown} body
 * @returns {Promise<any>}
 */
export async function post(route, body) {
  const send = isStaticSite() ? (await import("../site/python.js")).send : sendToServer;
  const naming = JSON.stringify(body, (_, value) => keys.get(value) ?? value) ?? "";
  let { status, reply } = await send(route, naming);
  if (status === NOT_HELD) ({ status, reply } = await send(route, JSON.stringify(body)));
  for (const report of warned) report();
  warned.clear();
  if (status !== OK) throw new Refusal(reply.error);
  return reply;
}

/**
 * Send a large model once. Any later request that has this very object only names it.
 * @param {object} model
 */
export function hold(model) {
  if (!uploads.has(model)) {
    const upload = post("hold", model).then((key) => void keys.set(model, key));
    uploads.set(model, upload);
    upload.catch(() => uploads.delete(model));
  }
  return uploads.get(model);
}

/**
 * Keep trying while the server is away and the answer is still wanted.
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {() => boolean} wanted
 * @param {(problem?: string) => void} report told of the outage, and of its end
 * @returns {Promise<T | null>} null when no longer wanted
 */
export async function persist(attempt, wanted, report) {
  let told = false;
  while (wanted()) {
    try {
      const result = await attempt();
      return wanted() ? result : null;
    } catch (error) {
      if (!wanted()) break;
      if (!(error instanceof Unreachable)) throw error;
      // Once is enough, so that a warning which has been dismissed stays away.
      if (!told || !warned.has(report)) report(error.message);
      told = true;
      warned.add(report);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  return null;
}
