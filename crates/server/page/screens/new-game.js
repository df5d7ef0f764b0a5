// Choosing a game, and setting it up.

import { GAMES } from "../games.js";
import { post } from "../lib/api.js";
import { confirmFirst, finishAt } from "../lib/confirm.js";
import { button, fill, h } from "../lib/dom.js";
import { checkNumbers } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { listed } from "../lib/players.js";
import { state } from "../lib/state.js";
import { t } from "../lib/words.js";

/** @type {string | undefined} The unfinished game that the players have chosen to leave. */
let left;

export function leaveGame() {
  left = state.game?.id;
  location.assign("#new");
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} _signal
 * @param {string[]} rest
 */
export function show(root, _signal, [name]) {
  return Object.hasOwn(GAMES, name) ? showSetUp(root, name) : showChoice(root);
}

/** @param {HTMLElement} root */
export function showChoice(root) {
  const boxes = Object.entries(GAMES).map(([name, { title, tagline }]) =>
    h(
      "a",
      { class: "panel game-box", href: `#new/${name}` },
      h("img", { src: `art/${name}.svg`, alt: "" }),
      h("h2", {}, title),
      h("p", { class: "soft" }, tagline),
    ),
  );
  const heading = h("h1", { class: "centred" }, t("What shall we play?"));
  fill(root, h("div", { class: "page choosing" }, heading, h("div", { class: "columns" }, boxes)));
}

/**
 * @param {HTMLElement} root
 * @param {string} name
 */
async function showSetUp(root, name) {
  const stored = `choices-${name}`;
  const last = JSON.parse(localStorage.getItem(stored) ?? "{}");
  // A video's players press no buttons.
  const { element, choices } = await GAMES[name].setUp({ ...last, automatic: state.camera.video });
  /** @param {string | undefined} after */
  const replace = async (after) => {
    await post("api/start", { game: name, choices: choices(), after });
    localStorage.setItem(stored, JSON.stringify(choices()));
    finishAt("#");
  };
  const start = () => {
    const { game } = state;
    if (!checkNumbers(element)) return;
    if (!game?.begun || game.winners || game.id === left) return replace(game?.id);
    const detail = t("{names} can go on with it later, under Review.", { names: listed(game.names) });
    confirmFirst(t("A game is being played"), detail, t("Start another"), () => replace(game.id));
  };
  const go = button(t("Let's play"), start, { icon: "play", class: "primary big" });
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.key === "Enter" && event.target instanceof HTMLInputElement && go.click();
  const back = h("a", { class: "button quiet", href: "#new", "aria-label": t("Choose another game") }, icon("back"));
  const head = h("div", { class: "row" }, back, h("h1", {}, GAMES[name].title));
  fill(root, h("div", { class: "page", onkeydown }, head, element, h("div", { class: "row centred" }, go)));
}
