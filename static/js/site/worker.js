/** The static site's Web Worker: Pyodide, answering through the server's own table of routes. */

import { Downloads } from "./downloads.js";

/**
 * @import { Download, Progress } from "./downloads.js"
 *
 * @typedef {object} Plan What `scripts/site/python.py` wrote.
 * @property {string} home
 * @property {Record<string, string>} env
 * @property {string} loader
 * @property {Download} module
 * @property {Download} wasm
 * @property {Download} stdlib
 * @property {object} lock
 * @property {string[]} first the packs to start with
 * @property {Record<string, Download>} packs
 *
 * @typedef {{id: number, route: string, body: string}} Asked
 * @typedef {{id: number, status: number, body: string}} Answered
 * @typedef {{progress?: Progress, ready?: true, answered?: Answered, broken?: string}} News
 */

// Pyodide fetches its own parts by address, and so is given these, which are never requested.
const UNPACKED = "unpacked:/";
// As in webapp/in_browser.py.
const REST = "rest";
const WARM_UP = JSON.stringify({ sentence: "fine", beats: [0] });
const NEWLINE = 10;
const BUG = {
  status: 500,
  body: '{"error":"Unrolled hit a bug of its own. Please report what you typed."}',
};

/** @param {News} news */
const tell = (news) => postMessage(news);

/**
 * @param {Plan} plan
 * @param {Downloads} downloads
 * @param {string} base
 */
async function startPyodide({ loader, module, wasm, stdlib, lock, env }, downloads, base) {
  /** @type {Record<string, Promise<BufferSource>>} */
  const parts = {
    [`${UNPACKED}pyodide.asm.wasm`]: downloads.bytes(wasm),
    [`${UNPACKED}python_stdlib.zip`]: downloads.bytes(stdlib),
  };
  const overNetwork = fetch.bind(globalThis);
  globalThis.fetch = async (url, options) => {
    const part = parts[String(url)];
    if (!part) return overNetwork(url, options);
    return new Response(await part, { headers: { "Content-Type": "application/wasm" } });
  };
  const source = new Blob([await downloads.bytes(module)], { type: "text/javascript" });
  const { default: createPyodideModule } = await import(URL.createObjectURL(source));
  const { loadPyodide } = await import(new URL(loader, base).href);
  return loadPyodide({ indexURL: UNPACKED, lockFileContents: lock, createPyodideModule, env });
}

/**
 * @param {any} pyodide
 * @param {string} home
 * @param {Uint8Array} pack a line of JSON with each file's path and size, and then the files
 */
function writeFiles({ FS }, home, pack) {
  let start = pack.indexOf(NEWLINE) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(pack.subarray(0, start)))) {
    const file = `${home}/${path}`;
    FS.mkdirTree(file.slice(0, file.lastIndexOf("/")));
    FS.writeFile(file, pack.subarray(start, start + size), { canOwn: true });
    start += size;
  }
}

/**
 * @param {Plan} plan
 * @param {string} base the site's address
 * @param {boolean} onStage whether the page begins with a stage and the sentence box
 * @returns {Promise<(asked: Asked) => Promise<Answered>>}
 */
async function start(plan, base, onStage) {
  const downloads = new Downloads(base, (progress) => tell({ progress }));
  const starting = startPyodide(plan, downloads, base);
  /** @type {Map<string, Promise<void>>} */
  const packs = new Map();
  /** @type {Set<string>} */
  const arrived = new Set();

  /** @param {string} name */
  async function fetchPack(name) {
    const [pyodide, pack] = await Promise.all([starting, downloads.bytes(plan.packs[name])]);
    writeFiles(pyodide, plan.home, pack);
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
    arrived.add(name);
  }

  /** @param {string} name */
  function load(name) {
    if (!packs.has(name)) packs.set(name, fetchPack(name));
    return packs.get(name);
  }

  await Promise.all([...plan.first, ...(onStage ? [] : [REST])].map(load));
  const { answer } = (await starting).pyimport("webapp.in_browser");
  // The recording goes on playing while the modules and the first model are read.
  if (onStage) answer("/api/storyboard", WARM_UP).destroy();

  return async ({ id, route, body }) => {
    if (route !== "storyboard") await load(REST);
    for (;;) {
      const outcome = answer(`/api/${route}`, body);
      const { status, body: reply, needs } = outcome;
      outcome.destroy();
      if (!needs) return { id, status, body: reply };
      if (arrived.has(needs) || !plan.packs[needs]) throw new Error(`${route} lacks ${needs}.`);
      await load(needs);
    }
  };
}

/** The first message is the plan, and each later one a request. */
onmessage = ({ data: { plan, base, onStage } }) => {
  let started = start(plan, base, onStage);
  started.then(
    () => tell({ ready: true }),
    (error) => tell({ broken: String(error) }),
  );
  onmessage = async (/** @type {MessageEvent<Asked>} */ { data }) => {
    const answer = await started;
    try {
      tell({ answered: await answer(data) });
    } catch (error) {
      tell({ answered: { id: data.id, ...BUG } });
      // Python does not survive such an error, so the next request gets a new one.
      if (error instanceof Error && "pyodide_fatal_error" in error)
        started = start(plan, base, false);
      throw error;
    }
  };
};
