// The crib sheet: the words, the gestures and the club.

import { button, dialog, h } from "../../lib/dom.js";

const WORDS = [
  ["Ungungu", "take the part", "put it away"],
  ["Karungu", "rotate it", "tilt it"],
  ["Konguku", "raise it", "lower it"],
  ["Manungu", "to the front", "to the back"],
  ["Akungu", "stand it up", "lay it flat"],
  ["Kaghingu", "to the left", "to the right"],
];
const GESTURES = [
  ["red triangle", "hands together above the head"],
  ["blue cylinder", "clap hands on the thighs"],
  ["green column", "swing the hips"],
  ["white cylinder", "stomp the feet"],
  ["grey slab", "shrug the shoulders"],
  ["yellow column", "tilt the head sideways"],
];
const CLUB =
  "The club: one light tap means right. Two mean wrong, so undo the last step. Taps on your own head cancel an order.";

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
      "Crib sheet",
      h("div", { class: "columns" }, sheet(["Word", "Once", "Twice"], WORDS), sheet(["Part", "Gesture"], GESTURES)),
      h("p", {}, CLUB),
    );
  return button("Crib sheet", show, { icon: "book" });
}
