// The camera's picture.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { bind, state } from "./state.js";

/** The next frame is asked for only after this rest, so a slow phone is never flooded. */
const REST_MILLISECONDS = 110;

/**
 * The live view, which runs until `signal` aborts. Anything appended to it lies over the picture.
 * @param {AbortSignal} signal
 */
export function liveView(signal) {
  const picture = h("img", { alt: "What the referee sees", hidden: true });
  const status = bind(
    h("div", { class: "view-status" }),
    signal,
    ({ camera }) => (camera.size ? null : (camera.trouble ?? "Starting the camera…")),
    (text) => text && [icon("camera"), h("p", {}, text)],
  );
  const view = h("div", { class: "view" }, picture, status);
  (async () => {
    for (let frame = 0; !signal.aborted; frame++) {
      const { size } = state.camera;
      if (size && !document.hidden) {
        view.style.setProperty("--aspect", String(size[0] / size[1]));
        picture.src = `api/view?${frame}`;
        picture.hidden = await picture.decode().then(
          () => false,
          () => true,
        );
      }
      await new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));
    }
  })();
  return view;
}
