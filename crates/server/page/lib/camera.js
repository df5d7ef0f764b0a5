// Choosing the camera, and what lies over and under its picture.

import { get, post } from "./api.js";
import { attempt, button, dialog, fill, h } from "./dom.js";
import { field, refusedBeside, select } from "./forms.js";
import { icon } from "./icons.js";
import { BROWSER, cameraCodeDialog } from "./phones.js";
import { badge } from "./players.js";
import { bind, cameraOf, state, watch } from "./state.js";
import { liveView } from "./view.js";
import { t } from "./words.js";

/** @typedef {[number, number]} Spot Shares of the picture's width and height. */

/** @typedef {import("./state.js").Role} Role */

const STREAM = "stream";
const NO_CAMERA = "";

/**
 * @param {Role} role
 * @param {{source?: string, mirrored?: boolean}} change
 */
export const changeCamera = (role, change) => post(role === "main" ? "api/camera" : "api/camera/second", change);

/** @param {Role} role */
function streamDialog(role) {
  const box = h("input", { type: "url", placeholder: "http://192.168.1.23:8080/video" });
  const use = () => changeCamera(role, { source: box.value.trim() }).then(() => shown.close());
  const shown = dialog(
    t("A phone as the camera"),
    h("p", {}, t("Start a webcam app on a phone on the same Wi-Fi, and type the video address that it shows.")),
    field(t("Address"), box),
    h(
      "div",
      { class: "row" },
      button(t("Use it"), () => refusedBeside(box, use), { class: "primary" }),
    ),
  );
}

/**
 * Only the referee's own screen may choose.
 * @param {AbortSignal} signal
 * @param {Role} [role]
 */
export function cameraChooser(signal, role = "main") {
  const element = h("div", { class: "stack" });
  const list = async () => {
    /** @type {string[]} */
    const names = await get("api/cameras");
    const source = cameraOf(role)?.source ?? NO_CAMERA;
    const free = names.filter((name) => role === "main" || name !== state.camera.source);
    /** @type {[string, string][]} */
    const options = [...new Set([source, ...free, BROWSER])]
      .filter(Boolean)
      .map((name) => [name, name === BROWSER ? t("A phone, by its browser") : name]);
    if (role === "second") options.unshift([NO_CAMERA, t("None")]);
    options.push([STREAM, t("A phone's webcam app…")]);
    /** @param {string} chosen */
    const choose = async (chosen) => {
      if (chosen === STREAM) return list().then(() => streamDialog(role));
      await changeCamera(role, { source: chosen });
      if (chosen === BROWSER) await cameraCodeDialog(role);
    };
    const isAwaited = source === BROWSER && cameraOf(role)?.trouble !== null;
    fill(
      element,
      field(role === "main" ? t("Camera") : t("Second camera"), select(options, source, choose)),
      isAwaited && button(t("Show the code"), () => cameraCodeDialog(role), { icon: "phone" }),
    );
  };
  if (state.viewer.kind === "table") {
    watch(
      signal,
      ({ camera }) => [camera.source, cameraOf(role)?.source, cameraOf(role)?.trouble],
      () => attempt(list),
    );
  }
  return element;
}

/**
 * The drawing of where the camera goes.
 * @param {string} game
 * @param {string} words
 */
export function placing(game, words) {
  return h(
    "figure",
    { class: "placing" },
    h("img", { src: `art/camera-${game}.svg`, alt: "" }),
    h("figcaption", {}, words),
  );
}

/**
 * The live view, with a line that says what to mend.
 * @param {AbortSignal} signal
 * @param {(state: import("./state.js").State) => string | null | undefined} [advise]
 */
export function advisedView(signal, advise) {
  const view = liveView(signal);
  const advice = bind(
    h("div", { class: "view-advice", role: "status" }),
    signal,
    (state) => state.camera.size && (state.camera.dark ? t("It is too dark. Switch on more light.") : advise?.(state)),
    (text) => text && h("p", { class: "notice" }, icon("warning"), text),
  );
  const paused = bind(
    h("div", { class: "view-paused" }),
    signal,
    ({ game }) => game?.hold === "paused" && !game.winners,
    (isPaused) => isPaused && [icon("pause"), t("Paused")],
  );
  view.append(advice, paused);
  return view;
}

/**
 * A layer over the live view, on which a tap asks whose place that is.
 * @param {string} question
 * @param {(player: number, at: Spot) => Promise<unknown>} seat
 */
export function seatLayer(question, seat) {
  /** @param {Spot} at */
  const ask = (at) => {
    const answers = (state.game?.names ?? []).map((name, player) =>
      button(badge(player, name), () => seat(player, at).then(() => box.close()), { class: "big" }),
    );
    const box = dialog(question, h("div", { class: "row" }, answers));
  };
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.target !== element || !state.camera.size) return;
    ask([event.offsetX / element.clientWidth, event.offsetY / element.clientHeight]);
  };
  /** @type {HTMLElement} */
  const element = h("div", { class: "seat-layer", onclick });
  /**
   * A name tag at `shown` for the seat at `at`. It is also the keyboard's way to that seat.
   * @param {number | null} player
   * @param {Spot} at
   * @param {Spot} [shown]
   */
  const tag = (player, at, shown = at) => {
    const name = player === null ? undefined : state.game?.names[player];
    const label = player === null ? "?" : badge(player, name ?? "");
    const tag = button(label, () => ask(at), {
      class: "tag",
      "aria-label": t("Seat of {name}", { name: name ?? t("nobody") }),
    });
    Object.assign(tag.style, { left: `${shown[0] * 100}%`, top: `${Math.max(shown[1], 0.1) * 100}%` });
    return tag;
  };
  return { element, tag };
}
