// The crib sheet: the words, the gestures and the club.

import { button, dialog, h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";

const WORDS = [
  ["Ungungu", t("take the part"), t("put it away")],
  ["Karungu", t("rotate it"), t("tilt it")],
  ["Konguku", t("raise it"), t("lower it")],
  ["Manungu", t("to the front"), t("to the back")],
  ["Akungu", t("stand it up"), t("lay it flat")],
  ["Kaghingu", t("to the left"), t("to the right")],
];
const GESTURES = [
  [t("red triangle"), t("hands together above the head")],
  [t("blue cylinder"), t("clap hands on the thighs")],
  [t("green column"), t("swing the hips")],
  [t("white cylinder"), t("stomp the feet")],
  [t("grey slab"), t("shrug the shoulders")],
  [t("yellow column"), t("tilt the head sideways")],
];
const CLUB = t(
  "The club: one light tap means right. Two mean wrong, so undo the last step. Taps on your own head cancel an order.",
);

/**
 * @param {string[]} heads
 * @param {string[][]} rows
 */
function sheet(heads, rows) {
  const row = (/** @type {string[]} */ [first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "tr",
    {},
    heads.map((text) => h("th", { scope: "col" }, text)),
  );
  return h("table", { class: "crib" }, h("thead", {}, head), h("tbody", {}, rows.map(row)));
}

export function cribButton() {
  const show = () =>
    dialog(
      t("Crib sheet"),
      h(
        "div",
        { class: "columns" },
        sheet([t("Word"), t("Once"), t("Twice")], WORDS),
        sheet([t("Part"), t("Gesture")], GESTURES),
      ),
      h("p", {}, CLUB),
    );
  return button(t("Crib sheet"), show, { icon: "book" });
}
