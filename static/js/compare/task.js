/** The sliders and the seed, which gradient flow and the race share. */

import { byId } from "../lib/dom.js";

/** @import { Task } from "./state.js" */

const WRITTEN = {
  gap: (/** @type {number} */ words) => (words === 1 ? "1 word" : `${words} words`),
  loop: (/** @type {number} */ size) => `×${size}`,
  bias: (/** @type {number} */ bias) => String(bias).replace("-", "−"),
};
const SLIDERS = /** @type {(keyof typeof WRITTEN)[]} */ (Object.keys(WRITTEN));
const seed = byId("seed", HTMLInputElement);

/** @param {Task} task */
export function showTask(task) {
  for (const name of SLIDERS) {
    byId(name, HTMLInputElement).value = String(task[name]);
    byId(`${name}-shown`).textContent = WRITTEN[name](task[name]);
  }
  if (document.activeElement !== seed) seed.value = String(task.seed);
}

/**
 * @param {(patch: Partial<Task>) => void} change
 * @param {(patch: Partial<Task>) => void} drag called while a slider is on its way
 */
export function bindTask(change, drag) {
  for (const name of SLIDERS) {
    const slider = byId(name, HTMLInputElement);
    slider.oninput = () => {
      byId(`${name}-shown`).textContent = WRITTEN[name](slider.valueAsNumber);
      drag({ [name]: slider.valueAsNumber });
    };
    slider.onchange = () => change({ [name]: slider.valueAsNumber });
  }
  seed.onchange = () => {
    if (seed.reportValidity()) change({ seed: seed.valueAsNumber });
  };
  byId("task").onsubmit = (event) => event.preventDefault();
  byId("next-seed").onclick = () => {
    const last = seed.validity.valid ? seed.valueAsNumber : 0;
    seed.valueAsNumber = (last + 1) % (Number(seed.max) + 1);
    change({ seed: seed.valueAsNumber });
  };
}
