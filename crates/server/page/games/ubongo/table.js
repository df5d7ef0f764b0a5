// The Ubongo table: the picture, the hourglass and the players.

import { act } from "../../lib/api.js";
import { advisedView, cameraChooser, placing, seatLayer } from "../../lib/camera.js";
import { button, fill, h, svg } from "../../lib/dom.js";
import { badge } from "../../lib/players.js";
import { bind, everyMoment, gameTime, state, switchOn } from "../../lib/state.js";
import { t } from "../../lib/words.js";
import { DIE_FACES, hourglass } from "./drawings.js";
import { isRacing, play } from "./play.js";
import { playerCard } from "./player.js";

/** @typedef {import("../../lib/camera.js").Spot} Spot */

export const PLACING = t("Put the camera high, looking down on every board. Steeper is better.");

/**
 * @param {AbortSignal} signal
 * @param {Node} tools
 */
export function table(signal, tools) {
  const rounds = bind(
    h("div", { class: "row" }),
    signal,
    () => [play().round, play().rounds],
    ([round, rounds]) => {
      const pips = Array.from({ length: rounds }, (_, index) => h("i", { class: index < round && "full" }));
      return [
        h("h1", {}, t("Round {round}", { round })),
        h(
          "span",
          { class: "pips", role: "img", "aria-label": t("{now} of {whole}", { now: round, whole: rounds }) },
          pips,
        ),
      ];
    },
  );
  const side = h("section", { class: "panel side" });
  switchOn(
    signal,
    ({ game }) => game?.begun,
    (begun, signal) => {
      const before = () => [placing("ubongo", PLACING), cameraChooser(signal)];
      fill(side, begun ? sand(signal) : before(), die(signal), nextStep(signal));
    },
  );
  const players = play().players.map((_, player) => playerCard(signal, player));
  return h(
    "div",
    { class: "table ubongo" },
    h("div", { class: "table-head" }, rounds, tools),
    h("div", { class: "table-view" }, view(signal)),
    side,
    h("div", { class: "players" }, players),
  );
}

/** What to mend. Hands spoil the view all through a race, so then it keeps quiet. */
function advice() {
  const { phase, players, unread, automatic } = play();
  if (phase.name !== "ready" || automatic || players.every((player) => player.in_view)) return null;
  return unread[0]?.advice ?? t("Lay each player's new board where the camera sees it, with no tiles on it.");
}

/**
 * @param {Spot[]} spots
 * @returns {Spot}
 */
const middleOf = (spots) =>
  spots.reduce(([x, y], spot) => [x + spot[0] / spots.length, y + spot[1] / spots.length], [0, 0]);

/** @param {AbortSignal} signal */
function view(signal) {
  const layer = seatLayer(t("Who sits here?"), (player, at) => act("seat", { player, at }));
  bind(
    layer.element,
    signal,
    () => {
      const { places, unread, players, phase } = play();
      const isReady = phase.name === "ready";
      const unseen = players.map(({ spot, in_view }) => (in_view ? null : spot));
      return {
        places: places.filter((place) => isReady || place.player !== null),
        unread: isReady ? unread : [],
        unseen,
      };
    },
    ({ places, unread, unseen }) => {
      const outline = (/** @type {Spot[]} */ corners, /** @type {string} */ kind) =>
        svg("polygon", { points: corners.join(" "), class: kind });
      const middles = places.map(({ outline }) => middleOf(outline));
      const tags = places.map(({ outline, player }, index) => {
        // On the board's outer side, where it hides no other board.
        const [[x, y], heights] = [middles[index], outline.map((corner) => corner[1])];
        const isNear = y > middleOf(middles)[1] + 0.05;
        return layer.tag(player, [x, y], [x, isNear ? Math.min(1, Math.max(...heights) + 0.09) : Math.min(...heights)]);
      });
      return [
        svg(
          "svg",
          { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
          places.map((place) => outline(place.outline, "read")),
          unread.map((board) => outline(board.outline, "unread")),
        ),
        tags,
        unseen.map((spot, player) => spot && layer.tag(player, spot)),
      ];
    },
  );
  const element = advisedView(signal, advice);
  element.append(layer.element);
  return element;
}

/** @param {AbortSignal} signal */
function sand(signal) {
  const [glass, seconds, words] = [hourglass(), h("b", { role: "timer" }), h("span", { class: "soft" })];
  everyMoment(signal, () => {
    const { phase, sand_ends, hourglass, players } = play();
    const whole = phase.name === "extra-time" ? Math.max(...players.map((player) => player.extra_time)) : hourglass;
    const left = isRacing() && sand_ends !== null ? Math.max(0, sand_ends - gameTime()) : whole;
    glass.pour(
      left !== null && whole ? Math.min(1, left / whole) : isRacing() ? 0.5 : 1,
      isRacing() && !!state.game?.running,
    );
    const [number, caption] = [left === null ? "" : String(Math.ceil(left)), TURNS[phase.name] ?? ""];
    if (seconds.textContent !== number) seconds.textContent = number;
    if (words.textContent !== caption) words.textContent = caption;
  });
  return h("div", { class: "sand" }, glass.element, h("div", {}, seconds, words));
}

/** @type {Record<string, string>} */
const TURNS = { "second-turn": t("Second turn"), "extra-time": t("Extra time") };

/** @param {AbortSignal} signal */
function die(signal) {
  return bind(
    h("div", { class: "row centred die" }),
    signal,
    () => play().mixed && { shown: play().die, round: play().round },
    (die) => {
      if (!die) return null;
      const faces = DIE_FACES.map((face, index) => {
        const [roll, picture] = [index + 1, h("img", { src: `art/die-${face}.svg`, alt: "" })];
        const press = () => act("set-die", { round: die.round, roll: roll === die.shown ? null : roll });
        return button(picture, press, {
          "aria-label": t("The die shows the {face}", { face: t(face) }),
          "aria-pressed": roll === die.shown,
        });
      });
      return [
        faces,
        button(t("Roll"), () => act("roll-die", { round: die.round }), { key: "D", disabled: die.shown !== null }),
      ];
    },
  );
}

/** @param {AbortSignal} signal */
function nextStep(signal) {
  return bind(
    h("div", { class: "stack centred" }),
    signal,
    ({ game }) => {
      const { phase, round, starter, hourglass, automatic, may_end_turn } = play();
      const name = game?.names[starter] ?? "";
      return { phase: phase.name, round, starter, name, hasBox: hourglass === null, automatic, may_end_turn };
    },
    ({ phase, round, starter, name, hasBox, automatic, may_end_turn }) => {
      if (phase === "ready") {
        const who = automatic ? t("Turn up your new boards") : [badge(starter, name), t(" starts")];
        const start = button(t("Start"), () => act("start-round", { round }), {
          icon: "play",
          key: "Space",
          class: "primary big",
        });
        return [h("p", { class: "starter" }, who), start];
      }
      const look = hasBox ? { key: "Space", class: "big" } : { key: "T" };
      const endTurn = () => act("time-up", { round, second_turn: phase === "second-turn" });
      return button(t("Time's up"), endTurn, { icon: "hourglass", disabled: !may_end_turn, ...look });
    },
  );
}
