// The camera's picture.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { bind, cameraOf, state } from "./state.js";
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
 * @param {import("./state.js").Role} [role]
 */
export function liveView(signal, role = "main") {
  const frame = h("div", { class: "view-frame" });
  const status = bind(
    h("div", { class: "view-status" }),
    signal,
    () => (cameraOf(role)?.size ? null : (cameraOf(role)?.trouble ?? t("Starting the camera…"))),
    (text) => text && [icon("camera"), h("p", {}, text)],
  );
  const view = h("div", { class: "view" }, frame, status);
  const alt = role === "main" ? t("What the referee sees") : t("What the second camera sees");
  (async () => {
    while (!signal.aborted) {
      const size = cameraOf(role)?.size;
      if (size && !state.offline && !document.hidden) {
        view.style.setProperty("--aspect", String(size[0] / size[1]));
        fill(frame, await loadPicture(`api/view?camera=${role}&${Date.now()}`, alt));
      }
      await new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));
    }
  })();
  return view;
}
