/** The stage, the caption, the working and the timeline, with the player that drives them. */

import { drawCharts, fill } from "../lib/charts.js";
import { byId, element, pageScale } from "../lib/dom.js";
import { Stage, viewportOf } from "../stage/stage.js";
import { showCaption } from "./caption.js";
import { bindKeys } from "./keys.js";
import { Player } from "./player.js";
import { retirePoster } from "./poster.js";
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
  /** @type {{picture: Frame["picture"], hurried: boolean, progress: number} | null} */
  #onStage = null;
  /** @type {Frame | null} */
  #frame = null;
  #subject = "";

  constructor() {
    this.player = new Player({
      draw: (frame, hurried) => this.#draw(frame, hurried),
      move: (progress) => {
        if (this.#onStage) this.#onStage.progress = progress;
        this.stage.move(progress);
        byId("explanation").classList.toggle("computing", progress < 1);
      },
      update: () => {
        if (this.#frame?.beat === this.player.beat) this.#narrate(this.#frame);
        for (const listener of this.#listeners) listener();
        this.#timeline.update();
      },
    });
    this.#timeline = new Timeline(this.player);
    bindKeys(this.player);
    addEventListener("themechange", () => this.#repaint());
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
   * Lay the page out for a state. That comes before asking, as pictures are made to measure.
   * @param {{present: boolean, arithmetic: boolean, backward?: boolean}} state
   */
  arrange({ present, arithmetic, backward }) {
    const { classList } = document.documentElement;
    const button = byId("arithmetic");
    const opening = arithmetic && button.ariaExpanded !== "true";
    classList.toggle("presenting", present);
    classList.toggle("arithmetic", arithmetic);
    // On a phone, the controls of gradient descent take a row from the stage.
    byId("descent").hidden = !backward;
    button.ariaExpanded = String(arithmetic);
    button.textContent = arithmetic ? "Hide the arithmetic" : "Show the arithmetic";
    if (!opening) return;
    drawCharts(byId("working"));
    this.reveal();
  }

  /** Where the page is taller than the window, scroll to the player. */
  reveal() {
    if (document.documentElement.scrollHeight > innerHeight) byId("player").scrollIntoView();
  }

  /**
   * What the picture is drawn for: the stage's size in the server's units, and how it is watched.
   * @param {{view: Viewport["view"], predict: boolean}} state
   * @returns {Viewport}
   */
  viewport({ view, predict }) {
    const stage = viewportOf(byId("stage"), view);
    const beside = Math.max(0, viewportOf(byId("explanation")).width - stage.width);
    return { ...stage, predicting: predict, beside };
  }

  /** Keep all of the picture in sight until one arrives that is made for a smaller stage. */
  shrinkToFit() {
    if (this.#onStage && fittingScale(this.#onStage.picture) < pageScale()) this.#repaint();
  }

  /** Draw the picture in hand again, as far on in its motion as it was. */
  #repaint() {
    if (!this.#onStage) return;
    const { picture, hurried, progress } = this.#onStage;
    this.#paint(picture, hurried);
    if (!this.player.asking) this.stage.move(progress);
  }

  /**
   * @param {Frame["picture"]} picture
   * @param {boolean} hurried
   */
  #paint(picture, hurried) {
    const fitting = fittingScale(picture);
    this.stage.draw(picture, this.growsToFit ? fitting : Math.min(pageScale(), fitting), hurried);
    if (this.player.asking) this.stage.hold();
  }

  /**
   * @param {Frame} frame
   * @param {boolean} hurried
   */
  #draw(frame, hurried) {
    const { beat, working, picture, selected, weight } = frame;
    const { asking } = this.player;
    this.#frame = frame;
    this.#onStage = { picture, hurried, progress: 0 };
    this.#paint(picture, hurried);
    const shownByPoster = retirePoster(!beat && this.sentence === document.body.dataset.sentence);
    for (const early of document.querySelectorAll(".opening")) early.classList.remove("opening");
    byId("explanation").classList.toggle("asking", asking);
    byId("explanation").classList.toggle("picked", selected !== null);
    byId("explanation").classList.toggle("editing", weight !== null);
    fill(byId("working"), working);
    // On a phone the arithmetic scrolls, and a new subject starts at its top.
    const subject = `${beat} ${selected}`;
    if (subject !== this.#subject) byId("sheet").scrollTop = 0;
    this.#subject = subject;
    copyTrueLabel();
    this.#narrate(frame);
    byId("view").hidden = !picture.one_view;
    Object.assign(byId("stage").dataset, {
      sentence: this.sentence,
      beat,
      beats: this.player.storyboard?.length,
    });
    return shownByPoster ? 0 : this.stage.seconds;
  }

  /** @param {Frame} frame */
  #narrate({ caption, detail, brief, question }) {
    if (this.player.asking && question) showCaption(question, "");
    else if (this.player.playing && brief) showCaption(brief, "");
    else showCaption(caption, detail);
  }
}

/**
 * The scale at which a picture would just fit the stage.
 * @param {Frame["picture"]} picture
 */
function fittingScale({ width, height }) {
  const { clientWidth, clientHeight } = byId("stage");
  return Math.min(clientWidth / width, clientHeight / height);
}

/** The working's controls for the true label also go beside the caption, for when it is closed. */
function copyTrueLabel() {
  const controls = [...byId("working").querySelectorAll("[data-target]")];
  byId("true-label").hidden = !controls.length;
  fill(byId("labels"), controls.map((control) => control.outerHTML).join(""));
}
