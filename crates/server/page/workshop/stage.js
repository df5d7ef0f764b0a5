// The editor's table, in perspective or from above. Parts are dragged on it.

import { fill, h, svg } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { ARROWS, onDrag, orbit } from "./card-view.js";
import {
  ballAround,
  bounds,
  cornersOf,
  distance,
  frontLabel,
  paint,
  pathThrough,
  plus,
  VIEW_BOX,
  viewpoint,
} from "./painter.js";

/** @typedef {import("./painter.js").Vector} Vector */
/** @typedef {import("./painter.js").Viewpoint} Viewpoint */
/** @typedef {import("./painter.js").Solid} Solid */

/** Millimetres between the spots to which a part snaps. */
const STEP = 5;
/** SVG units within which the middle of a top, or of two, pulls a part to it. */
const PULL = 11;
/** Tops whose heights differ by no more millimetres can carry one beam. */
const LEVEL_ENOUGH = 2.5;
/** Pixels that a pointer must move before a press becomes a drag. */
const SLOP = 4;
const GRID_LINES = [-4, -3, -2, -1, 0, 1, 2, 3, 4];

/** @param {Solid[]} solids */
const topsOf = (solids) =>
  solids.flatMap(({ faces }) => faces.filter(({ normal, round }) => normal[2] > 0.99 && !round));

/**
 * Where a part whose foot shows at `spot` is let go: over the top that shows there, or else over the table.
 * @param {Viewpoint} view
 * @param {Vector} spot
 * @param {Solid[]} bearers
 * @param {number} reach Of the table.
 */
function spotUnder(view, spot, bearers, reach) {
  const tops = topsOf(bearers).map(({ corners }) => bounds(corners));
  const middles = tops.map(({ middle }) => middle);
  const spans = middles.flatMap((one, rank) =>
    middles
      .slice(0, rank)
      .filter((other) => Math.abs(one[2] - other[2]) <= LEVEL_ENOUGH)
      .map((other) => bounds([one, other]).middle),
  );
  /** @param {Vector} point */
  const away = (point) => distance(view.project(point), spot);
  const [nearest] = [...middles, ...spans].sort((a, b) => away(a) - away(b));
  if (nearest && away(nearest) < PULL) return nearest;
  const hits = tops.flatMap(({ low, high }) => {
    const point = view.unproject(spot, high[2]);
    return [0, 1].every((axis) => low[axis] <= point[axis] && point[axis] <= high[axis]) ? [point] : [];
  });
  const [point] = [...hits.sort((a, b) => b[2] - a[2]), view.unproject(spot, 0)];
  return point.map((value) => Math.round(Math.max(-reach, Math.min(reach, value)) / STEP) * STEP);
}

/**
 * @param {import("./building.js").Building} building
 * @param {number} reach Millimetres from the table's middle to its edge.
 * @param {"perspective" | "above"} kind
 */
export function stage(building, reach, kind) {
  const isPlan = kind === "above";
  const ground = [-reach, reach].flatMap((x) => [-reach, reach].map((y) => [x, y, 0]));
  const usual = { middle: [0, 0, isPlan ? 0 : 0.5 * reach], radius: reach };
  let ball = usual;
  let isDragging = false;
  const currentView = () => (isPlan ? viewpoint(ball, 0, 90) : viewpoint(ball, eye.angles.around, eye.angles.up));

  const draw = () => {
    const { scene, pieces } = building.draft;
    // The view widens for a tall monument, but never under a dragged part.
    const corners = scene.solids.flatMap(cornersOf);
    const fits = corners.every(
      (corner) => distance(isPlan ? [corner[0], corner[1], 0] : corner, usual.middle) < 1.1 * usual.radius,
    );
    if (!isDragging)
      ball = fits ? usual : ballAround([...corners.map(([x, y, z]) => [x, y, isPlan ? 0 : z]), ...ground]);
    const view = currentView();
    const lines = GRID_LINES.map((line) => (line * reach) / 4).flatMap((at) => [
      pathThrough(view, [
        [at, -reach, 0],
        [at, reach, 0],
      ]),
      pathThrough(view, [
        [-reach, at, 0],
        [reach, at, 0],
      ]),
    ]);
    const selected = pieces.findIndex(({ name }) => name === building.selected);
    fill(
      picture,
      svg("path", { class: "grid", d: lines.join("") }),
      frontLabel(view, -0.9 * reach),
      paint(scene, view, selected),
    );
  };
  const eye = orbit(draw);

  /** @param {PointerEvent} event */
  const spotOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    return [x, y];
  };
  /** @param {PointerEvent} pressed */
  const startDrag = (pressed) => {
    const index = /** @type {Element} */ (pressed.target).closest("[data-solid]")?.getAttribute("data-solid");
    const piece = index ? building.draft.pieces[Number(index)] : undefined;
    if (!piece) return isPlan ? () => {} : eye.drag;
    building.select(piece.name);
    const foot = [piece.centre[0], piece.centre[1], building.boxOf(piece.name)?.low[2] ?? 0];
    const toFoot = plus(currentView().project(foot), spotOf(pressed), -1);
    return (/** @type {PointerEvent} */ _, /** @type {PointerEvent} */ moved) => {
      if (!isDragging) {
        if (Math.hypot(moved.clientX - pressed.clientX, moved.clientY - pressed.clientY) < SLOP) return;
        isDragging = true;
        building.remember();
        building.pickUp();
      }
      building.moveTo(spotUnder(currentView(), plus(spotOf(moved), toFoot), building.bearers(), reach));
    };
  };
  const endDrag = () => {
    isDragging = false;
    draw();
  };

  const label = isPlan ? t("The monument from above") : t("The monument in perspective");
  const picture = svg("svg", { viewBox: VIEW_BOX, role: "img", tabindex: 0, "aria-label": label });
  onDrag(picture, startDrag, endDrag);
  const caption = isPlan ? [t("From above")] : [eye.left, t("Turn"), eye.right];
  return { element: h("figure", { class: "monument stage" }, picture, h("figcaption", {}, caption)), draw };
}

/**
 * Moves the selected part by one step, or by a millimetre.
 * @param {import("./building.js").Building} building
 * @param {string} arrow
 * @param {boolean} [finely]
 */
export function nudge(building, arrow, finely = false) {
  const { piece } = building;
  if (!piece) return;
  building.remember();
  building.pickUp();
  building.moveTo(ARROWS[arrow].map((way, axis) => piece.centre[axis] + way * (finely ? 1 : STEP)));
}
