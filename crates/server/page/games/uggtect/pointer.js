// A tap on a photo says which of two monuments is meant.

import { button, fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { t } from "../../lib/words.js";

/** Shares of the photo that an arrow key moves the mark by. */
const STEP = 0.05;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };

/**
 * It follows a picker's first photo, and is hidden while there is none that the browser can show.
 * `near` gives shares of that photo's width and height. Like a control, it fires `change`.
 * @param {{element: HTMLElement, photos: File[]}} picker
 */
export function monumentPointer(picker) {
  /** @type {number[] | undefined} */
  let near;
  /** @type {File | undefined} */
  let shown;
  const mark = h("span", { class: "mark", hidden: true }, icon("check"));
  const picture = h("img", { alt: "" });
  /** @param {number[] | undefined} at */
  const point = (at) => {
    near = at?.map((share) => Math.min(Math.max(share, 0), 1));
    mark.hidden = forget.hidden = !near;
    if (near) Object.assign(mark.style, { left: `${100 * near[0]}%`, top: `${100 * near[1]}%` });
    element.dispatchEvent(new Event("change", { bubbles: true }));
  };
  /** @param {MouseEvent} event */
  const onclick = ({ clientX, clientY, detail }) => {
    const { x, y, width, height } = picture.getBoundingClientRect();
    const isByKey = detail === 0;
    point(isByKey ? (near ?? [0.5, 0.5]) : [(clientX - x) / width, (clientY - y) / height]);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    point(ARROWS[event.key].map((step, axis) => (near?.[axis] ?? 0.5) + step));
  };
  const label = t("Tap the monument that is meant, or move the mark with the arrow keys");
  const target = h(
    "button",
    { type: "button", class: "pointer", "aria-label": label, onclick, onkeydown },
    picture,
    mark,
  );
  const forget = button(t("The one most like the card"), () => point(undefined), { hidden: true });
  const element = h("details", { hidden: true });
  fill(
    element,
    h("summary", {}, t("Two monuments in the photo? Tap yours")),
    h("div", { class: "stack centred" }, target, forget),
  );
  picker.element.addEventListener("change", () => {
    if (shown === picker.photos[0]) return;
    shown = picker.photos[0];
    point(undefined);
    element.hidden = true;
    URL.revokeObjectURL(picture.src);
    if (shown) picture.src = URL.createObjectURL(shown);
  });
  picture.onload = () => {
    element.hidden = !shown;
  };
  return { element, near: () => near };
}
