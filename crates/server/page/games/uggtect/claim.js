// A claim on its way to a verdict, and the verdict with the card beside the monument.

import { act, post } from "../../lib/api.js";
import { pictureAddress } from "../../lib/calls.js";
import { changeCamera } from "../../lib/camera.js";
import { button, dialog, fill, h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { phonesDialog } from "../../lib/phones.js";
import { fileButton, snapshot } from "../../lib/photos.js";
import { badge, findings, verdictLine } from "../../lib/players.js";
import { secondCameraDialog } from "../../lib/second-camera.js";
import { bind, state, switchOn } from "../../lib/state.js";
import { liveView } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { cardChoice, cardPicture } from "./cards.js";
import { play, teamName, turnOf } from "./play.js";

const OFFERED_CARDS = 3;

/**
 * @param {number} team
 * @param {import("./play.js").Card | null} card
 * @param {string | null} picture
 */
function sideBySide(team, card, picture) {
  const src = picture && state.viewer.kind !== "team" && pictureAddress(state.game?.id ?? "", picture);
  return h(
    "div",
    { class: "side-by-side" },
    card?.known && cardPicture(team, card.name),
    src && h("img", { class: "monument", src, alt: t("The monument as the referee saw it") }),
  );
}

/**
 * The ways to have the referee read a card that it does not know.
 * @param {number} team
 */
function readCard(team) {
  const turn = turnOf(team);
  /** @param {File[]} photos */
  const send = ([photo]) => {
    const form = new FormData();
    form.set("photo", photo);
    return post(turn.address("print"), form);
  };
  const holdUp = () => {
    const closed = new AbortController();
    const read = async () => send([await snapshot()]).then(() => box.close());
    const box = dialog(
      t("Hold the card close to the camera"),
      liveView(closed.signal),
      h("div", { class: "row centred" }, button(t("Read it"), read, { icon: "eye", class: "primary", key: "Space" })),
    );
    turn.lasts(box).addEventListener("close", () => closed.abort());
  };
  return h(
    "div",
    { class: "row centred" },
    state.viewer.kind !== "team" && state.camera.size && button(t("Show it to the camera"), holdUp, { icon: "camera" }),
    fileButton(t("Photo of the card"), send, { icon: "card" }),
  );
}

/**
 * Asked once for each camera, before its first call of a mirror image.
 * @param {number} team
 * @param {AbortSignal} signal
 */
function isMirrored(team, signal) {
  const turn = turnOf(team);
  const title = h("h2", {}, t("Does the camera swap left and right?"));
  if (state.viewer.kind === "team") return [title, h("p", { class: "soft" }, t("Answer on the referee's screen."))];
  const { mirrored } = state.camera;
  /** @param {boolean} isBackwards */
  const answer = (isBackwards) => () =>
    changeCamera("main", { mirrored: mirrored !== isBackwards }).then(() => turn.act("look-again"));
  const answers = [
    button(t("It reads properly"), answer(false), { icon: "check" }),
    button(t("It is backwards"), answer(true), { icon: "swap" }),
  ];
  return [
    title,
    h("p", {}, t("Hold some writing into the picture, such as the game's box.")),
    h("div", { class: "handedness" }, liveView(signal)),
    h("div", { class: "row centred" }, answers),
  ];
}

/**
 * @param {number} team
 * @param {import("./play.js").Claim} claim
 */
function whichCard(team, { nearest, is_read }) {
  const names = nearest.length > 0 ? nearest : play().cards.map((card) => card.name);
  const turn = turnOf(team);
  /** @param {string} card */
  const show = (card) => turn.act("show", { card });
  const showAll = () => {
    const box = dialog(
      t("Which card is it?"),
      cardChoice(team, names, (card) => show(card).then(() => box.close())),
    );
    turn.lasts(box);
  };
  const worth = [3, 4, 5].map((points) => button(t("{points} points", { points }), () => turn.act("show", { points })));
  if (is_read) return [h("h2", {}, t("How many points is the card worth?")), h("div", { class: "row centred" }, worth)];
  return [
    h("h2", {}, t("Which card did you draw?")),
    play().knows_prints && state.camera.size && h("p", {}, t("Lay it face up beside your monument.")),
    nearest.length > 0 && cardChoice(team, nearest.slice(0, OFFERED_CARDS), show),
    names.length > 0 &&
      h(
        "div",
        { class: "row centred" },
        button(nearest.length > 0 ? t("Another card") : t("Choose the card"), showAll, { icon: "card" }),
      ),
    readCard(team),
    h("div", { class: "row centred" }, h("span", { class: "soft" }, t("Or judge it yourselves. It is worth")), worth),
  ];
}

/** @param {number} team */
function playersDecide(team) {
  const [turn, { opponents }] = [turnOf(team), play().teams[team]];
  if (state.viewer.kind === "team") return h("p", { class: "soft" }, t("Or decide together, on the referee's screen."));
  if (opponents === 0) {
    const decide = (/** @type {boolean} */ valid) => () => turn.act("decide", { valid });
    const answers = [
      button(t("It is right"), decide(true), { icon: "check" }),
      button(t("It is wrong"), decide(false), { icon: "cross" }),
    ];
    return h("div", { class: "row centred" }, answers);
  }
  const counts = Array.from({ length: opponents + 1 }, (_, protests) =>
    button(protests, () => turn.act("vote", { protests }), { "aria-label": t("{protests} protest", { protests }) }),
  );
  return h(
    "div",
    { class: "row centred" },
    h("b", {}, t("How many opponents protest?")),
    h("div", { class: "row centred" }, counts),
  );
}

/**
 * @param {number} team
 * @param {import("./play.js").Card} card
 * @param {import("./play.js").Claim} claim
 */
function undecided(team, card, claim) {
  const turn = turnOf(team);
  /** @param {File[]} photos */
  const send = (photos) => {
    const form = new FormData();
    for (const photo of photos) form.append("photo", photo);
    return post(turn.address("photo"), form);
  };
  const wantsPhoto = claim.unsure === 1;
  const anotherView = h(
    "div",
    { class: "row centred" },
    fileButton(t("Add a photo"), send, { multiple: true, icon: "camera", class: wantsPhoto ? "primary" : "" }),
    state.viewer.kind === "table" && button(t("From a phone"), () => phonesDialog(), { icon: "phone" }),
    state.viewer.kind === "table" &&
      state.camera.size &&
      button(t("Second camera"), secondCameraDialog, { icon: "camera" }),
    state.camera.size && button(t("Look again"), () => turn.act("look-again"), { icon: "eye" }),
  );
  const vote = playersDecide(team);
  return [
    claim.unsure > 0 ? verdictLine("unsure") : h("h2", {}, t("Is it right?")),
    findings(claim.texts),
    sideBySide(team, card, claim.picture),
    card.can_judge && anotherView,
    !card.known && readCard(team),
    wantsPhoto ? h("details", {}, h("summary", {}, t("No phone at hand?")), vote) : vote,
  ];
}

/**
 * @param {number} team
 * @param {import("./play.js").Card} card
 */
function anyProtest(team, card) {
  const turn = turnOf(team);
  const answers = [
    button(t("No, it is right"), () => turn.act("vote", { protests: 0 }), { icon: "check", class: "big" }),
    button(t("We protest"), () => turn.act("protest"), { icon: "cross", class: "big" }),
  ];
  return [
    h("h2", {}, t("Does anybody protest?")),
    sideBySide(team, card, null),
    state.viewer.kind !== "team" && h("div", { class: "row centred" }, answers),
  ];
}

/**
 * @param {number} team
 * @param {import("./play.js").Team} standing
 * @param {AbortSignal} signal
 */
function claimSteps(team, { claim, card }, signal) {
  if (!claim) return [];
  if (claim.stage !== "players") {
    const words = claim.stage === "taps" ? t("Tap the table three times, then hands off.") : t("Looking…");
    return [h("p", { class: "waiting" }, icon(claim.stage === "taps" ? "hand" : "eye"), words)];
  }
  if (claim.doubts_handedness && state.camera.size) return isMirrored(team, signal);
  if (card && claim.awaits_protest) return anyProtest(team, card);
  return card ? undecided(team, card, claim) : whichCard(team, claim);
}

/**
 * Empty unless this team has claimed.
 * @param {AbortSignal} signal
 * @param {number} team
 */
export function claimPanel(signal, team) {
  const element = h("section", { class: "panel claim" });
  switchOn(
    signal,
    ({ camera }) => ({ standing: play().teams[team], sees: camera.size !== null }),
    ({ standing }, signal) => {
      const turn = turnOf(team);
      const fell = button(t("It fell"), () => turn.act("fell"));
      const head = h("header", {}, badge(team, teamName(team)), fell);
      fill(element, standing.claim && [head, ...claimSteps(team, standing, signal)]);
    },
  );
  return element;
}

/**
 * Empty unless the camera's verdict is the latest thing that happened.
 * @param {AbortSignal} signal
 */
export function rulingPanel(signal) {
  return bind(
    h("section", { class: "panel claim" }),
    signal,
    () => play().ruling,
    (ruling) => {
      if (!ruling) return null;
      const { call, team, built, card, texts, orders, picture } = ruling;
      const overrule = () => act("overrule", { call, outcome: built ? "flaw" : "built" });
      const mend = () => dialog(t("How it would be mended"), findings(orders));
      return [
        h("header", {}, verdictLine(built ? "valid" : "invalid"), badge(team, teamName(team))),
        findings(texts),
        sideBySide(team, card, picture),
        h(
          "div",
          { class: "row centred" },
          button(built ? t("Overrule: it is wrong") : t("Overrule: it is right"), overrule, { icon: "scales" }),
          orders.length > 0 && button(t("In Stone Age"), mend, { icon: "bulb" }),
        ),
      ];
    },
  );
}
