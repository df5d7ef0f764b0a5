// The referee's voice: spoken words where the browser has them, and a chime everywhere.

import { language } from "./words.js";

/** Notes in hertz, so that each kind of announcement can be told by ear. */
const CHIMES = { count: [523], plain: [659], cheer: [523, 659, 784], warn: [330, 262] };
const NOTE_SECONDS = 0.09;

/** @type {AudioContext | undefined} */
let audio;

export const isMuted = () => localStorage.getItem("muted") === "true";

/** @param {boolean} muted */
export function setMuted(muted) {
  localStorage.setItem("muted", String(muted));
  if (muted) globalThis.speechSynthesis?.cancel();
}

/** @param {number[]} notes */
function chime(notes) {
  if (!audio) return;
  audio.resume();
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.15 })];
    volume.gain.setTargetAtTime(0, start, NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 5 * NOTE_SECONDS);
  }
}

/** Whether the page has been pressed yet, without which a browser stays silent. */
export const isAwake = () => audio !== undefined;

/** Safari sounds only what was first started within a press, so this must be called from one. */
export function wake() {
  if (!audio) globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  audio ??= new AudioContext();
  audio.resume();
}

let speaking = "";

/** @param {import("./state.js").Announcement} announcement */
export function say({ tone, text }) {
  if (isMuted()) return;
  chime(CHIMES[tone]);
  if (!globalThis.speechSynthesis) return;
  const voices = speechSynthesis.getVoices();
  // Some voices work by sending their text, with the children's names in it, to a server.
  const local = voices.filter((voice) => voice.localService);
  if (voices.length > 0 && local.length === 0) return;
  const fitting = local.filter((voice) => voice.lang.startsWith(language));
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = language;
  utterance.voice = fitting.find((voice) => voice.default) ?? fitting[0] ?? local[0] ?? null;
  // A call must not wait behind chatter, but one player's call never cuts another's short.
  if (tone === "count" || (tone === "cheer" && speaking !== "cheer")) speechSynthesis.cancel();
  speaking = tone;
  speechSynthesis.speak(utterance);
}

// Browsers load their voices only once asked.
globalThis.speechSynthesis?.getVoices();
