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
/** @type {Set<() => void>} those told of an outage, which any reply ends, whoever asked for it */
const warned = new Set();

export function isStaticSite() {
  return Boolean(document.querySelector("meta[name=python]"));
}

/**
 * @param {string} route
 * @param {unknown} body
 */
async function sendToServer(route, body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  try {
    const response = await fetch(`api/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: stop.signal,
    });
    clearTimeout(timer);
    return { ok: response.ok, reply: await response.json() };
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
  const { ok, reply } = await send(route, body);
  for (const report of warned) report();
  warned.clear();
  if (!ok) throw new Refusal(reply.error);
  return reply;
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
