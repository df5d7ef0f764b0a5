// One line here registers a game.

import { ubongo } from "./games/ubongo/index.js";
import { uggtect } from "./games/uggtect/index.js";

/**
 * @typedef {object} GamePage
 * @property {string} title
 * @property {string} tagline
 * @property {string} placing Where the camera goes, in words. `art/NAME.svg` and `art/camera-NAME.svg` show the rest.
 * @property {(last: any) => Promise<{element: HTMLElement, choices: () => object}>} setUp `last` is the previous choices.
 * @property {(signal: AbortSignal, tools: Node) => Node} table The game's screen, with the shared tools in it.
 * @property {(signal: AbortSignal, team: number) => Node} [phone] The screen of a team's own link.
 * @property {(signal: AbortSignal) => Node} [epilogue] Shown under the winners.
 * @property {() => Promise<{element: Node, form: () => FormData | void}>} dispute
 *   Where something is missing, `form` says so beside it.
 * @property {(points: number) => import("./lib/dom.js").Child} points
 */

/** @type {Record<string, GamePage>} */
export const GAMES = { ubongo, uggtect };
