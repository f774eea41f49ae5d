/** Three rows, each with a model's menu, what it answers and a chart over the words. */

import { replot } from "../lib/charts.js";
import { byId, element, pageScale } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { keep, resolve } from "../models/library.js";
import { ModelMenu } from "../models/menu.js";
import { linkToRun } from "./half.js";

/**
 * @import { ComparedCell, ModelFile } from "../server.js"
 * @typedef {Record<(typeof SLOTS)[number], string>} Picks
 */

export const SLOTS = /** @type {const} */ (["first", "second", "third"]);
const NARROWEST_CHART = 200;
const WIDEST_CHART = 4000;

export const selects = SLOTS.map((slot) => byId(slot, HTMLSelectElement));
const menus = selects.map((select) => new ModelMenu(select));

/**
 * What the server needs to fill the rows.
 * @param {Picks} picks
 */
export async function lanesRequest(picks) {
  const models = await Promise.all(SLOTS.map((slot) => resolve(picks[slot])));
  const width = Math.floor(byId("first-chart").clientWidth / pageScale());
  return { models, width: clamp(width, NARROWEST_CHART, WIDEST_CHART) };
}

/**
 * @param {{sentence: string, cells: ComparedCell[], trained?: ModelFile[]}} reply
 * trained: the networks of a race that is over
 * @param {Picks} picks
 */
export function showLanes({ sentence, cells, trained = [] }, picks) {
  cells.forEach(({ name, title, headline, reason, chart }, place) => {
    const slot = SLOTS[place];
    const automatic = picks[slot] === "auto";
    const racing = automatic && !name;
    menus[place].show(picks[slot], title);
    const offered = automatic ? `${racing ? "" : "Auto: "}${title}` : "Automatic";
    if (selects[place].options[0].text !== offered) selects[place].options[0].text = offered;
    byId(`${slot}-caption`).replaceChildren(
      element("b", {}, headline),
      " ",
      element("span", {}, reason),
    );
    const href = linkToRun("recurrent", sentence, name || picks[slot]);
    Object.assign(byId(`${slot}-run`), { href, hidden: racing });
    // A network is stored only for someone who goes to see it.
    const onclick = async () => {
      const { ref } = await keep(trained[place], { listed: false });
      location.assign(linkToRun("recurrent", sentence, ref));
    };
    Object.assign(byId(`${slot}-trained`), { onclick, hidden: !racing, disabled: !trained[place] });
    replot(byId(`${slot}-chart`), chart);
  });
  byId("cells").dataset.sentence = sentence;
}
