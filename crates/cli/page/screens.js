// One line here registers a screen, and one a game.

import * as play from "./screens/play.js";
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
  { path: "workshop", title: "Workshop", icon: "blocks", show: workshop.show },
];
