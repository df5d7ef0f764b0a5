// Taking, choosing and dropping photos and videos.

import { request } from "./api.js";
import { isVideo, sendClip } from "./clip.js";
import { button, fill, h } from "./dom.js";
import { complain } from "./forms.js";
import { state } from "./state.js";
import { t } from "./words.js";

const [PHOTOS, VIDEOS] = ["image/*,.heic", "video/*,.mkv,.mts"];

/**
 * A button that opens the file chooser. On a phone, that offers its camera.
 * @param {string} label
 * @param {(files: File[]) => unknown} use
 * @param {{accept?: string, multiple?: boolean, capture?: string, icon?: string, class?: string}} [options]
 */
export function fileButton(label, use, { accept = PHOTOS, multiple = false, capture, ...look } = {}) {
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
  const input = h("input", { type: "file", accept, multiple, capture, hidden: true, onchange });
  const opener = button(label, () => input.click(), { icon: "upload", ...look });
  return h("span", { class: "file-button" }, opener, input);
}

/** The referee's camera's latest frame, at full size. */
export async function snapshot() {
  return new File([await (await request("api/view?full=true")).blob()], "camera.jpg", { type: "image/jpeg" });
}

/**
 * Takes the files that are dropped on an element, unless one inside it has.
 * @param {HTMLElement} element
 * @param {(files: File[]) => unknown} use
 * @param {AbortSignal} [signal]
 */
export function takeDrops(element, use, signal) {
  /** @param {DragEvent} event */
  const hover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    element.classList.toggle("dropping", event.type === "dragover" && !event.defaultPrevented);
    if (event.type === "drop" && !event.defaultPrevented) use([...event.dataTransfer.files]);
    if (event.type !== "dragleave") event.preventDefault();
  };
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    element.addEventListener(kind, hover, { signal });
}

/**
 * @param {number} limit
 * @param {boolean} takesVideo
 * @param {(files: File[]) => unknown} add
 */
function choosers(limit, takesVideo, add) {
  const accept = [limit > 0 && PHOTOS, takesVideo && VIDEOS].filter(Boolean).join();
  const label = limit === 0 ? t("Choose a video") : takesVideo ? t("Choose a photo or a video") : t("Choose a photo");
  // Not every phone's chooser offers its camera.
  const isHandheld = matchMedia("(pointer: coarse)").matches;
  const capture = "environment";
  return [
    isHandheld && limit > 0 && fileButton(t("Take a photo"), add, { accept: "image/*", capture, icon: "camera" }),
    isHandheld && takesVideo && fileButton(t("Film it"), add, { accept: "video/*", capture, icon: "film" }),
    fileButton(label, add, { accept, multiple: limit > 1 }),
  ];
}

/**
 * Collects photos from the referee's camera or from files, with a thumbnail of each, or one video in their place.
 * `fromCamera` says which of `photos` the referee's own camera took. Like a control, it fires `change`.
 * @param {number} limit Of photos.
 * @param {AbortSignal} [videoUntil] With this it takes a video, which the referee keeps until this aborts.
 */
export function photoPicker(limit, videoUntil) {
  /** @type {File[]} */
  const photos = [];
  /** @type {ReturnType<typeof sendClip> | undefined} */
  let clip;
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
  /**
   * @param {File[]} next
   * @param {File} [video]
   */
  const show = (next, video) => {
    photos.splice(0, photos.length, ...next.slice(-limit));
    clip?.discard();
    clip = video && sendClip(video, removeClip);
    fill(thumbnails, photos.map(thumbnail), clip?.element);
    thumbnails.dispatchEvent(new Event("change", { bubbles: true }));
  };
  /** @param {string} [why] */
  const removeClip = (why) => {
    show([]);
    if (why) complain(element, why);
  };
  /** @param {File[]} files */
  const add = (files) => {
    // A recorded game may have any extension, and the referee can tell what it is.
    const video = files.find((file) => isVideo(file) || (limit === 0 && !file.type.startsWith("image/")));
    if (video && videoUntil) show([], video);
    else if (video) complain(element, t("This must be a photo, and not a video."));
    else if (limit === 0) complain(element, t("This must be a video, and not a photo."));
    else show([...photos, ...files]);
  };
  const takeOne = async () => {
    const photo = await snapshot();
    fromCamera.add(photo);
    add([photo]);
  };
  const buttons = h(
    "div",
    { class: "row" },
    choosers(limit, videoUntil !== undefined, add),
    limit > 0 && state.camera.size && button(t("Use the table's camera"), takeOne, { icon: "camera" }),
    h("small", { class: "drop-hint" }, t("or drop it here")),
  );
  const element = h("div", { class: "stack picker" }, buttons, thumbnails);
  takeDrops(element, add);
  if (videoUntil) {
    videoUntil.addEventListener("abort", () => clip?.discard());
    addEventListener("pagehide", () => clip && show([]), { signal: videoUntil });
  }
  /**
   * Puts the photos or the video into a form, once that has arrived. False if it never does.
   * @param {FormData} form
   */
  const addTo = async (form) => {
    for (const photo of photos) form.append("photo", photo);
    const video = await clip?.kept;
    if (video) form.set("video", video.id);
    return video !== null;
  };
  return {
    element,
    photos,
    fromCamera,
    add,
    addTo,
    clear: () => show([]),
    video: () => clip?.kept,
    isEmpty: () => !clip && photos.length === 0,
  };
}
