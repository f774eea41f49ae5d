/** The offline copy: the server's frames, joined with the page's own scripts and styles. */

import { base64 } from "../lib/base64.js";
import { Unreachable, post } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { reelOf } from "../player/reel.js";

/** @import { Job } from "../lib/job.js" */
/** @import { RecordedRun } from "../player/reel.js" */
/** @import { OutlinePiece, Shell, Shot } from "../server.js" */

const SCRIPTS = new URL("../", import.meta.url).href;
const SHEETS = "base network player working sums timeline projector present phone viewer";
const RELATIVE_MODULE = /"(\.\.?\/[^"]+\.js)"/g;
const DOC_COMMENT = /^ *\/\*\*(?:(?!\*\/)[^])*\*\/\n/gm;
// Users' text is escaped, so it cannot hold one of these.
const GAP = /<!--(\w+)-->/;

/**
 * @param {Job} job
 * @param {object} recipe with the viewport that is on screen
 * @param {string[]} inputs
 */
export async function offlineCopy(job, recipe, inputs) {
  /** @type {OutlinePiece[]} */
  const runs = [];
  for await (const run of job.pieces("export/replay/outlines", { ...recipe, inputs }, 0))
    runs.push(run);
  const beats = runs.reduce((sum, run) => sum + run.outline.seconds.length, 0);
  /** @type {Shell} */
  const { html } = await job.step(() => post("export/replay/shell", { inputs, beats }));
  const recording = [];
  for (const run of runs)
    recording.push(await record(job, recipe, run, run.outline.seconds.length / beats));
  /** @type {Record<string, string>} */
  const parts = { ...(await job.step(ownFiles)), recording: await packed(recording) };
  const joined = html.split(GAP).map((text, k) => (k % 2 ? parts[text] : text));
  return new Blob(joined, { type: "text/html" });
}

/**
 * @param {Job} job
 * @param {object} recipe
 * @param {OutlinePiece} run
 * @param {number} share of the whole work
 * @returns {Promise<RecordedRun>}
 */
async function record(job, recipe, { text, outline }, share) {
  /** @type {Shot[][]} */
  const stages = [];
  for await (const { shots } of job.pieces("export/replay/shots", { ...recipe, text }, share))
    for (const shot of shots) (stages[shot.stage] ??= []).push(shot);
  return {
    text,
    outline,
    viewports: stages.map((shots) => reelOf(shots.map((shot) => shot.frame))),
    predicting: stages.map((shots) => shots.flatMap((shot) => shot.predicting ?? [])),
  };
}

/** @param {RecordedRun[]} recording */
async function packed(recording) {
  const json = new Blob([JSON.stringify(recording)]).stream();
  return base64(await new Response(json.pipeThrough(new CompressionStream("gzip"))).blob());
}

async function ownFiles() {
  const modules = (byId("save-replay").dataset.modules ?? "").split(" ");
  const [imports, sheets, plotly] = await Promise.all([
    Promise.all(modules.map(async (name) => [name, await scriptUrl(await bareModule(name))])),
    Promise.all(SHEETS.split(" ").map((sheet) => fetched(`${SCRIPTS}../css/${sheet}.css`))),
    fetched(byId("plotly", HTMLScriptElement).src).then(scriptUrl),
  ]);
  return {
    imports: JSON.stringify({ imports: Object.fromEntries(imports) }),
    styles: sheets.join("\n"),
    plotly,
  };
}

/**
 * A data: URL has no neighbours, so a module imports the others by their names in the import map.
 * @param {string} name its path from `js/`
 */
async function bareModule(name) {
  const source = await fetched(SCRIPTS + name);
  return source
    .replaceAll(DOC_COMMENT, "")
    .replaceAll(
      RELATIVE_MODULE,
      (_, path) => `"${new URL(path, SCRIPTS + name).href.slice(SCRIPTS.length)}"`,
    );
}

/** @param {string} url */
async function fetched(url) {
  try {
    const response = await fetch(url);
    if (response.ok) return await response.text();
  } catch {
    // The same to the user as an answer that is not the file.
  }
  throw new Unreachable();
}

/** @param {string} source */
async function scriptUrl(source) {
  return `data:text/javascript;charset=utf-8;base64,${await base64(new Blob([source]))}`;
}
