// One line here registers a screen.

import * as camera from "./screens/camera.js";
import * as dispute from "./screens/dispute.js";
import * as newGame from "./screens/new-game.js";
import * as play from "./screens/play.js";
import * as review from "./screens/review.js";
import * as workshop from "./workshop/index.js";

/**
 * @typedef {object} Screen
 * @property {string} path What follows the `#`, up to any `/`.
 * @property {string} [title] Set for a screen in the top bar.
 * @property {string} [icon]
 * @property {(root: HTMLElement, signal: AbortSignal, rest: string[]) => unknown} show
 *   Fills `root`. `signal` aborts when the screen is left, and `rest` is the rest of the address.
 */

/** @type {Screen[]} */
export const SCREENS = [
  { path: "", title: "Play", icon: "play", show: play.show },
  { path: "new", show: newGame.show },
  { path: "dispute", title: "Dispute", icon: "scales", show: dispute.show },
  { path: "review", title: "Review", icon: "film", show: review.show },
  { path: "workshop", title: "Workshop", icon: "blocks", show: workshop.show },
  { path: "camera", title: "Camera", icon: "camera", show: camera.show },
];
