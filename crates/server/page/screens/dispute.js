// A dispute: photos or a video in, and the verdict out as a picture to save and share.

import { GAMES } from "../games.js";
import { post } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { choice, toggle } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { dateAndTime, keepsakeButtons } from "../lib/keepsake.js";
import { disputeCodeDialog } from "../lib/phones.js";
import { takeDrops } from "../lib/photos.js";
import { findings, minutes, verdictLine } from "../lib/players.js";
import { state } from "../lib/state.js";
import { t } from "../lib/words.js";
import { checkRecording, recordingForm } from "./recording.js";

/**
 * @typedef {object} Answer
 * @property {"valid" | "invalid" | "unsure"} verdict
 * @property {string[]} findings
 * @property {string} drawn
 * @property {number} [time] The second of the video.
 */

const WHOLE_GAME = "game";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string[]} rest
 */
export async function show(root, signal, [asked, kind = ""]) {
  const name = Object.hasOwn(GAMES, asked) ? asked : (state.game?.game ?? Object.keys(GAMES)[0]);
  const isWholeGame = kind === WHOLE_GAME;
  let mirrored = false;
  const placeholder = h(
    "div",
    { class: "empty" },
    icon("scales"),
    h("p", {}, t("The verdict will be here, as a picture to keep.")),
  );
  const result = h("section", { class: "panel stack", role: "status" }, placeholder);
  // A verdict is only ever shown beside the pictures and the card that it is about.
  let current = new AbortController();
  const withdraw = () => {
    current.abort();
    current = new AbortController();
    fill(result, placeholder);
  };
  signal.addEventListener("abort", withdraw);

  const question = isWholeGame ? await recordingForm(name, signal) : await GAMES[name].dispute(signal);
  const judge = async () => {
    withdraw();
    const asked = current.signal;
    try {
      if ("form" in question) await judgeWork(name, question, mirrored, result, asked);
      else await checkRecording(name, question, mirrored, { result, signal: asked, cancel: withdraw });
    } catch (error) {
      if (asked.aborted) return;
      withdraw();
      throw error;
    }
  };
  const mirror = toggle(t("The pictures are mirror images"), mirrored, (checked) => {
    mirrored = checked;
  });
  const element = h("div", { class: "stack", onchange: withdraw }, question.element, mirror);
  takeDrops(document.body, question.add, signal);

  const games = Object.entries(GAMES).map(([name, { title }]) => /** @type {[string, string]} */ ([name, title]));
  /** @type {[string, string][]} */
  const kinds = [
    ["", GAMES[name].work],
    [WHOLE_GAME, t("A whole game")],
  ];
  const panel = h(
    "section",
    { class: "panel stack" },
    choice(t("Game"), games, name, (other) => location.assign(`#dispute/${other}/${kind}`)),
    choice(t("What shall be judged?"), kinds, isWholeGame ? kind : "", (other) =>
      location.assign(`#dispute/${name}/${other}`),
    ),
    element,
    button(t("Judge it"), judge, { icon: "scales", class: "primary big" }),
  );
  const fromPhone =
    state.viewer.kind === "table" && button(t("From a phone"), disputeCodeDialog, { icon: "phone", class: "push" });
  const head = h("div", { class: "row" }, h("h1", {}, t("Who is right?")), fromPhone);
  fill(root, h("div", { class: "page" }, head, h("div", { class: "columns" }, panel, result)));
}

/**
 * @param {string} name
 * @param {import("../games.js").Dispute} dispute
 * @param {boolean} mirrored
 * @param {HTMLElement} result
 * @param {AbortSignal} signal
 */
async function judgeWork(name, dispute, mirrored, result, signal) {
  const form = await dispute.form();
  if (!form || signal.aborted) return;
  form.set("mirrored", String(mirrored));
  fill(result, h("div", { class: "empty" }, icon("eye"), h("p", {}, t("Looking…"))));
  /** @type {Answer} */
  const answer = await post(`api/v1/judge/${name}`, form);
  const { cards = [], element = null } = dispute.evidence?.(answer) ?? {};
  const notes = [
    GAMES[name].title,
    answer.time !== undefined && t("at {time} in the video", { time: minutes(answer.time) }),
    dateAndTime(Date.now()),
  ];
  const keep = await keepsakeButtons({ ...answer, picture: answer.drawn, cards, notes }, signal);
  if (signal.aborted) return;
  fill(
    result,
    verdictLine(answer.verdict),
    findings(answer.findings),
    h("img", { class: "picture", src: answer.drawn, alt: t("The photo, with the verdict drawn on it") }),
    element,
    keep.element,
  );
  result.scrollIntoView({ block: "nearest" });
}
