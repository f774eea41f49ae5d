/** The drawer's Export page: pictures, slides, the CSV file and the offline copy. */

import { post } from "../lib/api.js";
import { byId, element } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { reporting } from "../lib/problems.js";
import { inputLine } from "../network/input-box.js";
import { linkTo } from "./share.js";

const PNG_SCALE = 2;

/** @param {import("../network/session.js").Session} session */
export function bindExport(session) {
  const lines = byId("replay-lines", HTMLTextAreaElement);

  /**
   * @param {string} kind
   * @param {string} type
   * @param {object} [more] what the request has besides the recipe
   */
  async function file(kind, type, more) {
    const { text } = await post(`export/${kind}`, { ...(await session.recipe()), ...more });
    return new Blob([text], { type });
  }

  function picture() {
    const { beat, asking } = session.player;
    const { select } = session.shown;
    const viewport = session.playerView.viewport(session.shown);
    return file("svg", "image/svg+xml", { beats: [beat], select, asking, viewport });
  }

  function recording() {
    const numbers = session.shown.numbers === null ? null : inputLine(session);
    return {
      numbers,
      inputs: lines.value.split("\n"),
      viewport: session.playerView.viewport(session.shown),
    };
  }

  /**
   * @param {string} id of the button
   * @param {() => string} name
   * @param {() => Promise<Blob>} make
   */
  function offer(id, name, make) {
    const button = byId(id);
    button.onclick = async () => {
      if (button.ariaBusy) return;
      const label = button.textContent;
      Object.assign(button, { ariaBusy: "true", textContent: "Preparing…" });
      try {
        await reporting(/** @type {HTMLElement} */ (button.closest(".offer")), async () =>
          download(name(), await make()),
        );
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
  offer(
    "save-csv",
    () => "unrolled-trace.csv",
    () => file("csv", "text/csv"),
  );
  offer(
    "save-replay",
    () => "unrolled-replay.html",
    () => file("replay", "text/html", recording()),
  );
  byId("export").addEventListener("opened", () => session.player.pause());
  session.playerView.onBeat(follow);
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
