// Each player has an animal, so that nobody needs to read a name or tell colours apart.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { language, t } from "./words.js";

const ANIMALS = ["lion", "elephant", "frog", "owl"];

/** @param {number} player */
export function animal(player) {
  return h("img", { class: "animal", src: `art/${ANIMALS[player]}.svg`, alt: "" });
}

/**
 * @param {number} player
 * @param {string} name
 */
export function badge(player, name) {
  return h("span", { class: "badge" }, animal(player), h("bdi", {}, name));
}

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat(language).format(names);

/**
 * Such as 1:05.
 * @param {number} seconds
 */
export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** The icon and the words of each. */
export const VERDICTS = {
  valid: ["check", t("Right!")],
  invalid: ["cross", t("Not right")],
  unsure: ["question", t("Not sure")],
};

/** @param {keyof typeof VERDICTS} verdict */
export function verdictLine(verdict) {
  const [mark, words] = VERDICTS[verdict];
  return h("h2", { class: `verdict ${verdict}` }, icon(mark), words);
}

/** @param {string[]} texts */
export function findings(texts) {
  return h(
    "ul",
    { class: "findings" },
    texts.map((text) => h("li", {}, text)),
  );
}
