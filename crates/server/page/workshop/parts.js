// Measuring the parts, by camera or by ruler. Both fill one form, and nothing is kept until it is saved.

import { get, post } from "../lib/api.js";
import { confirmFirst, finishAt, guardWork } from "../lib/confirm.js";
import { button, fill, h } from "../lib/dom.js";
import { checkNumbers, field, select } from "../lib/forms.js";
import { partWord, t } from "../lib/words.js";
import { address, api, goodNews, heading, partIcon, partTitle, warning } from "./common.js";
import { photoForm, photoSource } from "./looking.js";

/** @typedef {import("./common.js").Part} Part */

/** @type {Record<Part["shape"], Record<string, number[]>>} What a ruler measures, and the axes that it sets. */
const MEASURES = {
  slab: { [t("Length")]: [0], [t("Width")]: [1], [t("Thickness")]: [2] },
  column: { [t("Length")]: [2], [t("Width")]: [0], [t("Depth")]: [1] },
  cylinder: { [t("Length")]: [2], [t("Diameter")]: [0, 1] },
  triangle: { [t("Base")]: [0], [t("Height")]: [2], [t("Thickness")]: [1] },
};
const CARDS_NEED_IT = t("Once you save, a deck whose cards use it cannot be played until it is added again.");
const COLOURS = ["red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "white", "grey", "black"];

/** @type {(millimetres: number) => number} */
const toTenths = (millimetres) => Math.round(millimetres * 10) / 10;

/** @param {Part} part */
export function sizeWords({ shape, size }) {
  const lengths = Object.values(MEASURES[shape]).map(([axis]) => toTenths(size[axis]));
  return `${lengths.join(" × ")} mm`;
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export async function showParts(root, signal) {
  /** @type {{parts: Part[], box_parts: Part[]}} */
  const inUse = await get(api("parts"));
  let { parts } = inUse;
  const opened = JSON.stringify(parts);
  if (!signal.aborted) guardWork(() => JSON.stringify(parts) !== opened);
  const [rows, outcome] = [h("div", { class: "stack" }), h("div", { class: "stack" })];

  /** @param {Part[]} next */
  const showRows = (next) => {
    parts = next;
    const drop = (/** @type {Part} */ part) =>
      confirmFirst(t("Remove the {part}?", { part: partTitle(part) }), CARDS_NEED_IT, t("Remove it"), () =>
        showRows(parts.filter((other) => other !== part)),
      );
    const isOwnSet = others.open && parts.length > 1;
    fill(
      rows,
      parts.map((part) => partRow(part, isOwnSet && (() => drop(part)))),
    );
  };
  /** @param {import("./looking.js").Photo} photo */
  const measure = async (photo) => {
    const form = photoForm([photo]);
    form.append("parts", JSON.stringify(parts));
    /** @type {{parts: Part[], unseen: number[], has_scale: boolean}} */
    const measured = await post(api("measure"), form);
    showRows(measured.parts);
    const unseen = measured.unseen.map((index) => partTitle(parts[index])).join(", ");
    fill(
      outcome,
      unseen
        ? warning(
            t("Not found, so left as they were: {unseen}. Lay them further apart and try again, or use a ruler.", {
              unseen,
            }),
          )
        : goodNews(t("All parts are measured. Look the sizes over, and save them.")),
      !measured.has_scale &&
        h(
          "small",
          {},
          t(
            "Only the proportions are true, since nothing of known size was in the picture. That is enough for judging.",
          ),
        ),
    );
  };
  /** @param {Event} event */
  const save = async (event) => {
    event.preventDefault();
    if (!checkNumbers(rows)) return;
    await post(api("parts"), parts);
    finishAt(address());
  };
  const reset = () =>
    confirmFirst(t("Back to the box's parts?"), t("Your own parts and sizes leave this form."), t("Go back"), () =>
      showRows(structuredClone(inUse.box_parts)),
    );
  const others = h(
    "details",
    { ontoggle: () => showRows(parts) },
    h("summary", {}, t("Play with other blocks")),
    h(
      "div",
      { class: "row" },
      partAdder((shape, colour) => showRows([...parts, newPart(parts, shape, colour)])),
      button(t("Back to the box's parts"), reset, { icon: "undo" }),
    ),
  );
  showRows(parts);

  const byCamera = h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("With the camera")),
    h("p", {}, t("Lay the parts on the table, a hand's width apart. Point the camera down at them at a slant.")),
    photoSource(signal, t("Measure"), measure),
    h("small", {}, t("For true millimetres, calibrate the camera, or lay the calibration sheet beside the parts.")),
    outcome,
  );
  const byRuler = h(
    "form",
    { class: "panel stack", novalidate: true, onsubmit: save },
    h("h2", {}, t("With a ruler, in millimetres")),
    rows,
    others,
    h("button", { class: "primary" }, t("Save the parts")),
  );
  fill(root, heading(t("Measure the parts"), address()), h("div", { class: "columns" }, byCamera, byRuler));
}

/**
 * @param {Part} part Changed as its fields are.
 * @param {false | (() => void)} remove
 */
function partRow(part, remove) {
  const fields = Object.entries(MEASURES[part.shape]).map(([label, axes]) => {
    const oninput = () => {
      for (const axis of axes) part.size[axis] = input.valueAsNumber;
    };
    const limits = { min: 0.1, max: 1000, step: "any", required: true };
    const input = h("input", { type: "number", value: toTenths(part.size[axes[0]]), ...limits, oninput });
    return field(label, input);
  });
  const title = partTitle(part);
  return h(
    "div",
    { class: "part-row", role: "group", "aria-label": title },
    h(
      "b",
      {},
      partIcon(part),
      title,
      remove &&
        button("", remove, { icon: "trash", class: "quiet", "aria-label": t("Remove {name}", { name: title }) }),
    ),
    fields,
  );
}

/** @param {(shape: Part["shape"], colour: string) => void} add */
function partAdder(add) {
  const [colour, shape] = [COLOURS, Object.keys(MEASURES)].map((words) =>
    select(
      words.map((word) => [word, partWord(word)]),
      undefined,
    ),
  );
  [colour.ariaLabel, shape.ariaLabel] = [t("Colour"), t("Shape")];
  const press = () => add(/** @type {Part["shape"]} */ (shape.value), colour.value);
  return [colour, shape, button(t("Add"), press, { icon: "plus" })];
}

/**
 * @param {Part[]} parts
 * @param {Part["shape"]} shape
 * @param {string} colour
 * @returns {Part}
 */
function newPart(parts, shape, colour) {
  let name = colour;
  for (let number = 2; parts.some((part) => part.name === name); number++) name = `${colour}-${number}`;
  const size = [...(parts.findLast((part) => part.shape === shape)?.size ?? [30, 30, 30])];
  const ink = parts.find((part) => part.colour === colour)?.ink ?? [241, 231, 210];
  return { name, shape, size, colour, paint: null, ink };
}
