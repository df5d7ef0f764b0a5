// Cards: their pictures, the secret one, and hints towards it.

import { aboutGame, get } from "../../lib/api.js";
import { signed } from "../../lib/calls.js";
import { attempt, button, dialog, fill, h } from "../../lib/dom.js";
import { findings } from "../../lib/players.js";
import { watch } from "../../lib/state.js";
import { t } from "../../lib/words.js";
import { cardView } from "../../workshop/card-view.js";
import { play, turnOf } from "./play.js";

/** @param {number | string} count */
export function points(count) {
  const shown = String(count).replace("-", "−");
  return h("span", { class: "points" }, h("img", { src: "art/star.svg", alt: t("points:") }), shown);
}

/**
 * @param {number} team
 * @param {string} name
 */
export function cardPicture(team, name) {
  return h("img", {
    class: "card",
    src: `api/team/${team}/card?${aboutGame({ name })}`,
    alt: t("The card {name}", { name }),
  });
}

/**
 * Cards to tap.
 * @param {number} team
 * @param {string[]} names
 * @param {(name: string) => unknown} pick
 */
export function cardChoice(team, names, pick) {
  const cards = names.map((name) => button(cardPicture(team, name), () => pick(name), { class: "quiet" }));
  return h("div", { class: "gallery cards" }, cards);
}

/**
 * What only this team may see: the card that it holds, and those that it has laid down.
 * @param {number} team
 */
export async function secret(team) {
  /** @type {{card: {name: string, scene: any} | null, score: number, pile: {name: string | null, points: number}[]}} */
  const { card, score, pile } = await get(turnOf(team).address("secret"));
  const laid = pile.map(({ name, points }) =>
    h("figure", {}, name && cardPicture(team, name), h("figcaption", {}, signed(points))),
  );
  return {
    card: card && h("div", { class: "secret" }, cardPicture(team, card.name), cardView(card.scene)),
    pile: laid.length > 0 && h("div", { class: "row pile" }, points(score), laid),
  };
}

/**
 * A button that shows a team's secret for as long as it, or its key, is held down.
 * @param {AbortSignal} signal
 * @param {number} team
 * @param {string} key
 */
export function peekButton(signal, team, key) {
  /** @type {HTMLElement | null} */
  let shown = null;
  const hide = () => {
    shown?.remove();
    shown = null;
  };
  const show = async () => {
    if (shown || document.querySelector("dialog[open]")) return;
    const panel = h("div", { class: "panel stack" });
    const cover = h("div", { class: "peek" }, panel);
    shown = cover;
    const { card, pile } = await secret(team);
    fill(panel, card, pile, !card && !pile && t("Nothing to see yet."));
    if (shown === cover) document.body.append(cover);
  };
  const element = button(t("Hold to see"), () => {}, {
    icon: "eye",
    key,
  });
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    attempt(show);
  });
  element.addEventListener("lostpointercapture", hide);
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  /** @param {KeyboardEvent} event */
  const isOurs = (event) =>
    event.key.toUpperCase() === key || (event.key === "Enter" && document.activeElement === element);
  addEventListener("keydown", (event) => isOurs(event) && !event.ctrlKey && !event.metaKey && attempt(show), {
    signal,
  });
  addEventListener("keyup", (event) => isOurs(event) && hide(), { signal });
  addEventListener("blur", hide, { signal });
  signal.addEventListener("abort", hide);
  watch(signal, () => play().teams[team].turn, hide);
  return element;
}

/** @param {number} team */
export function hintDialog(team) {
  const [turn, body] = [turnOf(team), h("div", { class: "stack" })];
  /** @param {string} name */
  const ask = async (name) => {
    /** @type {{verdict: string, texts: string[], orders: string[]}} */
    const { verdict, texts, orders } = await get(turn.address("hint", { name }));
    const advice = verdict === "valid" ? [t("It is right. Shout “Ugg-tect!”")] : orders.length > 0 ? orders : texts;
    fill(
      body,
      findings(advice),
      orders.length > 0 && h("small", {}, t("Left, right, front and back are the workers'.")),
    );
  };
  const { printed, cards } = play();
  fill(
    body,
    h(
      "p",
      {},
      printed ? t("Only the ugg-tect may look. Tap your card.") : t("Only the ugg-tect may look. Hands off the parts."),
    ),
    printed
      ? cardChoice(
          team,
          cards.map((card) => card.name),
          ask,
        )
      : h(
          "div",
          {},
          button(t("Show what to say"), () => ask(""), { icon: "bulb", class: "primary" }),
        ),
  );
  turn.lasts(dialog(t("A hint in Stone Age"), body));
}
