// Saved games, and one game's calls on a timeline.

import { GAMES } from "../games.js";
import { addCallDialog } from "../lib/add-call.js";
import { get, post } from "../lib/api.js";
import { callRow, pictureAddress } from "../lib/calls.js";
import { confirmFirst, finishAt } from "../lib/confirm.js";
import { button, fill, h } from "../lib/dom.js";
import { toggle } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { dateAndTime } from "../lib/keepsake.js";
import { animal, badge, listed, minutes } from "../lib/players.js";
import { state } from "../lib/state.js";
import { loadPicture } from "../lib/view.js";
import { t } from "../lib/words.js";

/** @typedef {import("../lib/state.js").Game & {seconds: number}} Reviewed */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string[]} rest
 */
export function show(root, signal, [id]) {
  return id ? showGame(root, signal, `api/games/${encodeURIComponent(id)}`) : showList(root);
}

/** @param {{game: string, names: string[], scores: (number | null)[] | null}} game */
function scoreLine({ game, names, scores }) {
  const entry = (/** @type {string} */ name, /** @type {number} */ player) => {
    const score = scores?.[player] ?? null;
    return h("span", { class: "row" }, badge(player, name), score !== null && GAMES[game].points(score));
  };
  return h("div", { class: "row score-line" }, names.map(entry));
}

/** @param {HTMLElement} root */
async function showList(root) {
  /** @type {{id: string, game: string, started: number, names: string[], scores: number[] | null, over: boolean}[]} */
  const games = await get("api/v1/games");
  const rows = games.map((game) => {
    const id = encodeURIComponent(game.id);
    const resume = () => post(`api/games/${id}/resume`).then(() => location.assign("#"));
    return h(
      "li",
      { class: "panel row saved-game" },
      h("img", { src: `art/${game.game}.svg`, alt: "" }),
      h("div", {}, h("h2", {}, GAMES[game.game].title), h("small", {}, dateAndTime(game.started * 1000))),
      scoreLine(game),
      !game.over && button(t("Play on"), resume, { icon: "play" }),
      h("a", { class: "button", href: `#review/${id}` }, icon("film"), t("Review")),
      deleteButton(game, () => showList(root)),
    );
  });
  const none = h(
    "div",
    { class: "panel empty" },
    icon("film"),
    h("p", {}, t("Each game that you play will be kept here.")),
  );
  const list = rows.length > 0 ? h("ul", { class: "stack plain" }, rows) : none;
  const check = h("a", { class: "button push", href: "#dispute//game" }, icon("upload"), t("Check a video of a game"));
  fill(root, h("div", { class: "page" }, h("div", { class: "row" }, h("h1", {}, t("Your games")), check), list));
}

/**
 * The video's frame at a time or, with no video, the picture of the last call before it.
 * @param {string} address
 * @param {AbortSignal} signal
 */
function projector(address, signal) {
  const frame = h("div", { class: "view-frame" });
  const status = h("div", { class: "view-status" });
  let [wanted, isLoading] = ["", false];
  /**
   * @param {Reviewed} game
   * @param {number} time
   * @param {import("../lib/state.js").Role} role
   */
  const show = async (game, time, role) => {
    const kept = game.calls.findLast((call) => call.time <= time + 0.1)?.picture;
    wanted = game.filmed ? `${address}/frame?time=${time}&camera=${role}` : kept ? pictureAddress(game.id, kept) : "";
    if (isLoading) return;
    isLoading = true;
    // Only the newest wish is fetched, so dragging the slider queues nothing.
    for (let shown; shown !== wanted && !signal.aborted; ) {
      shown = wanted;
      fill(frame, await loadPicture(shown, t("The table at this moment")));
    }
    isLoading = false;
    const why = game.filmed
      ? t("The video does not show this moment.")
      : t("Only the calls have pictures. Use --record for more.");
    fill(status, !frame.firstChild && [icon("film"), h("p", {}, why)]);
  };
  return { element: h("div", { class: "view" }, frame, status), show };
}

