// What the referee sends about a game of Ubongo.

import { state } from "../../lib/state.js";

/**
 * @typedef {import("../../lib/camera.js").Spot} Spot
 * @typedef {{area: string[], tiles: {rows: string[], colour: number[] | null}[] | null}} Puzzle
 *
 * @typedef {object} Seat
 * @property {Spot | null} spot
 * @property {boolean} in_view
 * @property {Puzzle | null} puzzle
 * @property {number | null} gems Taken in the latest round.
 * @property {boolean} claimed
 * @property {number} extra_time
 *
 * @typedef {object} Play
 * @property {{name: "ready" | "countdown" | "first-turn" | "second-turn" | "extra-time" | "over"}} phase
 * @property {number} round
 * @property {number} rounds
 * @property {number} rounds_started
 * @property {number} starter
 * @property {number | null} hourglass
 * @property {number | null} sand_ends
 * @property {boolean} may_end_turn
 * @property {boolean} mixed
 * @property {number | null} die
 * @property {boolean} claim_by_key
 * @property {boolean} automatic
 * @property {Seat[]} players
 * @property {{outline: Spot[], player: number | null}[]} places
 * @property {{outline: Spot[], advice: string}[]} unread
 */

/** @returns {Play} */
export const play = () => state.game?.play;

export const isRacing = () => ["first-turn", "second-turn", "extra-time"].includes(play().phase.name);
