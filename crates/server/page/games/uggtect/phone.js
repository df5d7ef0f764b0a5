// An ugg-tect's own phone: their card, and their team's buttons.

import { attempt, fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { badge } from "../../lib/players.js";
import { bind, switchOn } from "../../lib/state.js";
import { t } from "../../lib/words.js";
import { points, secret } from "./cards.js";
import { claimPanel } from "./claim.js";
import { cribButton } from "./crib.js";
import { play, teamName } from "./play.js";
import { teamButtons, teamHead } from "./team.js";

/**
 * @param {AbortSignal} signal
 * @param {number} team
 */
export function phone(signal, team) {
  if (team >= play().teams.length) return h("p", { class: "page centred" }, t("This game has only one team."));
  const element = h("div", { class: "page team-phone" });
  switchOn(
    signal,
    ({ viewer }) => {
      const { members, ugg_tect } = play().teams[team];
      return viewer.kind === "team" && viewer.member !== ugg_tect && members[ugg_tect].name;
    },
    (successor, signal) => {
      const handOver = t("{name} is the ugg-tect now, and scans a new code on the referee's screen.", {
        name: successor || "",
      });
      fill(
        element,
        successor
          ? [teamHead(signal, team), h("p", { class: "notice" }, icon("swap"), handOver)]
          : uggTectsScreen(signal, team),
      );
    },
  );
  return element;
}

/**
 * @param {AbortSignal} signal
 * @param {number} team
 */
function uggTectsScreen(signal, team) {
  const [card, pile] = [h("div"), h("div")];
  switchOn(
    signal,
    ({ game, offline }) => ({
      offline,
      card: play().teams[team].card,
      turn: play().teams[team].turn,
      calls: game?.calls,
    }),
    async ({ offline }, current) => {
      // No card is better than the one before.
      fill(card);
      if (offline) return;
      await attempt(async () => {
        const shown = await secret(team).catch((error) => (current.aborted ? null : Promise.reject(error)));
        if (!shown || current.aborted) return;
        fill(card, shown.card);
        fill(pile, shown.pile);
      });
    },
  );
  const stop = bind(
    h("div"),
    signal,
    () => play().stopped && !play().teams[team].claim,
    (isStopped) => isStopped && h("p", { class: "notice" }, icon("hand"), t("Stop! The other team has claimed.")),
  );
  const buttons = !play().automatic && teamButtons(signal, team);
  const rivals = bind(
    h("div", { class: "row" }),
    signal,
    ({ game }) => game?.scores,
    (scores) =>
      scores?.map(
        (score, other) =>
          other !== team && h("span", { class: "row" }, badge(other, teamName(other)), points(score ?? "?")),
      ),
  );
  return [stop, teamHead(signal, team), rivals, claimPanel(signal, team), buttons, card, cribButton(), pile];
}
