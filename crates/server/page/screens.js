// One line here registers a screen.

import { t } from "./lib/words.js";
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
  { path: "", title: t("Play"), icon: "play", show: play.show },
  { path: "new", show: newGame.show },
  { path: "dispute", title: t("Dispute"), icon: "scales", show: dispute.show },
  { path: "review", title: t("Review"), icon: "film", show: review.show },
  { path: "workshop", title: t("Workshop"), icon: "blocks", show: workshop.show },
  { path: "camera", title: t("Camera"), icon: "camera", show: camera.show },
];
