// A team's buttons, on the referee's screen and on its ugg-tect's phone.

import { button, dialog, h } from "../../lib/dom.js";
import { badge } from "../../lib/players.js";
import { bind } from "../../lib/state.js";
import { partWord, t } from "../../lib/words.js";
import { hintDialog, points } from "./cards.js";
import { play, teamName, turnOf } from "./play.js";

const DISCARDS = [
  ["given-up", t("The ugg-tect gives it up")],
  ["wrong-signs", t("Foul: other words or gestures")],
  ["touched", t("Foul: the ugg-tect touched a part")],
];

/** @param {number} team */
function discardDialog(team) {
  const turn = turnOf(team);
  const causes = DISCARDS.map(([cause, label]) =>
    button(label, () => turn.act("discard", { cause }).then(() => box.close())),
  );
  const box = dialog(
    t("{team}: give up, or a foul", { team: teamName(team) }),
    h("p", {}, t("The card is discarded, which costs one point.")),
    causes,
  );
  turn.lasts(box);
}

/** @param {number} team */
function rolesDialog(team) {
  const [turn, { members, ugg_tect }] = [turnOf(team), play().teams[team]];
  const workers = members.map(({ name, parts }, member) => {
    const change = () => turn.act("change-roles", { member }).then(() => box.close());
    return (
      member !== ugg_tect &&
      button([name, h("small", {}, t(" hands over {parts}", { parts: parts.map(partWord).join(", ") }))], change)
    );
  });
  const box = turn.lasts(dialog(t("Who is the next ugg-tect?"), workers));
}

/**
 * The name, the score and the roles.
 * @param {AbortSignal} signal
 * @param {number} team
 */
export function teamHead(signal, team) {
  return bind(
    h("header", { class: "stack centred team-head" }),
    signal,
    ({ game }) => ({ score: game?.scores[team], members: play().teams[team].members }),
    ({ score, members }) => {
      const roles = members.map(({ name, parts }) =>
        h("li", {}, h("bdi", {}, name), `: ${parts.map(partWord).join(", ") || t("ugg-tect")}`),
      );
      return [badge(team, teamName(team)), points(score ?? "?"), h("ul", { class: "plain soft roles" }, roles)];
    },
  );
}

/**
 * @param {AbortSignal} signal
 * @param {number} team
 * @param {string} [key] For the one button that matters.
 */
export function teamButtons(signal, team, key) {
  return bind(
    h("div", { class: "stack team-buttons" }),
    signal,
    ({ camera }) => {
      const { teams, stopped, printed, cards } = play();
      const canHint = camera.size !== null && (!printed || cards.length > 0);
      const { turn, holds_card: holds, claim } = teams[team];
      return { turn, holds, claimed: claim !== null, stopped, printed, canHint };
    },
    ({ holds, claimed, stopped, printed, canHint }) => {
      const turn = turnOf(team);
      if (!holds) {
        const look = { icon: "card", key, class: "big", disabled: stopped };
        return [
          button(printed ? t("Card drawn") : t("Draw a card"), () => turn.act("draw"), look),
          button(t("Change roles"), () => rolesDialog(team), { icon: "swap" }),
        ];
      }
      return [
        button(t("Ugg-tect!"), () => turn.act("claim"), {
          icon: "hand",
          key,
          class: "primary big",
          disabled: claimed,
        }),
        h(
          "div",
          { class: "row centred" },
          button(t("Discard"), () => discardDialog(team), { icon: "trash" }),
          button(t("Hint"), () => hintDialog(team), { icon: "bulb", disabled: stopped || !canHint }),
        ),
      ];
    },
  );
}
