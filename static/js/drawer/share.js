/** Share: the state as a link, a QR code and an embed. */

import { sharedQuery } from "../lessons/address.js";
import { isStaticSite, post } from "../lib/api.js";
import { copy } from "../lib/copy.js";
import { byId, element, within } from "../lib/dom.js";
import { reporting } from "../lib/problems.js";

/** @import { Shared } from "../server.js" */

const SETTLE_MS = 150;

/**
 * The link to another view of the same network page, such as its slides.
 * @param {string} view
 * @param {string} fragment
 * @param {string} [base]
 */
export function linkTo(view, fragment, base = location.href) {
  const query = document.body.dataset.page === "feedforward" ? "?network=feedforward" : "";
  return new URL(view + query + fragment, base).href;
}

/**
 * @param {() => string | null} onScreen the fragment of what the page shows, once it shows anything
 * @returns {() => void} to be called when that changes
 */
export function bindShare(onScreen) {
  const section = byId("share");
  const here = location.origin + location.pathname;
  let page = here;
  let described = "";
  let timer = 0;

  function writeLinks() {
    byId("share-link", HTMLInputElement).value = page + sharedQuery() + described;
    if (!section.querySelector("#embed-link")) return;
    // Such a network is in this browser only, so its embed would work for nobody else.
    byId("embedding").hidden = described.includes("model=saved:");
    const src = linkTo("embed", described, page);
    const frame = element("iframe", {
      src,
      title: "A neural network, step by step",
      width: "100%",
      height: "480",
    });
    byId("embed-link", HTMLInputElement).value = src;
    byId("embed-code", HTMLTextAreaElement).value = frame.outerHTML;
  }

  async function describe() {
    const fragment = described;
    /** @type {Shared} */
    const shared = await post("share", { page: here, fragment: sharedQuery() + fragment });
    if (fragment !== described) return;
    page = shared.page;
    writeLinks();
    const reach = shared.reach === "loopback" && isStaticSite() ? "preview" : shared.reach;
    for (const note of section.querySelectorAll("[data-reach]")) {
      note.toggleAttribute("hidden", note.getAttribute("data-reach") !== reach);
    }
    const others = shared.other_hosts.join(", ");
    byId("share-hosts").textContent =
      others && `If they cannot connect, try its other addresses: ${others}.`;
    const words = shared.command.split(/(?<= )/).map((word) => element("span", {}, word));
    byId("share-command").replaceChildren(...words);
    Object.assign(byId("share-problem"), { textContent: shared.problem, hidden: !shared.problem });
    byId("enlarge-qr").hidden = !shared.qr;
    if (shared.qr) for (const image of section.querySelectorAll("img")) image.src = shared.qr;
  }

  function follow() {
    const fragment = section.offsetParent && onScreen();
    if (!fragment || fragment === described) return;
    described = fragment;
    byId("share-status").textContent = "";
    writeLinks();
    clearTimeout(timer);
    timer = setTimeout(async () => {
      await reporting(section, describe);
      // The code on screen would be that of an earlier state.
      if (section.querySelector(".problem")?.textContent) byId("enlarge-qr").hidden = true;
    }, SETTLE_MS);
  }

  section.addEventListener("opened", () => {
    described = "";
    follow();
  });
  section.onclick = (event) => {
    const button = within(event, "[data-copies]");
    if (button) byId("share-status").textContent = copy(byId(button.dataset.copies ?? ""));
  };
  byId("enlarge-qr").onclick = () => byId("large-qr", HTMLDialogElement).showModal();
  return follow;
}
