// Taking and choosing photos.

import { request } from "./api.js";
import { button, fill, h } from "./dom.js";
import { state } from "./state.js";
import { t } from "./words.js";

/**
 * A button that opens the file chooser. On a phone, that offers its camera.
 * @param {string} label
 * @param {(files: File[]) => unknown} use
 * @param {{accept?: string, multiple?: boolean, icon?: string, class?: string}} [options]
 */
export function fileButton(label, use, { accept = "image/*,.heic", multiple = false, ...look } = {}) {
  const onchange = async () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    opener.ariaBusy = "true";
    try {
      if (files.length > 0) await use(files);
    } finally {
      opener.ariaBusy = null;
    }
  };
  const input = h("input", { type: "file", accept, multiple, hidden: true, onchange });
  const opener = button(label, () => input.click(), { icon: "upload", ...look });
  return h("span", { class: "file-button" }, opener, input);
}

/** The referee's camera's latest frame, at full size. */
export async function snapshot() {
  return new File([await (await request("api/view?full=true")).blob()], "camera.jpg", { type: "image/jpeg" });
}

/**
 * Collects photos from the referee's camera or from files, with a thumbnail of each.
 * `fromCamera` says which of `photos` the referee's own camera took. Like a control, it fires `change`.
 * @param {number} limit
 */
export function photoPicker(limit) {
  /** @type {File[]} */
  const photos = [];
  /** @type {WeakSet<File>} */
  const fromCamera = new WeakSet();
  const thumbnails = h("div", { class: "thumbnails" });

  /** @param {File} photo */
  const thumbnail = (photo) => {
    const address = URL.createObjectURL(photo);
    const picture = h("img", { src: address, alt: photo.name, onload: () => URL.revokeObjectURL(address) });
    const remove = () => show(photos.filter((other) => other !== photo));
    return h(
      "figure",
      {},
      picture,
      button("", remove, { icon: "cross", class: "remove", "aria-label": t("Remove {name}", { name: photo.name }) }),
    );
  };
  /** @param {File[]} next */
  const show = (next) => {
    photos.splice(0, photos.length, ...next.slice(-limit));
    fill(thumbnails, photos.map(thumbnail));
    thumbnails.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const takeOne = async () => {
    const photo = await snapshot();
    fromCamera.add(photo);
    show([...photos, photo]);
  };
  const buttons = h(
    "div",
    { class: "row" },
    fileButton(t("Take or choose a photo"), (files) => show([...photos, ...files]), { multiple: limit > 1 }),
    state.camera.size && button(t("Use the table's camera"), takeOne, { icon: "camera" }),
  );
  return { element: h("div", { class: "stack" }, buttons, thumbnails), photos, fromCamera };
}
