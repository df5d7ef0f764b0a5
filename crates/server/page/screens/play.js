// The game in progress, its winners, or else the choice of a game.

import { GAMES } from "../games.js";
import { act } from "../lib/api.js";
import { keepAwake } from "../lib/awake.js";
import { callsDialog } from "../lib/calls.js";
import { button, closeDialogs, dialog, fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { phonesDialog } from "../lib/phones.js";
import { animal, badge, listed } from "../lib/players.js";
import { bind, state, switchOn } from "../lib/state.js";
import { t } from "../lib/words.js";
import { leaveGame, showChoice } from "./new-game.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function show(root, signal) {
  let shown = state.game?.id;
  switchOn(
    signal,
    ({ game }) => game && { id: game.id, name: game.game, isOver: game.winners !== null },
    (game, signal) => {
      if (game?.id !== shown) closeDialogs();
      shown = game?.id;
      if (game && !game.isOver) keepAwake(signal);
      const { viewer } = state;
      const page = game && GAMES[game.name];
      if (game?.isOver) fill(root, h("div", { class: "page" }, winners(signal), page?.epilogue?.(signal)));
      else if (viewer.kind === "team") fill(root, page?.phone?.(signal, viewer.team) ?? waiting());
      else if (page) fill(root, page.table(signal, tools(signal)));
      else showChoice(root);
    },
  );
}

const waiting = () => h("p", { class: "page centred" }, t("Your card will be here once a game of Ugg-Tect starts."));

const STEPS = { undo: { label: t("Undo"), key: "U" }, redo: { label: t("Redo"), key: "R" } };

/**
 * It says what it would do, and asks for that very step.
 * @param {keyof typeof STEPS} action
 * @param {import("../lib/state.js").Step | null} next
 */
function stepButton(action, next) {
  const { label, key } = STEPS[action];
  const title = next ? `${label} ${next.text}` : label;
  const look = { icon: action, key, class: `step ${action}`, disabled: !next, title, "aria-label": title };
  return button([label, " ", h("small", {}, next?.text)], () => act(action, { step: next?.step }), look);
}

function scoreboardLink() {
  const title = t("A scoreboard for a TV");
  return h(
    "a",
    { class: "button wide-only", href: "scoreboard", target: "_blank", title, "aria-label": title },
    icon("tv"),
  );
}

function leaveDialog() {
  const end = () => act("end").then(() => box.close());
  const box = dialog(
    t("Stop this game?"),
    h("p", {}, t("It is saved either way, and you will find it under Review.")),
    h(
      "div",
      { class: "row" },
      button(t("End it and see who wins"), end, { icon: "flag", class: "primary" }),
      button(t("Start another game"), leaveGame, { icon: "plus" }),
    ),
  );
}

/** @param {AbortSignal} signal */
function tools(signal) {
  return bind(
    h("div", { class: "row tools" }),
    signal,
    ({ game }) => game && { paused: game.hold === "paused", begun: game.begun, undo: game.undo, redo: game.redo },
    (game) =>
      game && [
        game.paused
          ? button(t("Go on"), () => act("go-on"), { icon: "play", key: "P", class: "primary" })
          : button(t("Pause"), () => act("pause"), { icon: "pause", key: "P", disabled: !game.begun }),
        stepButton("undo", game.undo),
        stepButton("redo", game.redo),
        button(t("Calls"), callsDialog, { icon: "list", key: "C" }),
        state.viewer.kind === "table" && button(t("Phones"), () => phonesDialog(), { icon: "phone" }),
        state.viewer.kind === "table" && scoreboardLink(),
        button(t("Stop"), leaveDialog, { icon: "flag" }),
      ],
  );
}

/** @param {AbortSignal} signal */
function winners(signal) {
  return bind(
    h("section", { class: "winners stack centred" }),
    signal,
    ({ game }) => game?.winners && { ...game, winners: game.winners, announcements: [], play: null },
    (game) => {
      if (!game) return null;
      const { names, scores, winners } = game;
      const who = listed(winners.map((winner) => names[winner]));
      const cheer = names.length === 1 ? t("Well played, {who}!", { who }) : t("Victory for {who}!", { who });
      const headline = winners.length > 0 ? cheer : t("The video ended before the game did");
      const ranked = [...names.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
      const line = (/** @type {number} */ player) =>
        h("li", {}, badge(player, names[player]), GAMES[game.game].points(scores[player] ?? 0));
      const crowned = (/** @type {number} */ winner) =>
        h("div", { class: "crowned" }, h("img", { src: "art/crown.svg", alt: "" }), animal(winner));
      const next = [
        h("a", { class: "button primary big", href: `#new/${game.game}` }, icon("play"), t("Play again")),
        h(
          "div",
          { class: "row centred" },
          game.ended ? button(t("Play on"), () => act("reopen"), { icon: "undo" }) : stepButton("undo", game.undo),
          game.redo && !game.ended && stepButton("redo", game.redo),
          button(t("Calls"), callsDialog, { icon: "list", key: "C" }),
          h("a", { class: "button", href: "#new" }, icon("swap"), t("Another game")),
        ),
      ];
      return [
        h("div", { class: "row centred" }, winners.map(crowned)),
        h("h1", {}, headline),
        h("ol", { class: "ranking" }, ranked.map(line)),
        ...(state.viewer.kind === "team" ? [] : next),
      ];
    },
  );
}
