/**
 * The static site without a network. Pages come from the host while it answers, so a new build is
 * seen at once. All else is named by its content, and comes from the copy that is kept.
 */

/** The build puts `BUILD` before this file. */
const worker = /** @type {any} */ (self);
/** @type {{version: string, files: string[]}} */
const build = worker.BUILD;
/** @type {string} */
const scope = worker.registration.scope;
// Several sites can share a host, and so its caches.
const PREFIX = `unrolled ${scope} `;
const CACHE = PREFIX + build.version;
// A network that is there but does not answer must not keep a page waiting.
const PATIENCE_MS = 3000;

async function keepAll() {
  const cache = await caches.open(CACHE);
  await Promise.all(
    build.files.map(async (file) => {
      const isPage = file.endsWith(".html");
      const known = isPage ? null : await caches.match(scope + file);
      if (known) await cache.put(scope + file, known);
      else
        await cache.add(new Request(scope + file, { cache: isPage ? "no-cache" : "force-cache" }));
    }),
  );
}

/** It runs once no page of the last build is open, as those may yet need that build's files. */
async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * A page is served at /compare too, as the server does.
 * @param {string} path within the site
 */
function pageAt(path) {
  const file = path.endsWith(".html") ? path : `${path || "index"}.html`;
  return build.files.includes(file) ? scope + file : null;
}

/** @param {string} url */
async function page(url) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const fresh = await fetch(url, { cache: "no-cache", signal }).catch(() => null);
  // Some hosts redirect a name in .html, and a page cannot be opened from such a reply.
  if (fresh?.ok)
    return new Response(await fresh.blob(), { headers: { "Content-Type": "text/html" } });
  return (await caches.match(url, { cacheName: CACHE })) ?? Response.error();
}

/** @param {Request} request */
async function asset(request) {
  return (await caches.match(request.url)) ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(keepAll());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOthers());
worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const path = (origin + pathname).slice(scope.length);
  if (!request.url.startsWith(scope)) return;
  if (/^(static|python)\//.test(path)) event.respondWith(asset(request));
  else if (pageAt(path)) event.respondWith(page(pageAt(path) ?? ""));
};
