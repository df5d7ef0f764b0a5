import { fill } from "../lib/dom.js";
import { liveView } from "../lib/view.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function show(root, signal) {
  fill(root, liveView(signal));
}
