/**
 * The widget in a notebook's cell: a frame with the page in it, whose requests go to the kernel.
 * anywidget sends this file by itself, so it can import nothing.
 */

/**
 * @typedef {object} Model the part of anywidget's model that is used here
 * @property {(trait: "still" | "own_id" | "version") => string} get
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (reply: any, buffers: DataView<ArrayBuffer>[]) => void) => void} on
 * @property {Manager} [widget_manager]
 *
 * @typedef {object} Manager what JupyterLab has, and another host may not
 * @property {(id: string) => Promise<{comm_live?: boolean}>} [get_model]
 * @property {object | null} [kernel]
 */

const BUSY = "Waiting for the kernel, which may be busy. If it has restarted, run this cell again.";
const GONE = "The kernel behind this page has stopped. Run this cell again.";
const PATIENCE_MS = 1500;
const WATCH_MS = 250;
// The height of the notebook's bars and the page's controls. The stage gets the rest of the window.
const BESIDE_STAGE = 390;
// Below this, the page would take itself for a phone on its side.
const LEAST_HEIGHT = 500;
/** @type {Map<string, string>} by widget, its latest link: moving a cell makes a new view */
const latest = new Map();

/** One view's requests. Every view of a widget hears every reply, so each has an id. */
class Kernel {
  /** @type {Map<string, {since: number, resolve: (reply: any) => void}>} */
  #waiting = new Map();
  #model;

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
    model.on("msg:custom", (reply, [content]) => {
      this.#waiting.get(reply.id)?.resolve({ ...reply, content: new Blob([content]) });
      this.#waiting.delete(reply.id);
    });
  }

  /**
   * @param {object} request
   * @returns {Promise<any>} never settled if the kernel has gone
   */
  ask(request) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    return new Promise((resolve) => {
      this.#waiting.set(id, { since: performance.now(), resolve });
      try {
        this.#model.send({ ...request, id });
      } catch {
        // `trouble` says so.
      }
    });
  }

  /** What to tell someone who is waiting. Not every notebook says whether its kernel has gone. */
  async trouble() {
    const [oldest] = this.#waiting.values();
    if (!oldest) return "";
    try {
      const manager = this.#model.widget_manager;
      const own = await manager?.get_model?.(this.#model.get("own_id"));
      if (manager?.kernel === null || own?.comm_live === false) return GONE;
    } catch {
      return GONE;
    }
    return performance.now() - oldest.since > PATIENCE_MS ? BUSY : "";
  }
}

/** @param {{content: Blob}} reply */
function unzipped({ content }) {
  return new Response(content.stream().pipeThrough(new DecompressionStream("gzip")));
}

/**
 * Plotly is over a megabyte, so all the cells in a window share the first copy to arrive.
 * @param {Kernel} kernel
 * @param {string} version
 * @returns {Promise<ArrayBuffer>}
 */
async function plotlyFrom(kernel, version) {
  const shared = /** @type {any} */ (globalThis);
  const key = Symbol.for(`unrolled plotly ${version}`);
  return (shared[key] ??= await unzipped(await kernel.ask({ kind: "plotly" })).arrayBuffer());
}

/**
 * The notebook's theme, whatever its host calls it: light text means a dark one.
 * @param {HTMLElement} element
 */
function themeAround(element) {
  const [red, green, blue] = (getComputedStyle(element).color.match(/[\d.]+/g) ?? []).map(Number);
  return (red + green + blue) / 3 > 128 ? "dark" : "light";
}

/** @param {{model: Model, el: HTMLElement, signal: AbortSignal}} view */
function render({ model, el, signal }) {
  const kernel = new Kernel(model);
  const [style, status, foot] = ["style", "div", "div"].map((tag) => document.createElement(tag));
  const frame = document.createElement("iframe");
  status.role = "status";
  frame.title = "Unrolled";
  // Without an origin, the page reaches neither the notebook's server nor another cell's storage.
  frame.sandbox.add("allow-scripts", "allow-forms");
  el.classList.add("unrolled-cell");
  el.append(style, status, foot);

  const plotly = plotlyFrom(kernel, model.get("version"));
  // A frame that is taken out of the document loads again, and then goes on from where it was.
  const place = { fragment: "", verdict: 0 };
  let told = "";
  const tell = (/** @type {object} */ message) => frame.contentWindow?.postMessage(message, "*");

  function describeSurroundings() {
    const now = { kind: "surroundings", theme: themeAround(el), room: innerHeight - BESIDE_STAGE };
    if (JSON.stringify(now) !== told) tell(now);
    told = JSON.stringify(now);
  }

  /** @type {Record<string, (message: any) => void>} */
  const actions = {
    async loaded() {
      told = "";
      describeSurroundings();
      tell({ kind: "start", ...place, plotly: await plotly });
    },
    async request({ id, path, body }) {
      const { status, content } = await kernel.ask({ kind: "request", path, body });
      tell({ kind: "reply", id, status, text: await content.text() });
    },
    drawn({ fragment }) {
      place.fragment = fragment;
      latest.set(model.get("own_id"), fragment);
      if (el.classList.contains("live")) return;
      el.classList.add("live");
      const still = `.${model.get("still")}`;
      style.textContent = `${still}, .jp-OutputArea-child:has(${still}) { display: none; }`;
    },
    resized({ height }) {
      const grows = height > frame.clientHeight;
      frame.style.height = `${Math.max(height, LEAST_HEIGHT) + 2 * frame.clientTop}px`;
      // The reader has opened the arithmetic or the drawer, which may be out of sight.
      if (grows && document.activeElement === frame) foot.scrollIntoView({ block: "nearest" });
    },
    left() {
      const cell = el.closest(".jp-Cell") ?? el.closest("[tabindex]");
      if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
    },
    saved({ ctrlKey, metaKey }) {
      const key = { key: "s", code: "KeyS", keyCode: 83, ctrlKey, metaKey };
      el.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true }));
    },
  };
  addEventListener(
    "message",
    ({ source, data }) => source && source === frame.contentWindow && actions[data.kind]?.(data),
    { signal },
  );

  // Hosts have no common event for a change of theme, or for the end of a kernel.
  const watch = setInterval(async () => {
    describeSurroundings();
    const trouble = await kernel.trouble();
    // The still picture has its own words for that.
    const text = trouble === GONE && !el.classList.contains("live") ? "" : trouble;
    if (status.textContent !== text) status.textContent = text;
  }, WATCH_MS);
  signal.addEventListener("abort", () => clearInterval(watch));

  kernel.ask({ kind: "page" }).then(async (reply) => {
    place.fragment = latest.get(model.get("own_id")) ?? reply.fragment;
    place.verdict = reply.verdict;
    frame.srcdoc = await unzipped(reply).text();
    foot.before(frame);
  });
}

export default { render };
