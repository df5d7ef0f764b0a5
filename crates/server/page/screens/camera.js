// The camera: which one, where it goes, and the guided calibration.

import { GAMES } from "../games.js";
import { post } from "../lib/api.js";
import { advisedView, cameraChooser, changeCamera, placing } from "../lib/camera.js";
import { button, fill, h } from "../lib/dom.js";
import { toggle } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { secondCameraSetUp } from "../lib/second-camera.js";
import { bind, state } from "../lib/state.js";
import { t } from "../lib/words.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function show(root, signal) {
  const mirror = bind(
    h("div"),
    signal,
    ({ camera }) => camera.mirrored,
    (mirrored) => toggle(t("Flip the picture: writing looks mirrored"), mirrored, setMirrored),
  );
  const drawings = Object.entries(GAMES).map(([name, game]) =>
    h(
      "section",
      { class: "panel stack" },
      h("h2", {}, t("For {game}", { game: game.title })),
      placing(name, game.placing),
    ),
  );
  const camera = h("section", { class: "stack" }, advisedView(signal), cameraChooser(signal), mirror);
  const second = h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("See from two sides")),
    secondCameraSetUp(signal),
  );
  fill(
    root,
    h(
      "div",
      { class: "page" },
      h("div", { class: "columns" }, camera, h("div", { class: "stack" }, calibration(signal), second)),
      h("div", { class: "columns" }, drawings),
    ),
  );
}

/** @param {boolean} mirrored */
const setMirrored = (mirrored) => changeCamera("main", { mirrored });

/** @param {AbortSignal} signal */
function calibration(signal) {
  const result = h("div", { class: "stack", role: "status" });
  const flipAndRetry = () => setMirrored(!state.camera.mirrored).then(calibrate);
  const calibrate = async () => {
    /** @type {{done: boolean, mirrored: boolean, text: string}} */
    const { done, mirrored, text } = await post("api/camera/calibrate");
    fill(
      result,
      h("div", { class: done ? "notice good" : "notice" }, icon(done ? "check" : "warning"), h("p", {}, text)),
      mirrored && button(t("Flip the picture and try again"), flipAndRetry, { icon: "swap", class: "primary" }),
    );
  };
  const actions = bind(
    h("div", { class: "row" }),
    signal,
    ({ camera, game }) => ({ calibrated: camera.calibrated, sees: camera.size !== null, playing: game !== null }),
    ({ calibrated, sees, playing }) => [
      button(calibrated ? t("Calibrate again") : t("Calibrate"), calibrate, {
        icon: "ruler",
        class: "primary",
        disabled: !sees,
      }),
      calibrated && button(t("Forget it"), () => post("api/camera/forget").then(() => fill(result)), { icon: "trash" }),
      h(
        "a",
        { class: "button", href: "#" },
        calibrated ? (playing ? t("Back to the game") : t("Done")) : t("No printer? Skip it"),
      ),
    ],
  );
  const sheet = (/** @type {string} */ paper) =>
    h("a", { href: `api/camera/sheet?paper=${paper}`, download: `calibration-${paper}.pdf` }, paper);
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("Calibrate for Ugg-Tect")),
    h("p", { class: "soft" }, t("It makes verdicts quicker and surer, and is remembered. Ubongo does not need it.")),
    h(
      "ol",
      { class: "steps" },
      h("li", {}, t("Print the sheet at 100%, on "), sheet("A4"), t(" or "), sheet("Letter"), t(". Check its ruler.")),
      h("li", {}, t("Put the camera where it will stay.")),
      h("li", {}, t("Lay the sheet flat where the teams will build, all of it in the picture.")),
      h("li", {}, t("Press Calibrate, then take the sheet away.")),
    ),
    actions,
    result,
  );
}
