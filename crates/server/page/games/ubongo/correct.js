// Tapping in a board that the camera misread, or did not read.

import { act } from "../../lib/api.js";
import { button, dialog, fill, h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";
import { cellsOf } from "./drawings.js";
import { play } from "./play.js";

const [AREA_GRID, TILE_GRID, MAX_TILES] = [7, 5, 8];

/**
 * A grid of squares to tap, holding `rows` at `margin` from its corner.
 * @param {string} label
 * @param {string[]} rows
 * @param {number} least
 * @param {number} margin
 * @param {() => void} change
 */
function grid(label, rows, least, margin, change) {
  const side = Math.max(least, rows.length + 2 * margin, (rows[0]?.length ?? 0) + 2 * margin);
  const marks = Array.from({ length: side }, () => Array(side).fill("."));
  for (const [x, y] of cellsOf(rows)) marks[y + margin][x + margin] = "#";
  const squares = marks.flatMap((row, y) =>
    row.map((mark, x) => {
      const onclick = () => {
        row[x] = row[x] === "#" ? "." : "#";
        square.ariaPressed = String(row[x] === "#");
        change();
      };
      const name = t("{label}, row {row}, column {column}", { label, row: y + 1, column: x + 1 });
      const square = h("button", { type: "button", "aria-label": name, "aria-pressed": mark === "#", onclick });
      return square;
    }),
  );
  const element = h("div", { class: "squares", role: "group", "aria-label": label }, squares);
  element.style.setProperty("--side", String(side));
  const cells = () => cellsOf(marks.map((row) => row.join("")));
  /** The shape, and where its corner lies from the one that the grid began with. */
  const read = () => {
    const [xs, ys] = [0, 1].map((axis) => cells().map((cell) => cell[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const kept = marks.slice(top, Math.max(...ys) + 1).map((row) => row.slice(left, Math.max(...xs) + 1).join(""));
    return { rows: kept, shift: [left - margin, top - margin] };
  };
  return { element, read, size: () => cells().length };
}

/**
 * @param {number} player
 * @param {string} name
 * @param {import("./play.js").Puzzle | null} puzzle As it was read.
 * @param {boolean} isWatched
 */
export function correctDialog(player, name, puzzle, isWatched) {
  const about = { player, round: play().round, read_as: isWatched ? puzzle?.area : null };
  const [count, tileGrids] = [h("p", { role: "status" }), h("div", { class: "row tile-grids" })];
  const recount = () => {
    const covered = tiles.reduce((sum, tile) => sum + tile.size(), 0);
    fill(count, t("The area has {area} squares, and the tiles have {covered}.", { area: area.size(), covered }));
  };
  const area = grid(t("Area"), puzzle?.area ?? [], AREA_GRID, 1, recount);
  /** @type {ReturnType<typeof grid>[]} */
  const tiles = [];
  /** @param {string[]} rows */
  const addTile = (rows) => {
    if (tiles.length === MAX_TILES) return;
    tiles.push(grid(t("Tile {number}", { number: tiles.length + 1 }), rows, TILE_GRID, 0, recount));
    fill(
      tileGrids,
      tiles.map((tile) => tile.element),
    );
  };
  for (const rows of puzzle?.tiles?.map((tile) => tile.rows) ?? [[], [], []]) addTile(rows);
  recount();

  const save = async () => {
    if (area.size() === 0) throw new Error(t("First tap the squares of the pale area."));
    const { rows, shift } = area.read();
    const used = tiles.filter((tile) => tile.size() > 0).map((tile) => tile.read().rows);
    await act("correct", { ...about, area: rows, tiles: used, shift: isWatched ? shift : null });
    box.close();
  };
  const box = dialog(
    t("Correct the board of {name}", { name }),
    h(
      "div",
      { class: "correcting" },
      h("div", { class: "stack" }, h("h3", {}, t("Tap the pale area")), area.element),
      h("div", { class: "stack" }, h("h3", {}, t("Tap each tile, or clear one to drop it")), tileGrids),
    ),
    count,
    h(
      "div",
      { class: "row" },
      button(t("Use this board"), save, { icon: "check", class: "primary" }),
      button(t("Add a tile"), () => addTile([]), { icon: "plus" }),
    ),
  );
}
