// Checking a recorded game: a video in, and its calls and scores out, under the players' names.

import { GAMES } from "../games.js";
import { postForLines } from "../lib/api.js";
import { signed } from "../lib/calls.js";
import { progressRow } from "../lib/clip.js";
import { button, dialog, fill, h } from "../lib/dom.js";
import { checkNumbers, complain, nameBox } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { dateAndTime, keepsakeButtons } from "../lib/keepsake.js";
import { photoPicker } from "../lib/photos.js";
import { animal, badge, listed, minutes, VERDICTS } from "../lib/players.js";
import { t } from "../lib/words.js";

/**
 * @typedef {object} Moment A verdict on someone's work.
 * @property {number} time
 * @property {number} player
 * @property {"valid" | "invalid" | "unsure"} verdict
 * @property {string[]} findings
 * @property {string | null} card
 * @property {string | null} picture
 *
 * @typedef {object} Result The JSON of `tableref replay`.
 * @property {{name: string, seat: [number, number], score: number}[]} players
 * @property {{time: number, player: string, points: number, round?: number}[]} calls
 * @property {string[]} winners
 * @property {boolean} provisional
 * @property {boolean} cut_short
 * @property {string[]} warnings
 *
 * @typedef {{result: Result, table: string, size: [number, number]}} Outcome
 */

/** Seconds within which a call and its picture are of one moment. Calls are rounded. */
const SAME_TIME = 0.05;

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function recordingForm(name, signal) {
  const [picker, settings] = [photoPicker(0, signal), await GAMES[name].recording()];
  const element = h(
    "div",
    { class: "stack" },
    h("h3", {}, t("The video of the game")),
    picker.element,
    settings.element,
  );
  return { element, add: picker.add, picker, settings, names: /** @type {string[]} */ ([]) };
}

/**
 * Shows the progress in `result`, and then the game.
 * @param {string} name
 * @param {Awaited<ReturnType<typeof recordingForm>>} form
 * @param {boolean} mirrored
 * @param {{result: HTMLElement, signal: AbortSignal, cancel: () => unknown}} place
 */
export async function checkRecording(name, { element, picker, settings, names }, mirrored, { result, signal, cancel }) {
  if (picker.isEmpty()) return complain(picker.element, t("First add the video of the game."));
  const video = checkNumbers(element) && (await picker.video());
  if (!video || signal.aborted) return;
  const progress = progressRow(t("Watching the game"), cancel);
  fill(result, progress.element);
  result.scrollIntoView({ block: "nearest" });
  /** @type {Moment[]} */
  const moments = [];
  const sent = { ...settings.choices(), video: video.id, mirrored };
  for await (const line of postForLines(`api/${name}/replay`, sent, signal)) {
    if (signal.aborted) return;
    if (line.error) throw new Error(line.error);
    if (line.watched && video.seconds) progress.show(line.watched / video.seconds);
    if (line.moment) moments.push(line.moment);
    if (line.result) return fill(result, gameReport(name, line, moments, names, settings.cards));
  }
  throw new Error(t("The referee does not answer. Is tableref still running?"));
}

/** @param {Outcome} outcome */
function seating({ result, table, size }) {
  const tags = result.players.map(({ seat }, player) => {
    const tag = animal(player);
    Object.assign(tag.style, { left: `${(100 * seat[0]) / size[0]}%`, top: `${(100 * seat[1]) / size[1]}%` });
    return tag;
  });
  return h("div", { class: "seating" }, h("img", { class: "picture", src: table, alt: t("Who sat where") }), tags);
}

/** @param {Result} result */
function caveats({ provisional, cut_short, warnings }) {
  const texts = [
    cut_short && t("The recording is cut short. It was judged as far as it goes."),
    provisional && t("Where no card was shown, any card could score and none was discarded."),
    ...warnings,
  ];
  return texts.map((text) => text && h("div", { class: "notice" }, icon("warning"), h("p", {}, text)));
}

/**
 * @param {string} game
 * @param {Outcome} outcome
 * @param {Moment[]} moments
 * @param {string[]} typed The names, which are kept for when the game is judged again.
 * @param {(card: string) => string[]} [cardsOf]
 */
function gameReport(game, outcome, moments, typed, cardsOf) {
  const { players, calls, winners } = outcome.result;
  if (players.length === 0) {
    const nothing = t(
      "No game was found in this video. The camera must stand still, and see the players' work from above.",
    );
    return [
      h("div", { class: "empty" }, icon("question"), h("p", {}, nothing)),
      ...caveats({ ...outcome.result, provisional: false }),
    ];
  }
  const nameOf = (/** @type {number} */ player) => typed[player] || GAMES[game].playerName(player);
  /** @param {Moment} moment */
  const row = (moment) => {
    const { time, player, verdict, findings, card, picture } = moment;
    const call = calls.find((it) => it.player === players[player].name && Math.abs(it.time - time) <= SAME_TIME);
    const about = card ?? (call?.round ? t("Round {round}", { round: call.round }) : undefined);
    const said = verdict === "valid" && !call ? [t("too late for a point")] : findings;
    const title = `${nameOf(player)}: ${VERDICTS[verdict][1]}`;
    const open = async () => {
      const closed = new AbortController();
      const when = t("at {time} in the video", { time: minutes(time) });
      const notes = [nameOf(player), GAMES[game].title, about, when, dateAndTime(Date.now())];
      const cards = (card && cardsOf?.(card)) || [];
      const keep = await keepsakeButtons(
        { verdict, findings: said, picture: picture ?? "", cards, notes },
        closed.signal,
      );
      const shown = h("img", {
        class: "picture keepsake",
        src: keep.href,
        alt: t("The photo, with the verdict drawn on it"),
      });
      dialog(title, shown, keep.element).addEventListener("close", () => closed.abort());
    };
    const look = { class: "quiet call-picture", disabled: !picture, "aria-label": t("Show {title}", { title }) };
    return h(
      "li",
      { class: "call" },
      button(picture ? h("img", { src: picture, alt: "" }) : icon("film"), open, look),
      h(
        "div",
        {},
        badge(player, nameOf(player)),
        h("small", {}, [minutes(time), about, ...said].filter(Boolean).join(" · ")),
      ),
      h("b", {}, call ? signed(call.points) : icon(verdict === "valid" ? "hourglass" : VERDICTS[verdict][0])),
    );
  };
  const [headline, list] = [h("h2"), h("ol", { class: "calls" })];
  const draw = () => {
    const names = listed(players.flatMap(({ name }, player) => (winners.includes(name) ? nameOf(player) : [])));
    fill(headline, names ? t("Victory for {who}!", { who: names }) : t("The video stops before the game's end."));
    fill(list, moments.toSorted((one, other) => one.time - other.time).map(row));
  };
  draw();
  const scores = players.map(({ score }, player) => {
    const rename = (/** @type {string} */ name) => {
      typed[player] = name;
      draw();
    };
    const box = nameBox(GAMES[game].playerName(player), typed[player] ?? "", rename);
    return h("div", { class: "name-row" }, animal(player), box, GAMES[game].points(score));
  });
  return [headline, ...caveats(outcome.result), seating(outcome), h("h3", {}, t("Who is who?")), ...scores, list];
}
