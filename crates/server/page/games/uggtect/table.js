// The Ugg-Tect table: a team on each side of the picture.

import { addCallDialog } from "../../lib/add-call.js";
import { act, send } from "../../lib/api.js";
import { advisedView, cameraChooser, placing, seatLayer } from "../../lib/camera.js";
import { button, fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { phonesDialog } from "../../lib/phones.js";
import { minutes } from "../../lib/players.js";
import { secondView } from "../../lib/second-camera.js";
import { bind, everyMoment, gameTime, state, switchOn } from "../../lib/state.js";
import { t } from "../../lib/words.js";
import { peekButton } from "./cards.js";
import { claimPanel, rulingPanel } from "./claim.js";
import { cribButton } from "./crib.js";
import { play } from "./play.js";
import { teamButtons, teamHead } from "./team.js";

export const PLACING = t("Put the camera behind the workers, looking down at a slant on both building sites.");
/** For each team: the key that draws and claims, and the one that shows the card. */
const KEYS = [
  ["1", "A"],
  ["2", "L"],
];

/**
 * @param {AbortSignal} signal
 * @param {Node} tools
 */
export function table(signal, tools) {
  const goal = h("h1");
  everyMoment(signal, () => {
    const { target, time_limit } = play();
    const text =
      time_limit === null
        ? t("First to {target}", { target: target ?? "" })
        : t("{amount} left", { amount: minutes(Math.ceil(time_limit - gameTime())) });
    if (goal.textContent !== text) goal.textContent = text;
  });
  const deck = bind(
    h("span", { class: "row soft" }),
    signal,
    () => play().cards_left,
    (left) => [icon("card"), t("{amount} left", { amount: left })],
  );
  const teams = [...play().teams.keys()];
  const before = h("div", { class: "before" });
  switchOn(
    signal,
    ({ game }) => game?.begun,
    (begun, signal) => fill(before, !begun && [placing("uggtect", PLACING), preparing(signal)]),
  );
  const claims = teams.map((team) => claimPanel(signal, team));
  const middle = h(
    "div",
    { class: "middle" },
    claims,
    rulingPanel(signal),
    h("div", { class: "table-view" }, view(signal)),
    before,
  );
  return h(
    "div",
    { class: `table uggtect teams-${teams.length}` },
    h("div", { class: "table-head" }, h("div", { class: "row" }, goal, deck, cribButton()), tools),
    middle,
    teams.map((team) => teamPanel(signal, team)),
  );
}

/** @param {AbortSignal} signal */
function preparing(signal) {
  const calibration = bind(
    h("div", { class: "row" }),
    signal,
    ({ camera }) => camera.calibrated,
    (calibrated) =>
      calibrated
        ? [icon("check"), t("Calibrated")]
        : [
            h("a", { class: "button", href: "#camera" }, icon("ruler"), t("Calibrate")),
            h("small", {}, t("No printer? Just draw.")),
          ],
  );
  return h(
    "div",
    { class: "stack" },
    h("b", {}, t("Tap the picture where each team builds.")),
    cameraChooser(signal),
    calibration,
    play().left_out && h("p", { class: "notice" }, icon("warning"), play().left_out),
  );
}

/** @param {AbortSignal} signal */
function view(signal) {
  const layer = seatLayer(t("Which team builds here?"), (team, at) => act("seat", { team, at }));
  bind(
    layer.element,
    signal,
    () => play().teams.map((team) => team.spot),
    (spots) => spots.map((spot, team) => spot && layer.tag(team, spot, [spot[0], spot[1] - 0.22])),
  );
  const element = advisedView(signal, ({ game }) => (game?.begun ? null : play().advice));
  element.append(secondView(signal), layer.element);
  return element;
}

/**
 * @param {AbortSignal} signal
 * @param {number} team
 */
function teamPanel(signal, team) {
  const [main, peek] = KEYS[team];
  const privately = state.viewer.kind === "table" && [
    peekButton(signal, team, peek),
    button(t("On a phone"), () => phonesDialog(team), { icon: "phone", class: "quiet" }),
  ];
  const addCall = () => state.game && addCallDialog(t("Which card is built?"), state.game, [team], send);
  const buttons = play().automatic
    ? button(t("It is built"), addCall, { icon: "check", key: main })
    : h("div", { class: "stack" }, teamButtons(signal, team, main), privately);
  return h("section", { class: `panel team team-${team}` }, teamHead(signal, team), buttons);
}
