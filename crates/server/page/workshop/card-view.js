// A monument that can be turned around by dragging, by arrow keys or by buttons.

import { button, fill, h, svg } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { ballAround, bounds, cornersOf, frontLabel, paint, VIEW_BOX, viewpoint } from "./painter.js";

const DEGREES_PER_PIXEL = 0.5;
const DEGREES_PER_PRESS = 30;
/** Degrees above the table: never so low that a base's side is lost. */
const LOWEST = 12;

/**
 * Where a monument is seen from.
 * @param {() => void} draw Called at each change.
 */
export function orbit(draw) {
  const angles = { around: 28, up: 27 };
  /** @type {(around: number, up?: number) => void} */
  const turn = (around, up = 0) => {
    angles.around += around;
    angles.up = Math.min(89, Math.max(LOWEST, angles.up + up));
    draw();
  };
  /** @type {(name: string, icon: string, degrees: number) => HTMLElement} */
  const turner = (name, icon, degrees) => button("", () => turn(degrees), { icon, class: "quiet", "aria-label": name });
  return {
    angles,
    turn,
    /** @type {(from: PointerEvent, to: PointerEvent) => void} */
    drag: (from, to) =>
      turn((from.clientX - to.clientX) * DEGREES_PER_PIXEL, (to.clientY - from.clientY) * DEGREES_PER_PIXEL),
    left: turner(t("Look from the left"), "back", -DEGREES_PER_PRESS),
    right: turner(t("Look from the right"), "next", DEGREES_PER_PRESS),
  };
}

/**
 * Calls what `start` returns at each move of a pointer that was pressed on `element`.
 * @param {SVGElement} element
 * @param {(event: PointerEvent) => (from: PointerEvent, to: PointerEvent) => unknown} start
 * @param {() => void} [end]
 */
export function onDrag(element, start, end) {
  element.addEventListener("pointerdown", (pressed) => {
    if (!pressed.isPrimary || pressed.button !== 0) return;
    const move = start(pressed);
    const released = new AbortController();
    const { signal } = released;
    let last = pressed;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (!event.isPrimary) return;
      move(last, event);
      last = event;
    };
    element.setPointerCapture(pressed.pointerId);
    element.addEventListener("pointermove", follow, { signal });
    for (const kind of ["pointerup", "pointercancel"])
      element.addEventListener(kind, () => released.abort(), { signal });
    signal.addEventListener("abort", () => end?.());
  });
}

/** @type {Record<string, number[]>} What each arrow key adds to the right and to the back. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * It fills its parent's width.
 * @param {import("./painter.js").Scene} scene
 */
export function cardView(scene) {
  const corners = scene.solids.flatMap(cornersOf);
  const ball = ballAround(corners);
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    eye.turn(arrow[0] * DEGREES_PER_PRESS, (arrow[1] * DEGREES_PER_PRESS) / 2);
  };
  const label = `${scene.description}. ${t("Arrow keys turn it.")}`;
  const picture = svg("svg", { viewBox: VIEW_BOX, role: "img", tabindex: 0, "aria-label": label, onkeydown });
  const draw = () => {
    const view = viewpoint(ball, eye.angles.around, eye.angles.up);
    fill(picture, frontLabel(view, bounds(corners).low[1] - ball.radius / 4), paint(scene, view));
  };
  const eye = orbit(draw);
  onDrag(picture, () => eye.drag);
  draw();
  return h("figure", { class: "monument" }, picture, h("figcaption", {}, eye.left, scene.caption, eye.right));
}
