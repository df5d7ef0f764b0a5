// The camera page: it sends this browser's camera to the referee, one frame at a time.

import { request } from "./lib/api.js";
import { keepAwake } from "./lib/awake.js";
import { fill, h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { t } from "./lib/words.js";

/** The referee's limits on a frame. */
const MAX_SIDE = 1920;
const MAX_BYTES = 1 << 20;
/** The first that fits is sent. */
const JPEG_QUALITIES = [0.85, 0.6, 0.3];
/** The referee looks 15 times a second at the most. */
const PERIOD_MILLISECONDS = 66;
/** For a new frame from the camera, and for the referee's answer. */
const PATIENCE_MILLISECONDS = 3000;
const RETRY_MILLISECONDS = 700;
/** How long it says that the phone was turned. */
const TURNED_MILLISECONDS = 5000;

const video = /** @type {HTMLVideoElement} */ (document.querySelector("video"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const canvas = h("canvas");
// A page that is loaded again is still the same camera.
sessionStorage.sender ??= crypto.randomUUID();
const { sender } = sessionStorage;
/** @type {MediaStreamTrack | undefined} */
let track;
let turnedAt = -Infinity;

/** @param {number} milliseconds */
const rest = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {string} text
 * @param {boolean} isGood
 */
function tell(text, isGood) {
  if (status.textContent === text) return;
  fill(
    status,
    h("div", { class: isGood ? "notice good" : "notice" }, icon(isGood ? "camera" : "warning"), h("p", {}, text)),
  );
}

async function openCamera() {
  const wish = { facingMode: "environment", width: MAX_SIDE, height: (MAX_SIDE * 9) / 16 };
  const stream = await navigator.mediaDevices.getUserMedia({ video: wish }).catch(() => {
    throw new Error(t("The camera does not open. Allow this page to use it, and close other programs that do."));
  });
  track = stream.getVideoTracks()[0];
  video.srcObject = stream;
}

/** Waits for a new frame, since a locked phone goes on showing its last. Gives it with the time of its capture. */
async function capture() {
  if (track?.readyState !== "live") await openCamera();
  video.play().catch(() => {});
  const fresh = new Promise((resolve) => video.requestVideoFrameCallback(() => resolve(true)));
  const hasCome = await Promise.race([fresh, rest(PATIENCE_MILLISECONDS)]);
  if (!hasCome || document.hidden || track?.muted)
    throw new Error(t("The camera has stopped. Keep this page open and in front."));
  const [time, { videoWidth, videoHeight }] = [performance.now(), video];
  const scale = Math.min(1, MAX_SIDE / Math.max(videoWidth, videoHeight));
  if (canvas.width > canvas.height !== videoWidth > videoHeight) turnedAt = time;
  Object.assign(canvas, { width: Math.round(videoWidth * scale), height: Math.round(videoHeight * scale) });
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  for (const quality of JPEG_QUALITIES) {
    /** @type {Blob | null} */
    const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
    if (jpeg && jpeg.size <= MAX_BYTES) return { jpeg, time };
  }
  throw new Error(t("The picture is too grainy to send. Switch on more light."));
}

/**
 * @param {string} query
 * @param {Blob} [body]
 * @returns {Promise<{time: number, advice: string | null, is_second: boolean, received: number}>}
 */
async function send(query, body) {
  const options = { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) };
  const receipt = await (await request(`api/frame?sender=${sender}${query}`, options)).json();
  return { ...receipt, received: performance.now() };
}

/** Until something fails. Each frame is timed from the answer before it, so the two clocks need not agree. */
async function film() {
  let receipt = await send("");
  for (;;) {
    const { jpeg, time } = await capture();
    receipt = await send(`&captured=${receipt.time + (time - receipt.received) / 1000}`, jpeg);
    const isTurned = time < turnedAt + TURNED_MILLISECONDS;
    const news = isTurned ? t("The phone was turned. Check that the whole table is in the picture.") : receipt.advice;
    const seen = receipt.is_second ? t("This is the referee's second camera.") : t("The referee sees this.");
    tell(`${seen} ${news ?? ""}`, !isTurned);
    await rest(time + PERIOD_MILLISECONDS - performance.now());
  }
}

keepAwake();
tell(t("Starting the camera…"), false);
for (;;) {
  await film().catch((error) => tell(error.message, false));
  await rest(RETRY_MILLISECONDS);
}
