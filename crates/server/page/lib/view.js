// The camera's picture.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { bind, state } from "./state.js";
import { t } from "./words.js";

/** The next frame is asked for only after this rest, so a slow phone is never flooded. */
const REST_MILLISECONDS = 110;

/**
 * A picture that is ready to be shown without a flicker, or null if there is none at that address.
 * @param {string} address
 * @param {string} alt
 */
export function loadPicture(address, alt) {
  const picture = h("img", { src: address, alt });
  return picture.decode().then(
    () => picture,
    () => null,
  );
}

/**
 * The live view, which runs until `signal` aborts. Anything appended to it lies over the picture.
 * @param {AbortSignal} signal
 */
export function liveView(signal) {
  const frame = h("div", { class: "view-frame" });
  const status = bind(
    h("div", { class: "view-status" }),
    signal,
    ({ camera }) => (camera.size ? null : (camera.trouble ?? t("Starting the camera…"))),
    (text) => text && [icon("camera"), h("p", {}, text)],
  );
  const view = h("div", { class: "view" }, frame, status);
  (async () => {
    while (!signal.aborted) {
      const { size } = state.camera;
      if (size && !state.offline && !document.hidden) {
        view.style.setProperty("--aspect", String(size[0] / size[1]));
        fill(frame, await loadPicture(`api/view?${Date.now()}`, t("What the referee sees")));
      }
      await new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));
    }
  })();
  return view;
}
