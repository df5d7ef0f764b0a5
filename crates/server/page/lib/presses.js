// Presses by finger and by key. One intent has one effect, whatever the first press brings under the finger.

/** The gap between the taps of a double tap, with room for a small child's. */
const ECHO_MILLISECONDS = 600;
/** How far a finger strays between them. */
const ECHO_PIXELS = 48;
const CONTROLS = "button, a, label, summary, .seat-layer";

/** @typedef {{key: string} | {x: number, y: number}} Origin */

/** @type {{control: Element, origin: Origin, time: number} | undefined} */
let last;
let lastKey = "";
let reachedByTab = false;

/** @type {(one: Origin, other: Origin) => boolean} */
function isSame(one, other) {
  if ("key" in one) return "key" in other && one.key === other.key;
  return "x" in other && Math.hypot(one.x - other.x, one.y - other.y) < ECHO_PIXELS;
}

/**
 * Drops a press that repeats the last one, but lands on a control that has taken the first one's place.
 * @param {MouseEvent} event
 */
function dropEcho(event) {
  const control = event.target instanceof Element && event.target.closest(CONTROLS);
  if (!control || (control === last?.control && event.target instanceof HTMLInputElement)) return;
  // A click that a key has caused has no place.
  const origin = event.detail === 0 ? { key: lastKey } : { x: event.clientX, y: event.clientY };
  const time = performance.now();
  const isNeighbour = control.parentElement === last?.control.parentElement;
  if (last && time - last.time < ECHO_MILLISECONDS && isSame(origin, last.origin) && !isNeighbour) {
    last.time = time;
    event.preventDefault();
    event.stopPropagation();
  } else last = { control, origin, time };
}

/**
 * Presses the button that names this key. Space belongs to a control that the keyboard has moved to.
 * @param {KeyboardEvent} event
 */
function pressByKey(event) {
  const focused = document.activeElement;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || focused?.matches("input, select")) return;
  if (event.key === " " && reachedByTab && focused?.matches("button, summary")) return;
  const key = event.key === " " ? "Space" : event.key.toUpperCase();
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const target = [...scope.querySelectorAll("button")].find((candidate) => candidate.ariaKeyShortcuts === key);
  // Left alone, Space would press again whichever button was last clicked.
  if (target || (key === "Space" && focused?.matches("button"))) event.preventDefault();
  target?.click();
}

export function listenForPresses() {
  addEventListener("click", dropEcho, { capture: true });
  addEventListener("pointerdown", () => {
    reachedByTab = false;
  });
  addEventListener("keydown", (event) => {
    lastKey = event.key;
    reachedByTab ||= event.key === "Tab";
    pressByKey(event);
  });
}
