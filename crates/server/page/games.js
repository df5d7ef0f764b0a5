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
 * @property {string} work What one dispute is about.
 * @property {(signal: AbortSignal) => Promise<Dispute>} dispute
 * @property {() => Promise<RecordingSettings>} recording What a video of a whole game does not show.
 * @property {(player: number) => string} playerName For one who has given none.
 * @property {(points: number) => import("./lib/dom.js").Child} points
 */

/**
 * @typedef {object} Dispute
 * @property {Node} element
 * @property {(files: File[]) => unknown} add Takes what is dropped anywhere on the screen.
 * @property {() => Promise<FormData | void>} form Where something is missing, it says so beside it.
 * @property {(answer: any) => {cards: string[], element: Node}} [evidence] What it was judged against, and its pictures.
 *
 * @typedef {object} RecordingSettings
 * @property {Node} element
 * @property {() => object} choices
 * @property {(name: string) => string[]} [cards] The pictures of a card.
 */

/** @type {Record<string, GamePage>} */
export const GAMES = { ubongo, uggtect };
