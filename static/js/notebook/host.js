/** The page's side of its frame: `widget.js`, in the notebook, is the other. */

import { chooseTheme } from "../lib/theme.js";

/**
 * @typedef {object} Start
 * @property {string} fragment the link to follow
 * @property {number} verdict its verdict's beat
 * @property {ArrayBuffer} plotly
 */

/** @type {Map<number, (response: Response) => void>} */
const waiting = new Map();
let requests = 0;

/**
 * @param {"loaded" | "request" | "drawn" | "resized" | "left" | "saved"} kind
 * @param {object} [details]
 */
export function tell(kind, details) {
  parent.postMessage({ kind, ...details }, "*");
}

/**
 * A busy kernel answers in the end, so a request has no time limit here.
 * @type {typeof fetch}
 */
function askKernel(address, options) {
  const id = (requests += 1);
  tell("request", { id, path: `/${address}`, body: options?.body });
  return new Promise((resolve) => waiting.set(id, resolve));
}

/** @param {{theme: string, room: number}} surroundings */
function suit({ theme, room }) {
  document.documentElement.style.setProperty("--room", `${room}px`);
  chooseTheme(theme);
}

/** @returns {Promise<Start>} once requests go to the kernel */
export function connect() {
  window.fetch = askKernel;
  return new Promise((start) => {
    addEventListener("message", ({ source, data }) => {
      if (source !== parent) return;
      if (data.kind === "surroundings") suit(data);
      if (data.kind === "start") start(data);
      if (data.kind !== "reply") return;
      waiting.get(data.id)?.(new Response(data.text, { status: data.status }));
      waiting.delete(data.id);
    });
    tell("loaded");
  });
}

/** Have the frame fit the page, leave the notebook's scrolling alone, and hand on two keys. */
export function behaveAsOutput() {
  const { body } = document;
  new ResizeObserver(() => tell("resized", { height: body.offsetHeight })).observe(body);
  // The frame never scrolls, so this would move the notebook.
  Element.prototype.scrollIntoView = () => {};
  addEventListener(
    "keydown",
    (event) => {
      const { key, ctrlKey, metaKey } = event;
      // Esc first lets go of a picked number, or closes the drawer.
      const closes = document.querySelector(".picked, #drawer:not([hidden])");
      if (key === "Escape" && !closes) tell("left");
      if (key !== "s" || !(ctrlKey || metaKey)) return;
      event.preventDefault();
      tell("saved", { ctrlKey, metaKey });
    },
    { capture: true },
  );
}
