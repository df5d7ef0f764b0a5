// The second camera: choosing it, and its picture.

import { cameraChooser, changeCamera } from "./camera.js";
import { button, dialog, fill, h } from "./dom.js";
import { toggle } from "./forms.js";
import { bind, switchOn } from "./state.js";
import { liveView } from "./view.js";
import { t } from "./words.js";

/**
 * Its picture, or nothing while there is no second camera.
 * @param {AbortSignal} signal
 */
export function secondView(signal) {
  const element = h("div", { class: "second-view" });
  switchOn(
    signal,
    ({ second_camera }) => second_camera !== null,
    (isThere, signal) => fill(element, isThere && liveView(signal, "second")),
  );
  return element;
}

/** @param {AbortSignal} signal */
export function secondCameraSetUp(signal) {
  const flip = (/** @type {boolean} */ mirrored) => changeCamera("second", { mirrored });
  const mirror = bind(
    h("div"),
    signal,
    ({ second_camera }) => second_camera?.mirrored,
    (mirrored) => mirrored !== undefined && toggle(t("Flip the second picture"), mirrored, flip),
  );
  const why = t(
    "Stand it across the table, to see behind the monuments. It needs no calibration, and may join at any time.",
  );
  return [h("p", { class: "soft" }, why), cameraChooser(signal, "second"), secondView(signal), mirror];
}

export function secondCameraDialog() {
  const closed = new AbortController();
  const done = button(t("Done"), () => box.close(), { icon: "check", class: "primary" });
  const box = dialog(t("See from two sides"), h("div", { class: "stack" }, secondCameraSetUp(closed.signal), done));
  box.addEventListener("close", () => closed.abort());
}
