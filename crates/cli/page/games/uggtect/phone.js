// An ugg-tect's own phone: their card, and their team's buttons.

import { attempt, fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { bind, watch } from "../../lib/state.js";
import { secret } from "./cards.js";
import { claimPanel } from "./claim.js";
import { cribButton } from "./crib.js";
import { play } from "./play.js";
import { teamButtons, teamHead } from "./team.js";

/**
 * @param {AbortSignal} signal
 * @param {number} team
 */
export function phone(signal, team) {
  if (team >= play().teams.length) return h("p", { class: "page centred" }, "This game has only one team.");
  const [card, pile] = [h("div"), h("div")];
  let latest = 0;
  const refresh = async () => {
    const mine = ++latest;
    const shown = await secret(team);
    if (mine !== latest) return;
    fill(card, shown.card);
    fill(pile, shown.pile);
  };
  watch(
    signal,
    ({ game }) => [play().teams[team].card, game?.calls],
    () => attempt(refresh),
  );
  const stop = bind(
    h("div"),
    signal,
    () => play().stopped && !play().teams[team].claim,
    (isStopped) => isStopped && h("p", { class: "notice" }, icon("hand"), "Stop! The other team has claimed."),
  );
  const parts = [
    stop,
    teamHead(signal, team),
    claimPanel(signal, team),
    teamButtons(signal, team),
    card,
    cribButton(),
    pile,
  ];
  return h("div", { class: "page team-phone" }, parts);
}
