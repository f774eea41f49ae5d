/** The stage, the working and the timeline, with the player that drives them. */

import { fill } from "../lib/charts.js";
import { byId, element, pageScale } from "../lib/dom.js";
import { Stage, viewportOf } from "../stage/stage.js";
import { bindKeys } from "./keys.js";
import { Player } from "./player.js";
import { Timeline } from "./timeline.js";

/** @import { Badge, Frame, Viewport } from "../server.js" */

export class PlayerView {
  stage = new Stage(byId("figure"));
  /** The sentence as it was typed. */
  sentence = "";
  /** Whether a picture that was laid out for another viewport may grow to fill this one. */
  growsToFit = false;
  #timeline;
  /** @type {(() => void)[]} */
  #listeners = [];

  constructor() {
    this.player = new Player({
      draw: (frame, hurried) => this.#draw(frame, hurried),
      move: (progress) => this.stage.move(progress),
      update: () => {
        // Listeners may show or hide buttons, which changes the scrubber's width.
        for (const listener of this.#listeners) listener();
        this.#timeline.update();
      },
    });
    this.#timeline = new Timeline(this.player);
    bindKeys(this.player);
  }

  /** @param {() => void} listener called when the beat or the playing changes */
  onBeat(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Badges can take a line from the stage, so they go up before a picture is fitted to it.
   * @param {Badge[]} badges
   */
  showBadges(badges) {
    byId("badges").replaceChildren(
      ...badges.map(({ name, text }) => element("b", { id: name, className: "badge" }, text)),
    );
  }

  /**
   * The stage's size in the server's units.
   * @param {Viewport["view"]} view
   * @returns {Viewport}
   */
  viewport(view) {
    return viewportOf(byId("stage"), view);
  }

  /**
   * @param {Frame} frame
   * @param {boolean} hurried
   */
  #draw({ beat, caption, working, picture, selected, weight, question }, hurried) {
    const stage = byId("stage");
    const fitting = Math.min(
      stage.clientWidth / picture.width,
      stage.clientHeight / picture.height,
    );
    this.stage.draw(picture, this.growsToFit ? fitting : Math.min(pageScale(), fitting), hurried);
    if (this.player.asking) this.stage.hold();
    document.getElementById("poster")?.remove();
    byId("explanation").classList.toggle("opening", false);
    byId("caption").textContent = this.player.asking ? question : caption;
    byId("explanation").classList.toggle("asking", this.player.asking);
    byId("explanation").classList.toggle("picked", selected !== null);
    byId("explanation").classList.toggle("editing", weight !== null);
    fill(byId("working"), working);
    byId("view").hidden = !picture.one_view;
    Object.assign(stage.dataset, {
      sentence: this.sentence,
      beat,
      beats: this.player.storyboard?.length,
    });
    return this.stage.seconds;
  }
}
