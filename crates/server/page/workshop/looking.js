// Getting a photo for the referee to look at, from the table's camera or from a phone.

import { button, h } from "../lib/dom.js";
import { fileButton, snapshot } from "../lib/photos.js";
import { bind } from "../lib/state.js";
import { liveView } from "../lib/view.js";
import { t } from "../lib/words.js";

/** @typedef {{file: File, fromCamera: boolean}} Photo */

/**
 * The live view with a button that takes its picture, and one that takes a photo instead.
 * @param {AbortSignal} signal
 * @param {string} label
 * @param {(photo: Photo) => unknown} use
 */
export function photoSource(signal, label, use) {
  const view = liveView(signal);
  const take = async () => use({ file: await snapshot(), fromCamera: true });
  const shutter = button(label, take, { icon: "camera", class: "primary", key: "Space" });
  const chooser = fileButton(t("Take or choose a photo"), ([file]) => use({ file, fromCamera: false }));
  return bind(
    h("div", { class: "stack" }),
    signal,
    ({ camera }) => camera.size !== null,
    (hasCamera) => [hasCamera && view, h("div", { class: "row" }, hasCamera && shutter, chooser)],
  );
}

/**
 * The table's calibration holds only if its camera took every photo.
 * @param {Photo[]} photos
 */
export function photoForm(photos) {
  const form = new FormData();
  for (const { file } of photos) form.append("photo", file);
  form.append("from_camera", String(photos.every((photo) => photo.fromCamera)));
  return form;
}
