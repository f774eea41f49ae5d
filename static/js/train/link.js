/** The train page's own link: whether it is presented and, in a lesson, the state of the step. */

import { flag, text } from "../lib/link.js";

/** @type {import("../lib/link.js").Fields<{data: string, started: boolean, present: boolean}>} */
export const TRAIN_FIELDS = { data: text(""), started: flag, present: flag };
