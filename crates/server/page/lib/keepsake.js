// A verdict as one picture to send to the family. It is drawn here, since the browser has the letters of every name.

import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { VERDICTS } from "./players.js";
import { loadPicture } from "./view.js";
import { language, t } from "./words.js";

/**
 * @typedef {object} Keepsake
 * @property {keyof typeof VERDICTS} verdict
 * @property {string[]} findings
 * @property {string} picture The address of the photo with the flaws drawn on it.
 * @property {string[]} cards Those of the card's pictures.
 * @property {(string | false | undefined)[]} notes Whose work it is, and when.
 */

/** Pixels. The width suits a message to a phone. */
const [WIDTH, MARGIN, CARD_WIDTH, MAX_PHOTO_HEIGHT] = [1280, 32, 300, 1100];
/** Pixels of each kind of writing, and its lines' distance in those. */
const [HEADLINE, FINDING, NOTE, LEADING] = [64, 38, 28, 1.3];
const MAX_LINES = 14;
const JPEG_QUALITY = 0.9;
const INKS = { valid: "--green", invalid: "--red", unsure: "--ink" };

/** @param {string} svg */
export const svgAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** @param {number} milliseconds Since 1970. */
export const dateAndTime = (milliseconds) =>
  new Date(milliseconds).toLocaleString(
    navigator.languages.find((tag) => tag.startsWith(language)),
    { dateStyle: "medium", timeStyle: "short" },
  );

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 */
function wrapped(pen, text) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && pen.measureText(longer).width <= WIDTH - 2 * MARGIN) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * The photo on the left, and the cards one below the other on its right.
 * @param {HTMLImageElement} photo
 * @param {HTMLImageElement[]} cards
 */
function layOut(photo, cards) {
  const room = WIDTH - 2 * MARGIN - (cards.length > 0 ? CARD_WIDTH + MARGIN : 0);
  const scale = Math.min(room / photo.width, MAX_PHOTO_HEIGHT / photo.height);
  const [width, height] = [photo.width * scale, photo.height * scale];
  const boxes = [{ picture: photo, x: MARGIN + (room - width) / 2, y: MARGIN, width, height }];
  let y = MARGIN;
  for (const picture of cards) {
    const height = (CARD_WIDTH * picture.height) / picture.width;
    boxes.push({ picture, x: WIDTH - MARGIN - CARD_WIDTH, y, width: CARD_WIDTH, height });
    y += height + MARGIN;
  }
  return { boxes, bottom: Math.max(...boxes.map((box) => box.y + box.height)) };
}

/**
 * @param {Keepsake} keepsake
 * @returns {Promise<File>}
 */
async function draw({ verdict, findings, picture, cards, notes }) {
  const [photo, ...faces] = await Promise.all([picture, ...cards].map((address) => loadPicture(address, "")));
  const canvas = h("canvas");
  const pen = canvas.getContext("2d");
  if (!photo || !pen) throw new Error(t("The picture could not be made."));
  const style = getComputedStyle(document.documentElement);
  const { boxes, bottom } = layOut(
    photo,
    faces.filter((face) => face !== null),
  );
  /** @type {(text: string, size: number, ink: string) => {text: string, size: number, ink: string, font: string}[]} */
  const linesOf = (text, size, ink) => {
    const font = `${size === HEADLINE ? 800 : 400} ${size}px ${style.fontFamily}`;
    pen.font = font;
    return wrapped(pen, text).map((text) => ({ text, size, ink, font }));
  };
  const lines = [
    ...linesOf(VERDICTS[verdict][1], HEADLINE, INKS[verdict]),
    ...findings.flatMap((text) => linesOf(text[0].toUpperCase() + text.slice(1), FINDING, "--ink")).slice(0, MAX_LINES),
    ...linesOf(notes.filter(Boolean).join(" · "), NOTE, "--soft"),
  ];
  canvas.width = WIDTH;
  canvas.height = lines.reduce((sum, { size }) => sum + size * LEADING, bottom + 1.5 * MARGIN);
  pen.fillStyle = style.getPropertyValue("--paper");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (const { picture, x, y, width, height } of boxes) pen.drawImage(picture, x, y, width, height);
  let baseline = bottom + MARGIN / 4;
  for (const { text, size, ink, font } of lines) {
    baseline += size * LEADING;
    Object.assign(pen, { font, fillStyle: style.getPropertyValue(ink) });
    pen.fillText(text, MARGIN, baseline, WIDTH - 2 * MARGIN);
  }
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  return new File([blob], `verdict-${verdict}.jpg`, { type: "image/jpeg" });
}

/**
 * The buttons that save and share it. It is drawn first, since a browser shares only straight after a tap.
 * @param {Keepsake} keepsake
 * @param {AbortSignal} signal Aborts once they are no longer shown.
 */
export async function keepsakeButtons(keepsake, signal) {
  const files = [await draw(keepsake)];
  const href = URL.createObjectURL(files[0]);
  signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  // Closing the share sheet is reported as an error, and is none.
  const share = () => navigator.share({ files }).catch(() => {});
  const element = h(
    "div",
    { class: "row" },
    h("a", { class: "button", href, download: files[0].name }, icon("download"), t("Save the picture")),
    navigator.canShare?.({ files }) && button(t("Share"), share, { icon: "upload" }),
  );
  return { element, href };
}
