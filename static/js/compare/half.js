/** One model's half of the compare page: its menu, picture, caption and links. */

import { byId, element } from "../lib/dom.js";
import { fragmentOf, text } from "../lib/link.js";
import { ModelMenu } from "../models/menu.js";
import { Stage, viewportOf } from "../stage/stage.js";

// Two runs stand one above the other.
const LOWEST_PICTURE = 280;
const RUN_LINK = { sentence: text(""), model: text("auto") };

/**
 * The link to a run, beat by beat.
 * @param {"recurrent" | "feedforward"} page
 * @param {string} sentence
 * @param {string} model
 */
export function linkToRun(page, sentence, model) {
  return (
    (page === "recurrent" ? "./" : "./feedforward") + fragmentOf(RUN_LINK, { sentence, model })
  );
}

export class Half {
  #side;
  #figure;
  #stage;
  #menu;

  /** @param {"left" | "right"} side */
  constructor(side) {
    this.#side = side;
    this.#figure = byId(`${side}-figure`);
    this.#stage = new Stage(this.#figure);
    this.select = byId(side, HTMLSelectElement);
    this.#menu = new ModelMenu(this.select);
  }

  /** @returns {import("../server.js").Viewport} the picture's size in the server's units */
  viewport() {
    const viewport = viewportOf(this.#figure);
    return { ...viewport, height: Math.max(LOWEST_PICTURE, viewport.height) };
  }

  /**
   * @param {import("../server.js").ComparedModel} model
   * @param {string} ref the model as it was asked for
   * @param {Record<"a" | "b", string>} sentences
   */
  show({ name, title, page, headline, reason, note, picture }, ref, { a, b }) {
    const side = this.#side;
    this.#stage.fit(picture);
    this.#menu.show(ref, title);
    this.select.options[0].text = ref === "auto" ? `Automatic: ${title}` : "Automatic";
    byId(`${side}-caption`).replaceChildren(
      element("b", {}, headline),
      " ",
      element("span", {}, reason),
    );
    byId(`${side}-note`).textContent = note;
    for (const [letter, sentence] of Object.entries({ a, b })) {
      byId(`${side}-${letter}`, HTMLAnchorElement).href = linkToRun(page, sentence, name || ref);
    }
  }
}
