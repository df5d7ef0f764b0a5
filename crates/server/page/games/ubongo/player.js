// One player's card: their gems, their tiles, and help on request.

import { aboutGame, act, get } from "../../lib/api.js";
import { button, dialog, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { badge } from "../../lib/players.js";
import { bind } from "../../lib/state.js";
import { t } from "../../lib/words.js";
import { correctDialog } from "./correct.js";
import { gems, shape } from "./drawings.js";
import { isRacing, play } from "./play.js";

const PLAIN_TILE = "#c9b691";

/**
 * @param {number} player
 * @param {string} name
 */
async function hintDialog(player, name) {
  /** @type {{area: string[], cells: number[][], picture: string | null}} */
  const { area, cells, picture } = await get(`api/ubongo/hint?${aboutGame({ player })}`);
  const paint = (/** @type {number} */ x, /** @type {number} */ y) =>
    cells.some((cell) => cell[0] === x && cell[1] === y) ? "#1f7049" : "#fff";
  dialog(
    t("A hint for {name}", { name }),
    h("p", {}, t("One tile goes here.")),
    h(
      "div",
      { class: "row centred hint" },
      shape(area, paint),
      picture && h("img", { class: "picture", src: picture, alt: t("The same place, outlined on the table") }),
    ),
  );
}

/**
 * @param {number} player
 * @param {string} name
 */
async function flawsDialog(player, name) {
  /** @type {{texts: string[], picture: string}} */
  const { texts, picture } = await get(`api/ubongo/flaws?${aboutGame({ player })}`);
  const list = h(
    "ul",
    { class: "findings" },
    texts.map((text) => h("li", {}, text)),
  );
  dialog(
    t("The board of {name}", { name }),
    list,
    h("img", { class: "picture close-up", src: picture, alt: t("The board, with its flaws marked") }),
  );
}

/** @param {import("./play.js").Puzzle | null} puzzle */
function tiles(puzzle) {
  if (!puzzle) return h("p", { class: "soft" }, t("No board in view"));
  const drawn = puzzle.tiles?.map(({ rows, colour }) => shape(rows, () => (colour ? `rgb(${colour})` : PLAIN_TILE)));
  return drawn ?? h("p", { class: "soft" }, t("Roll the die to see your tiles"));
}

/**
 * @param {AbortSignal} signal
 * @param {number} player
 */
export function playerCard(signal, player) {
  const head = bind(
    h("header"),
    signal,
    ({ game }) => ({ name: game?.names[player] ?? "", score: game?.scores[player] ?? 0 }),
    ({ name, score }) => [badge(player, name), gems(score)],
  );
  /** @param {import("../../lib/state.js").State} state */
  const standing = ({ game }) => {
    const { players, phase, rounds_started: round, claim_by_key: claims } = play();
    const mayAward = isRacing() ? claims || phase.name === "extra-time" : round > 0 && phase.name === "ready";
    const { gems, claimed, in_view, puzzle } = players[player];
    return {
      name: game?.names[player] ?? "",
      gems,
      claimed,
      in_view,
      puzzle,
      round,
      racing: isRacing(),
      mayAward,
      claims,
    };
  };
  const body = bind(h("div", { class: "tiles" }), signal, (state) => standing(state).puzzle, tiles);
  const foot = bind(
    h("footer"),
    signal,
    standing,
    ({ name, gems: taken, claimed, in_view, puzzle, round, racing, mayAward, claims }) => {
      const key = String(player + 1);
      /** @type {(label: string, icon: string, press: () => unknown, disabled?: boolean) => Node} */
      const tool = (label, icon, press, disabled) =>
        button("", press, {
          icon,
          class: "quiet",
          title: label,
          "aria-label": t("{label} for {name}", { label, name }),
          disabled,
        });
      const look = {
        key,
        class: "finish",
        disabled: !racing,
        "aria-label": t("Ubongo! {name} has finished", { name }),
      };
      const buzz = () => act(claims ? "claim" : "award", { player, round });
      const award = () => act("award-late", { player, round });
      return [
        taken === null
          ? button(claimed ? t("Looking…") : "Ubongo!", buzz, look)
          : h("p", { class: "finished" }, icon("check"), gems(`+${taken}`)),
        mayAward && taken === null && tool(t("Award round {round}", { round }), "check", award),
        tool(t("A hint"), "bulb", () => hintDialog(player, name), !puzzle),
        tool(t("What is wrong"), "question", () => flawsDialog(player, name), !in_view),
        tool(t("Correct the board"), "pencil", () => correctDialog(player, name, puzzle, in_view)),
      ];
    },
  );
  return h("section", { class: "panel player" }, head, body, foot);
}
