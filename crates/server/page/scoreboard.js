// Names and scores alone, for a TV. With `?overlay` it is a strip on a clear ground, to lie over a video stream.

import { keepAwake } from "./lib/awake.js";
import { fill, h } from "./lib/dom.js";
import { badge } from "./lib/players.js";
import { follow } from "./lib/socket.js";
import { t } from "./lib/words.js";

const board = /** @type {HTMLElement} */ (document.querySelector("main"));
document.body.classList.toggle("overlay", new URLSearchParams(location.search).has("overlay"));

/** @param {{game: {names: string[], scores: number[] | null, winners: string[]} | null}} state */
function show({ game }) {
  if (!game) return fill(board, h("p", {}, t("No game is being played.")));
  /** @type {(name: string, player: number) => Node} */
  const line = (name, player) =>
    h(
      "div",
      {},
      badge(player, name),
      game.winners.includes(name) && h("img", { src: "art/crown.svg", alt: t("has won") }),
      h("b", {}, String(game.scores?.[player] ?? "?").replace("-", "−")),
    );
  fill(board, game.names.map(line));
}

keepAwake();
follow("api/scoreboard", show, () => fill(board, h("p", {}, t("The referee does not answer."))));
