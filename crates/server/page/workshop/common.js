// What the workshop's screens share.

import { button, h, svg } from "../lib/dom.js";
import { refusedBeside } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { partWord, t } from "../lib/words.js";

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {"column" | "cylinder" | "triangle" | "slab"} shape
 * @property {number[]} size
 * @property {string} colour
 * @property {number[] | null} paint
 * @property {number[]} ink
 *
 * @typedef {{name: string, centre: number[], rotation: number[]}} Piece A part in its place. The rotation is x, y, z, w.
 * @typedef {{pieces: Piece[], scene: import("./painter.js").Scene, stands: boolean}} Draft
 * @typedef {{name: string, points: number, svg: string}} CardFace
 * @typedef {{cards: CardFace[], trouble: string | null, falling: string | null, senders_parts: Part[] | null}} Deck
 */

/**
 * The address of one of the workshop's routes. An empty value is left out.
 * @param {string} route
 * @param {Record<string, string>} [query]
 */
export function api(route, query = {}) {
  return `api/workshop/${route}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
}

/** @param {string[]} steps */
export const address = (...steps) => ["#workshop", ...steps.map(encodeURIComponent)].join("/");

/** @type {(count: number) => string} */
export const cardCount = (count) => (count === 1 ? t("1 card") : t("{count} cards", { count }));

/**
 * A screen's title, after a link back.
 * @param {string} title
 * @param {string} back
 * @param {import("../lib/dom.js").Child[]} tools
 */
export function heading(title, back, ...tools) {
  const link = h("a", { class: "button quiet", href: back, "aria-label": t("Back") }, icon("back"));
  return h("div", { class: "row heading" }, link, h("h1", {}, title), ...tools);
}

/**
 * @param {string} label
 * @param {string} iconName
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function linkButton(label, iconName, attributes) {
  return h("a", { ...attributes, class: `button ${attributes.class ?? ""}` }, icon(iconName), label);
}

/**
 * @param {string} text
 * @param {Node | false} [remedy]
 */
export function warning(text, remedy) {
  return h("div", { class: "notice", role: "status" }, icon("warning"), h("p", {}, text), remedy);
}

/** @param {string} text */
export function goodNews(text) {
  return h("div", { class: "notice good", role: "status" }, icon("check"), h("p", {}, text));
}

/** @param {Part} part */
export function partTitle({ name, colour, shape }) {
  const title = t("{colour} {shape}", { colour: partWord(colour), shape: partWord(shape) });
  return name === colour ? title : `${title} (${name})`;
}

const OUTLINES = {
  column: "M7 7l3-4h8v14l-3 4H7zM7 7h8v14M15 7l3-4",
  cylinder: "M7 5c0-3 10-3 10 0v14c0 3-10 3-10 0zM7 5c0 3 10 3 10 0",
  triangle: "M1 19L10 7l4-2 9 12-4 2zM10 7l9 12",
  slab: "M1 15l7-8h15v2l-7 8H1zM1 15h15l7-8",
};

/** @param {Part} part */
export function partIcon({ shape, ink }) {
  const outline = svg("path", { d: OUTLINES[shape], fill: `rgb(${ink})` });
  return svg("svg", { class: "part-icon", viewBox: "0 0 24 24", "aria-hidden": true }, outline);
}

/**
 * "Card 7" for a deck's seventh card, or the next number that is free.
 * @param {{name: string}[]} cards
 */
export function nextName(cards) {
  let number = cards.length + 1;
  while (cards.some(({ name }) => name === t("Card {number}", { number }))) number++;
  return t("Card {number}", { number });
}

/**
 * A card's name, and one button for each number of points, which saves it.
 * @param {string} name
 * @param {(name: string, points: number) => unknown} save
 * @param {number} [had] The points that the card has now.
 */
export function saveRow(name, save, had) {
  const input = h("input", { value: name, maxlength: 100, "aria-label": t("Card's name") });
  /** @param {number} points */
  const saver = (points) =>
    button(t("{points} points", { points }), () => refusedBeside(input, () => save(input.value.trim(), points)), {
      class: had === undefined || had === points ? "primary" : "",
      key: points < 10 ? String(points) : undefined,
      "aria-label": t("Save for {points} points", { points }),
    });
  const savers = [...new Set([3, 4, 5, had ?? 3])].map(saver);
  return h("div", { class: "row save-row" }, h("b", {}, t("Save as")), input, h("div", { class: "row" }, savers));
}
