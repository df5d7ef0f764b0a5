// The referee's state, which the server sends whole at every change. The page keeps no game of its own.

import { fill } from "./dom.js";
import { follow } from "./socket.js";
import { language } from "./words.js";

/**
 * @typedef {object} Camera
 * @property {string} source
 * @property {boolean} video A video file stands in for the camera.
 * @property {boolean} ended
 * @property {[number, number] | null} size Null while there is no picture.
 * @property {string | null} trouble
 * @property {string | null} recording_trouble
 * @property {boolean} dark
 * @property {boolean} mirrored
 * @property {boolean} calibrated
 *
 * @typedef {object} Call
 * @property {number} number
 * @property {number} time
 * @property {number} player
 * @property {number} points
 * @property {string} text
 * @property {boolean} by_camera
 * @property {string | null} picture
 * @property {[string, {action: string}][]} changes Each button's label and action.
 *
 * @typedef {{step: number, text: string}} Step What Undo would take back, or Redo put back.
 *
 * @typedef {object} Announcement
 * @property {number} number
 * @property {"count" | "plain" | "cheer" | "warn"} tone
 * @property {number | null} player
 * @property {string} text
 */

/**
 * @template [Play=any]
 * @typedef {object} Game
 * @property {string} id
 * @property {string} game
 * @property {number} started
 * @property {string[]} names
 * @property {(number | null)[]} scores Null while hidden.
 * @property {Call[]} calls
 * @property {boolean} begun
 * @property {number[] | null} winners Set once the game is over.
 * @property {boolean} ended The players stopped early.
 * @property {boolean} running
 * @property {"paused" | "camera" | null} hold
 * @property {boolean} filmed
 * @property {boolean} filmed_twice By a second camera too.
 * @property {string | null} trouble
 * @property {Step | null} undo
 * @property {Step | null} redo
 * @property {Announcement[]} announcements
 * @property {Play} play
 */

/**
 * @typedef {object} State
 * @property {{kind: "table" | "phone"} | {kind: "team", team: number, member: number}} viewer
 * @property {Camera} camera
 * @property {Camera | null} second_camera
 * @property {Game | null} game
 * @property {number} time
 * @property {boolean} [offline]
 */

/** @typedef {"main" | "second"} Role Which of the table's cameras. */

/** @type {State} */
export let state;

/** @param {Role} role */
export const cameraOf = (role) => (role === "main" ? state.camera : state.second_camera);

let receivedAt = 0;
const changes = new EventTarget();

/** @param {State} next */
function change(next) {
  state = next;
  receivedAt = performance.now();
  changes.dispatchEvent(new Event("change"));
}

/** Resolves once the first state has come. */
export function connect() {
  follow(`api/socket?language=${language}`, change, () => {
    if (!state || state.offline) return;
    change({ ...state, offline: true, time: gameTime(), game: state.game && { ...state.game, running: false } });
  });
  return new Promise((resolve) => changes.addEventListener("change", resolve, { once: true }));
}

/** Seconds on the game's clock. */
export function gameTime() {
  return state.time + (state.game?.running ? (performance.now() - receivedAt) / 1000 : 0);
}

/**
 * Calls `use` now, and again whenever what `pick` takes from the state differs, until `signal` aborts.
 * @template Picked
 * @param {AbortSignal} signal
 * @param {(state: State) => Picked} pick
 * @param {(picked: Picked) => void} use
 */
export function watch(signal, pick, use) {
  let last = "";
  const check = () => {
    const picked = pick(state);
    const text = JSON.stringify([picked]);
    if (text === last) return;
    last = text;
    use(picked);
  };
  changes.addEventListener("change", check, { signal });
  check();
}

/**
 * Keeps an element filled from a part of the state, and leaves it alone while that part is the same.
 * @template {Element} E
 * @template Picked
 * @param {E} element
 * @param {AbortSignal} signal
 * @param {(state: State) => Picked} pick
 * @param {(picked: Picked) => import("./dom.js").Child} render
 */
export function bind(element, signal, pick, render) {
  watch(signal, pick, (picked) => fill(element, render(picked)));
  return element;
}

/**
 * As `watch`, but `use` gets a signal that aborts before its next call, for all that it sets going.
 * @template Picked
 * @param {AbortSignal} signal
 * @param {(state: State) => Picked} pick
 * @param {(picked: Picked, signal: AbortSignal) => void} use
 */
export function switchOn(signal, pick, use) {
  let current = new AbortController();
  signal.addEventListener("abort", () => current.abort());
  watch(signal, pick, (picked) => {
    current.abort();
    current = new AbortController();
    use(picked, current.signal);
  });
}

/**
 * Closes a dialog once what it is about, which `pick` takes from the state, is another.
 * @param {HTMLDialogElement} box
 * @param {(state: State) => unknown} pick
 */
export function closeOnChange(box, pick) {
  const [closed, about] = [new AbortController(), JSON.stringify(pick(state))];
  box.addEventListener("close", () => closed.abort());
  watch(closed.signal, pick, (now) => JSON.stringify(now) !== about && box.close());
  return box;
}

/**
 * Calls `use` now and a few times a second, for what moves with the clock.
 * @param {AbortSignal} signal
 * @param {() => void} use
 */
export function everyMoment(signal, use) {
  const timer = setInterval(use, 100);
  signal.addEventListener("abort", () => clearInterval(timer));
  use();
}
