// What the referee sends about a game of Ugg-Tect.

import { aboutGame, act } from "../../lib/api.js";
import { closeOnChange, state } from "../../lib/state.js";

/**
 * @typedef {{name: string, points: number, known?: boolean, can_judge?: boolean}} Card
 *
 * @typedef {object} Claim
 * @property {"taps" | "looking" | "players"} stage
 * @property {boolean} awaits_protest The opponents have their say before the camera.
 * @property {boolean} is_read Its card is not in the deck, and was read from its print.
 * @property {boolean} doubts_handedness
 * @property {number} unsure How often the camera was.
 * @property {string[]} nearest
 * @property {string[]} texts
 * @property {string | null} picture
 *
 * @typedef {object} Team
 * @property {{name: string, parts: string[]}[]} members
 * @property {number} ugg_tect
 * @property {number} turn Another whenever it draws, claims, takes back or lays down a card.
 * @property {import("../../lib/camera.js").Spot | null} spot
 * @property {boolean} holds_card
 * @property {Card | null} card Null while it is secret from this viewer.
 * @property {number} opponents
 * @property {Claim | null} claim
 *
 * @typedef {object} Ruling
 * @property {number} call
 * @property {number} team
 * @property {boolean} built
 * @property {Card | null} card
 * @property {string[]} texts
 * @property {string[]} orders
 * @property {string | null} picture
 *
 * @typedef {object} Play
 * @property {number | null} target
 * @property {number | null} time_limit
 * @property {boolean} printed
 * @property {boolean} knows_prints The camera can recognise the printed cards.
 * @property {boolean} automatic
 * @property {boolean} stopped
 * @property {number} cards_left
 * @property {Card[]} cards
 * @property {string | null} left_out
 * @property {Team[]} teams
 * @property {Ruling | null} ruling
 * @property {string | null} advice
 */

/** @returns {Play} */
export const play = () => state.game?.play;

/** @param {number} team */
export const teamName = (team) => state.game?.names[team] ?? "";

/**
 * A team's card or claim, as it stands now. Whatever is asked through this is refused once the team has moved on.
 * @param {number} team
 */
export function turnOf(team) {
  const { turn } = play().teams[team];
  return {
    team,
    /** @type {(does: string, details?: object) => Promise<unknown>} */
    act: (does, details) => act("team", { team, turn, does, ...details }),
    /** @type {(route: string, details?: Record<string, string>) => string} */
    address: (route, details) => `api/team/${team}/${route}?${aboutGame({ turn, ...details })}`,
    /** @type {(box: HTMLDialogElement) => HTMLDialogElement} */
    lasts: (box) => closeOnChange(box, () => play()?.teams?.[team]?.turn),
  };
}

/** @typedef {ReturnType<typeof turnOf>} Turn */