/**
 * @param {{id: string, names: string[]}} game
 * @param {() => unknown} then
 */
function deleteButton({ id, names }, then) {
  const detail = t("The scores, pictures and videos of {names} are deleted for good.", { names: listed(names) });
  const remove = () => post(`api/games/${encodeURIComponent(id)}/delete`).then(then);
  const ask = () => confirmFirst(t("Delete this game?"), detail, t("Delete it"), remove);
  return state.viewer.kind === "table" && button("", ask, { icon: "trash", "aria-label": t("Delete this game") });
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} address
 */
async function showGame(root, signal, address) {
  /** @type {Reviewed} */
  let game = await get(address);
  let time = 0;
  /** @type {import("../lib/state.js").Role} */
  let role = "main";
  const [scores, marks, clock] = [h("div"), h("div", { class: "marks" }), h("b")];
  const [calls, screen] = [h("ol", { class: "calls" }), projector(address, signal)];
  const range = { type: "range", min: 0, max: game.seconds, step: 0.1, "aria-label": t("Time") };
  /** @type {HTMLInputElement} */
  const slider = h("input", { ...range, oninput: () => jump(Number(slider.value)) });

  /** @param {number | undefined} to */
  const jump = (to) => {
    time = Math.min(to ?? time, game.seconds);
    slider.value = String(time);
    fill(clock, t("{now} of {whole}", { now: minutes(time), whole: minutes(game.seconds) }));
    for (const [index, call] of game.calls.entries()) calls.children[index].ariaCurrent = String(call.time === time);
    screen.show(game, time, role);
  };
  /** @param {object} action */
  const amend = async (action) => {
    game = await post(address, action);
    draw();
  };
  /** @param {import("../lib/state.js").Call} call */
  const mark = (call) => {
    const element = animal(call.player);
    Object.assign(element.style, { left: `${(100 * call.time) / game.seconds}%`, opacity: call.points ? 1 : 0.35 });
    return element;
  };
  const draw = () => {
    fill(scores, scoreLine(game), game.trouble && h("p", { class: "notice" }, icon("warning"), game.trouble));
    fill(marks, game.calls.map(mark));
    fill(
      calls,
      game.calls.map((call) => callRow(game, call, amend, () => jump(call.time))),
    );
    jump(time);
  };

  const times = () => game.calls.map((call) => call.time);
  const addHere = () => {
    const at = time;
    addCallDialog(t("Who finished at {time}?", { time: minutes(at) }), game, [...game.names.keys()], (call) =>
      amend({ ...call, time: at }),
    );
  };
  const changeSides = (/** @type {boolean} */ isSecond) => {
    role = isSecond ? "second" : "main";
    jump(time);
  };
  const controls = h(
    "div",
    { class: "row" },
    button("", () => jump(times().findLast((at) => at < time)), { icon: "back", "aria-label": t("Previous call") }),
    button("", () => jump(times().find((at) => at > time)), { icon: "next", "aria-label": t("Next call") }),
    clock,
    game.filmed_twice && toggle(t("Second camera"), false, changeSides),
    button(t("Add a call here"), addHere, { icon: "plus", class: "push" }),
  );
  const timeline = h("div", { class: "timeline" }, marks, slider);
  const film = h("section", { class: "stack film" }, screen.element, timeline, controls);
  const back = h("a", { class: "button quiet", href: "#review", "aria-label": t("All games") }, icon("back"));
  const head = h(
    "div",
    { class: "row" },
    back,
    h("h1", {}, GAMES[game.game].title),
    h("small", {}, dateAndTime(game.started * 1000)),
    scores,
    deleteButton(game, () => finishAt("#review")),
  );
  fill(root, h("div", { class: "page wide" }, head, h("div", { class: "columns" }, film, calls)));
  time = times()[0] ?? 0;
  draw();
}
