/** The drawer's Export page: pictures, slides, the CSV file and the offline copy. */

import { post } from "../lib/api.js";
import { byId, element } from "../lib/dom.js";
import { download, downloadAdvice } from "../lib/download.js";
import { Job } from "../lib/job.js";
import { reporting } from "../lib/problems.js";
import { inputLine } from "../network/input-box.js";
import { offlineCopy } from "./offline-copy.js";
import { linkTo } from "./share.js";

const PNG_SCALE = 2;

/** @param {import("../network/session.js").Session} session */
export function bindExport(session) {
  const lines = byId("replay-lines", HTMLTextAreaElement);

  async function picture() {
    const { beat, asking } = session.player;
    const { select } = session.shown;
    const viewport = session.playerView.viewport(session.shown);
    const request = { ...(await session.recipe()), beats: [beat], select, asking, viewport };
    const { text } = await post("export/svg", request);
    return new Blob([text], { type: "image/svg+xml" });
  }

  /** @param {Job} job */
  async function table(job) {
    const parts = [];
    for await (const { text } of job.pieces("export/csv", await session.recipe())) parts.push(text);
    return new Blob(parts, { type: "text/csv" });
  }

  /** @param {Job} job */
  async function recording(job) {
    const numbers = session.shown.numbers === null ? null : inputLine(session);
    const viewport = session.playerView.viewport(session.shown);
    const recipe = { ...(await session.recipe()), numbers, viewport };
    return offlineCopy(job, recipe, lines.value.split("\n"));
  }

  /**
   * @param {string} id of the button
   * @param {() => string} name
   * @param {(section: HTMLElement) => Promise<Blob | null>} make null if it is cancelled
   */
  function offer(id, name, make) {
    const button = byId(id);
    const section = /** @type {HTMLElement} */ (button.closest(".offer"));
    const advice = /** @type {HTMLElement} */ (section.querySelector(".advice"));
    button.onclick = async () => {
      if (button.ariaBusy) return;
      advice.textContent = "";
      const label = button.textContent;
      Object.assign(button, { ariaBusy: "true", textContent: "Preparing…" });
      try {
        await reporting(section, async () => {
          const file = await make(section);
          // Cancel had the keyboard's place, and is gone.
          if (!file) return button.focus();
          download(name(), file);
          advice.textContent = downloadAdvice(name());
          if (advice.textContent) advice.scrollIntoView({ block: "nearest" });
        });
      } finally {
        Object.assign(button, { ariaBusy: null, textContent: label });
      }
    };
  }

  function follow() {
    byId("open-slides", HTMLAnchorElement).href = linkTo("slides", session.fragment());
    // A text area follows its default until someone types in it, so what is typed stays.
    const input = inputLine(session);
    if (lines.defaultValue !== input) lines.defaultValue = input;
  }

  offer("save-svg", () => `unrolled-beat-${session.player.beat}.svg`, picture);
  offer(
    "save-png",
    () => `unrolled-beat-${session.player.beat}.png`,
    async () => rasterised(await picture()),
  );
  offer("save-csv", () => "unrolled-trace.csv", inPieces(table));
  offer("save-replay", () => "unrolled-replay.html", inPieces(recording));
  byId("export").addEventListener("opened", () => session.player.pause());
  session.playerView.onBeat(follow);
}

/** @param {(job: Job) => Promise<Blob>} make */
function inPieces(make) {
  return (/** @type {HTMLElement} */ section) => {
    const job = new Job(section);
    return job.run(() => make(job));
  };
}

/**
 * @param {Blob} svg
 * @returns {Promise<Blob>}
 */
async function rasterised(svg) {
  const image = element("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
