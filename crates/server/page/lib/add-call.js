// The players' word that someone finished, where nothing was called.

import { button, dialog, h } from "./dom.js";
import { checkNumbers, field, numberBox, select } from "./forms.js";
import { badge } from "./players.js";
import { t } from "./words.js";

const USUAL_POINTS = 3;

/**
 * @param {string} question
 * @param {import("./state.js").Game} game
 * @param {number[]} players Those to choose from.
 * @param {(action: {action: string}) => Promise<unknown>} add
 */
export function addCallDialog(question, game, players, add) {
  /** @type {{name: string, points: number}[] | undefined} */
  const cards = game.play.cards;
  const card = select(
    (cards ?? []).map(({ name, points }) => [name, t("{name}, {points} points", { name, points })]),
    undefined,
  );
  const worth = numberBox(USUAL_POINTS, [1, 9], () => {});
  /** @param {number} player */
  const answer = (player) => {
    const call = () => ({ action: "add-call", player, card: card.value || null, points: Number(worth.value) });
    return button(badge(player, game.names[player]), () => checkNumbers(box) && add(call()).then(() => box.close()), {
      class: "big",
    });
  };
  const box = dialog(
    question,
    cards && (cards.length > 0 ? field(t("Card"), card) : field(t("Points"), worth)),
    h("div", { class: "row" }, players.map(answer)),
  );
}
