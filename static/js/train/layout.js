/** How a file was read, as controls that change it, over the first rows as they were understood. */

import { byId, element, within } from "../lib/dom.js";

/** @import { Layout, Overview } from "../server.js" */

/** @param {string} id */
const select = (id) => byId(id, HTMLSelectElement);

/**
 * @param {(change: (chosen: Partial<Layout>) => Partial<Layout>) => void} choose
 * given how to amend the user's choices
 */
export function bindLayout(choose) {
  /**
   * @type {(id: string, amend: (value: string, chosen: Partial<Layout>) => Partial<Layout>) => void}
   */
  const on = (id, amend) => {
    select(id).onchange = () => choose((chosen) => amend(select(id).value, chosen));
  };
  // Another sheet or separator makes another table, in which the later choices mean nothing.
  on("sheet", (sheet) => ({ sheet }));
  on("separator", (separator, { encoding }) => ({ encoding, separator }));
  on("encoding", (encoding, chosen) => ({ ...chosen, encoding }));
  on("by", (by, chosen) => ({ ...chosen, by: by === "words" ? "words" : "letters" }));
  on("header-row", (row, chosen) => ({ ...chosen, header_row: Number(row) }));
  on("text-column", (place, chosen) => withColumn(chosen, "text_column", Number(place)));
  on("label-column", (place, chosen) => withColumn(chosen, "label_column", Number(place)));
  byId("rivals").onclick = (event) => {
    const place = within(event, "button")?.getAttribute("value");
    if (place) choose((chosen) => withColumn(chosen, "label_column", Number(place)));
  };
}

/**
 * Taking the other's column leaves that one to be found afresh.
 * @param {Partial<Layout>} chosen
 * @param {"text_column" | "label_column"} role
 * @param {number} place
 * @returns {Partial<Layout>}
 */
function withColumn(chosen, role, place) {
  const other = role === "text_column" ? "label_column" : "text_column";
  return { ...chosen, [role]: place, [other]: chosen[other] === place ? null : chosen[other] };
}

/**
 * @param {Overview | null} overview
 * @param {{builtIn: boolean, chosen: Partial<Layout>}} options
 * a built-in set leaves nothing to choose but what to write by
 */
export function showLayout(overview, { builtIn, chosen }) {
  for (const label of byId("layout").querySelectorAll("label")) label.hidden = true;
  byId("rivals").replaceChildren();
  byId("preview").replaceChildren();
  if (!overview) return;
  showPreview(overview);
  if (overview.taken.by) show("by", overview.taken.by);
  if (builtIn) return;
  const { taken, sheets, top_rows, columns, rivals } = overview;
  if (taken.sheet !== null)
    show(
      "sheet",
      taken.sheet,
      sheets.map((sheet) => new Option(sheet, sheet)),
    );
  if (taken.separator !== null) show("separator", taken.separator);
  // A file that reads as Unicode is in no doubt.
  if (taken.encoding && (chosen.encoding || !/^(utf|ascii)/.test(taken.encoding)))
    showEncoding(taken.encoding);
  if (top_rows.length) {
    const rows = top_rows.map(
      ([number, cells]) => new Option(`${number}: ${cells}`, String(number)),
    );
    show("header-row", taken.header_row, [new Option("None", "0"), ...rows]);
  }
  if (columns.length > 1) {
    const options = () => columns.map(({ place, name }) => new Option(name, String(place)));
    show("text-column", taken.text_column, options());
    show("label-column", taken.label_column, options());
  }
  for (const { place, name, values } of rivals.map((rival) => columns[rival])) {
    const properties = {
      type: /** @type {const} */ ("button"),
      className: "small",
      value: String(place),
      title: values,
    };
    byId("rivals").append(
      element("button", properties, element("b", {}, element("bdi", {}, name)), `: ${values}`),
    );
  }
}

/**
 * @param {string} id
 * @param {string | number | null} value
 * @param {HTMLOptionElement[]} [options] unless the page came with them
 */
function show(id, value, options) {
  const control = select(id);
  if (options) control.replaceChildren(...options);
  if (value === null) control.prepend(Object.assign(new Option("Choose…", ""), { disabled: true }));
  control.value = String(value ?? "");
  control.title = control.selectedOptions[0]?.text ?? "";
  /** @type {HTMLElement} */ (control.closest("label")).hidden = false;
}

/** @param {string} encoding which may be one that the page does not list */
function showEncoding(encoding) {
  const control = select("encoding");
  if (![...control.options].some(({ value }) => value === encoding))
    control.append(new Option(encoding, encoding));
  show("encoding", encoding);
}

/** @param {Overview} overview */
function showPreview({ taken, columns, previewed, preview }) {
  /** @type {(text: string, k: number) => HTMLElement} */
  const cell = (text, k) => {
    const shown = element("td", { title: text, dir: "auto" }, text);
    shown.classList.toggle("text", previewed[k] === taken.text_column);
    shown.classList.toggle("label", previewed[k] === taken.label_column);
    return shown;
  };
  if (previewed.length > 2) {
    const names = previewed.map((place, k) => cell(columns[place].name, k));
    byId("preview").append(element("tr", { className: "names" }, ...names));
  }
  byId("preview").append(...preview.map((row) => element("tr", {}, ...row.map(cell))));
}
