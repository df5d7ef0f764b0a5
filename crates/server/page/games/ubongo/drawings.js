// Gems, tiles and the hourglass.

import { h, svg } from "../../lib/dom.js";
import { t } from "../../lib/words.js";

/** The original game's die, in the order of a board's rows. */
export const DIE_FACES = /** @type {const} */ (["shield", "hand", "antelope", "snake", "elephant", "mask"]);

/** @param {number | string} count */
export function gems(count) {
  return h("span", { class: "points" }, h("img", { src: "art/gem.svg", alt: t("gems:") }), count);
}

/** @param {string[]} rows */
export function cellsOf(rows) {
  return rows.flatMap((row, y) => [...row].flatMap((mark, x) => (mark === "#" ? [[x, y]] : [])));
}

/**
 * A shape whose cells are `--cell` wide.
 * @param {string[]} rows
 * @param {(x: number, y: number) => string} paint
 */
export function shape(rows, paint) {
  const [width, height, cells] = [rows[0].length + 0.2, rows.length + 0.2, cellsOf(rows)];
  const squares = cells.map(([x, y]) => svg("rect", { x, y, width: 1, height: 1, rx: 0.1, fill: paint(x, y) }));
  const look = { class: "shape", viewBox: `-0.1 -0.1 ${width} ${height}`, role: "img" };
  const element = svg("svg", { ...look, "aria-label": t("{count} squares", { count: cells.length }) }, squares);
  element.style.width = `calc(${width} * var(--cell))`;
  return element;
}

let hourglasses = 0;

export function hourglass() {
  const GLASS = "M14 8h52c0 30-22 34-22 47s22 17 22 47H14c0-30 22-34 22-47S14 38 14 8z";
  const id = `glass-${hourglasses++}`;
  const [upper, lower] = [svg("rect", { width: 80 }), svg("rect", { width: 80 })];
  const trickle = svg("rect", { x: 39, y: 54, width: 2, height: 48 });
  const element = svg(
    "svg",
    { class: "hourglass", viewBox: "0 0 80 110", "aria-hidden": true },
    svg("clipPath", { id }, svg("path", { d: GLASS })),
    svg("path", { d: GLASS, fill: "#fff" }),
    svg("g", { "clip-path": `url(#${id})`, fill: "#f5b32f" }, upper, lower, trickle),
    svg("path", { d: GLASS, fill: "none", stroke: "#6b5b45", "stroke-width": 2.5 }),
    svg("path", { d: "M9 5h62M9 105h62", stroke: "#8a5426", "stroke-width": 8, "stroke-linecap": "round" }),
  );
  /**
   * @param {number} left The share of the sand that is still above.
   * @param {boolean} runs
   */
  const pour = (left, runs) => {
    const [above, below] = [38 * Math.sqrt(left), 38 * (1 - Math.sqrt(left))];
    upper.setAttribute("y", String(55 - above));
    upper.setAttribute("height", String(above));
    lower.setAttribute("y", String(102 - below));
    lower.setAttribute("height", String(below));
    trickle.style.opacity = runs && left > 0 ? "1" : "0";
  };
  return { element, pour };
}
