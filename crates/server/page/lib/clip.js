// A video on its way to the referee, which keeps it until it is discarded here.

import { button, fill, h } from "./dom.js";
import { minutes } from "./players.js";
import { language, t } from "./words.js";

/** The referee's own limit. It is checked here too, so that nobody waits for a refusal. */
const MAX_BYTES = 2 * 2 ** 30;
/** Time for the browser to say that the last byte has gone, which it does late. */
const GRACE_MILLISECONDS = 500;

/**
 * Some systems give a video no type.
 * @param {File} file
 */
export const isVideo = (file) =>
  file.type.startsWith("video/") || /\.(mp4|m4v|mov|mkv|webm|avi|3gp|mts|m2ts|mpe?g)$/i.test(file.name);

/**
 * A bar with its words, and a button that stops the work.
 * @param {string} label
 * @param {() => unknown} cancel
 */
export function progressRow(label, cancel) {
  const bar = h("progress", { "aria-label": label });
  const element = h(
    "div",
    { class: "progress-row" },
    h("span", {}, label),
    bar,
    button(t("Cancel"), cancel, { icon: "cross" }),
  );
  /** @param {number} share */
  const show = (share) => {
    if (Number.isFinite(share)) bar.value = Math.min(share, 1);
  };
  return { element, show };
}

/**
 * Starts to send a video. `kept` gives what the referee knows of it, or null if it was refused or discarded.
 * @param {File} file
 * @param {(why?: string) => unknown} remove Called when it is cancelled, removed or refused.
 */
export function sendClip(file, remove) {
  // Only this older interface tells how much has been sent.
  const sending = new XMLHttpRequest();
  const discarding = new AbortController();
  let isSent = false;
  const progress = progressRow(t("Sending {name}", { name: file.name }), () => remove());
  const element = h("div", { class: "clip" }, progress.element);
  /** @type {Promise<{id: string, seconds: number | null} | null>} */
  const kept = new Promise((resolve) => {
    /** @param {string} why */
    const refuse = (why) => {
      resolve(null);
      queueMicrotask(() => remove(why));
    };
    if (file.size > MAX_BYTES) return refuse(t("The video is over 2 GB. Cut it shorter, or save a smaller copy."));
    const cutOff = t("The video did not arrive. Check the Wi-Fi and the referee's free space, and choose it again.");
    sending.upload.onprogress = ({ loaded, total }) => progress.show(loaded / total);
    sending.upload.onload = () => {
      isSent = true;
    };
    discarding.signal.onabort = () => resolve(null);
    sending.onerror = () => refuse(cutOff);
    sending.onload = () => {
      if (sending.status !== 200) return refuse(sending.response?.error ?? cutOff);
      const { id, seconds, picture } = sending.response;
      const look = { icon: "cross", class: "remove", "aria-label": t("Remove {name}", { name: file.name }) };
      const figure = h(
        "figure",
        {},
        h("img", { src: picture, alt: file.name }),
        seconds !== null && h("figcaption", {}, minutes(seconds)),
        button("", () => remove(), look),
      );
      fill(element, h("div", { class: "thumbnails" }, figure));
      resolve({ id, seconds });
    };
    const form = new FormData();
    form.set("video", file);
    sending.open("POST", "api/v1/videos");
    sending.responseType = "json";
    sending.setRequestHeader("accept-language", language);
    sending.send(form);
  });
  const forget = () => sending.response?.id && navigator.sendBeacon(`api/v1/videos/${sending.response.id}/delete`);
  // The referee keeps a video that has arrived whole, so its answer is awaited: only that has the id to delete.
  const discard = () => {
    discarding.abort();
    sending.onerror = null;
    sending.onload = forget;
    forget();
    setTimeout(() => isSent || sending.abort(), GRACE_MILLISECONDS);
  };
  return { element, kept, discard };
}
