// Each player has an animal, so that nobody needs to read a name or tell colours apart.

import { h } from "./dom.js";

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

/**
 * Such as 1:05.
 * @param {number} seconds
 */
export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
