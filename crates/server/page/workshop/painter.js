// Paints a monument as SVG, from back to front. The program's `drawing/scene.rs` makes the scene.

import { svg } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @typedef {number[]} Vector */
/** @typedef {{corners: Vector[], normal: Vector, colour: number[], round: boolean, stripes: Vector[][]}} Face */
/** @typedef {{mark: string, faces: Face[]}} Solid */
/** @typedef {{first: number, second: number, normal: Vector, offset: number}} Parting */
/** @typedef {{solids: Solid[], partings: Parting[], caption: string, description: string}} Scene */
/** @typedef {{middle: Vector, radius: number}} Ball What must fit in the picture. */
/** @typedef {ReturnType<typeof viewpoint>} Viewpoint */

/** Pictures reach this far from their centre, in SVG units. */
const REACH = 200;
export const VIEW_BOX = `${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}`;
const OUTLINE = "#2b2622";

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);
/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(...plus(a, b, -1));
/** @type {(solid: Solid) => Vector[]} */
export const cornersOf = (solid) => solid.faces.flatMap((face) => face.corners);

/** @param {Vector[]} points */
export function bounds(points) {
  const [low, high] = [Math.min, Math.max].map((most) =>
    points[0].map((_, axis) => most(...points.map((point) => point[axis]))),
  );
  return { low, high, middle: low.map((value, axis) => (value + high[axis]) / 2) };
}

/** @param {Vector[]} points */
export function ballAround(points) {
  const { middle } = bounds(points);
  return { middle, radius: Math.max(...points.map((point) => distance(point, middle))) };
}

/**
 * An eye `around` degrees to the right of the front and `up` degrees above the table. From above it has no perspective.
 * @param {Ball} ball
 * @param {number} around
 * @param {number} up
 */
export function viewpoint({ middle, radius }, around, up) {
  const [[sin, cos], [rise, run]] = [around, up].map((degrees) =>
    [Math.sin, Math.cos].map((ratio) => ratio((degrees * Math.PI) / 180)),
  );
  const right = [cos, sin, 0];
  const down = [rise * sin, -rise * cos, -run];
  const ahead = [-run * sin, run * cos, -rise];
  const radii = up === 90 ? 1000 : 6;
  const eye = plus(middle, ahead, -radii * radius);
  const focal = 0.96 * REACH * radii;
  return {
    eye,
    lamp: plus(plus(plus([0, 0, 0], right, -0.45), down, -0.6), ahead, -0.66),
    /** @param {Vector} point */
    project(point) {
      const ray = plus(point, eye, -1);
      return [right, down].map((axis) => (focal * dot(ray, axis)) / dot(ray, ahead));
    },
    /**
     * The point at `height` that shows at `spot`.
     * @param {Vector} spot
     * @param {number} height
     */
    unproject([x, y], height) {
      const ray = plus(plus(ahead, right, x / focal), down, y / focal);
      return plus(eye, ray, (height - eye[2]) / Math.min(ray[2], -1e-3));
    },
  };
}

/** @type {(view: Viewpoint, points: Vector[]) => string} */
export const pathThrough = (view, points) => `M${points.map(view.project).join(" ")}Z`;

/**
 * @param {Scene} scene
 * @param {Viewpoint} view
 */
function backToFront({ solids, partings }, view) {
  const boxes = solids.map((solid) => bounds(cornersOf(solid).map(view.project)));
  /** @type {(one: number, other: number) => boolean} */
  const startsBefore = (one, other) => boxes[one].low.every((value, axis) => value < boxes[other].high[axis]);
  const pairs = partings
    .filter(({ first, second }) => startsBefore(first, second) && startsBefore(second, first))
    .map(({ first, second, normal, offset }) => (dot(normal, view.eye) > offset ? [first, second] : [second, first]));
  const waiting = [...solids.keys()];
  /** @param {number} solid */
  const hides = (solid) => pairs.filter(([behind, before]) => before === solid && waiting.includes(behind)).length;
  return solids.map(() => {
    const counts = waiting.map(hides);
    return waiting.splice(counts.indexOf(Math.min(...counts)), 1)[0];
  });
}

/**
 * @param {Face} face
 * @param {Viewpoint} view
 */
function paintFace({ corners, normal, colour, round, stripes }, view) {
  const light = Math.min(1, 0.68 + 0.38 * Math.max(0, dot(normal, view.lamp)));
  const fill = `rgb(${colour.map((level) => Math.round(level * light))})`;
  return [
    svg("path", { d: pathThrough(view, corners), fill, stroke: round ? fill : OUTLINE, "stroke-width": 1.3 }),
    ...stripes.map((ends) => svg("path", { d: pathThrough(view, ends), stroke: "#a9a9b0" })),
  ];
}

/**
 * One group for each solid, with its index in `data-solid`.
 * @param {Scene} scene
 * @param {Viewpoint} view
 * @param {number} [selected] This solid gets a halo.
 */
export function paint(scene, view, selected) {
  return backToFront(scene, view).map((index) => {
    const solid = scene.solids[index];
    const facing = solid.faces.filter(({ normal, corners }) => dot(normal, plus(view.eye, corners[0], -1)) > 0);
    const silhouette = facing.map(({ corners }) => pathThrough(view, corners)).join("");
    const [x, y] = view.project(bounds(cornersOf(solid)).middle);
    return svg(
      "g",
      { "data-solid": index, "stroke-linejoin": "round" },
      index === selected && svg("path", { d: silhouette, class: "halo" }),
      svg("path", { d: silhouette, stroke: OUTLINE, "stroke-width": 4 }),
      facing.flatMap((face) => paintFace(face, view)),
      svg("text", { x, y, class: "mark" }, solid.mark),
    );
  });
}

/**
 * The word "front", on the table before a monument.
 * @param {Viewpoint} view
 * @param {number} y
 */
export function frontLabel(view, y) {
  const [left, top] = view.project([0, y, 0]);
  return svg("text", { x: left, y: top, class: "front" }, t("front"));
}
