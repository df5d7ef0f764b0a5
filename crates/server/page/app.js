// The frame around every screen: the top bar, notices, announcements and routing.

import { act } from "./lib/api.js";
import { confirmLeaving, hasUnsavedWork, releaseWork } from "./lib/confirm.js";
import { attempt, button, closeDialogs, fill, h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { animal } from "./lib/players.js";
import { listenForPresses } from "./lib/presses.js";
import { bind, connect, state, watch } from "./lib/state.js";
import { isAwake, isMuted, say, setMuted, wake } from "./lib/voice.js";
import { t } from "./lib/words.js";
import { SCREENS } from "./screens.js";

const SHOUT_MILLISECONDS = { count: 900, plain: 1800, warn: 2200, cheer: 2600 };

const [top, notices, root, shout] = ["top", "notices", "screen", "shout"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);
const forever = new AbortController().signal;
let leave = new AbortController();

function address() {
  const [path, ...rest] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const found = state.viewer.kind === "team" ? undefined : SCREENS.find((screen) => screen.path === path);
  return { screen: found ?? SCREENS[0], rest };
}

function soundButton() {
  const asleep = !isAwake() && !isMuted();
  const press = () => {
    setMuted(!asleep && !isMuted());
    showTopBar();
  };
  const label = asleep ? t("Tap for the voice") : "";
  const look = { icon: isMuted() ? "mute" : "sound", class: asleep ? "sound asleep" : "sound quiet" };
  return button(label, press, { ...look, "aria-label": label || t("Voice"), "aria-pressed": !isMuted() });
}

/** On a phone, which may have left the Wi-Fi. */
const connection = h("small", { class: "connection", role: "status" });

function showTopBar() {
  const current = address().screen;
  const tabs = SCREENS.filter((screen) => screen.title).map((screen) =>
    h(
      "a",
      { href: `#${screen.path}`, "aria-current": screen === current ? "page" : null },
      icon(screen.icon ?? "play"),
      h("span", {}, screen.title),
    ),
  );
  const brand = h("a", { class: "brand", href: "#" }, "table", h("b", {}, "ref"));
  fill(
    top,
    brand,
    state.viewer.kind !== "team" && [h("nav", {}, tabs), state.viewer.kind === "table" && soundButton()],
    state.viewer.kind !== "table" && connection,
  );
}

function route() {
  leave.abort();
  leave = new AbortController();
  releaseWork();
  closeDialogs();
  showTopBar();
  // Each screen has an element of its own, so one that is still loading cannot draw over the next.
  const element = h("div");
  fill(root, element);
  const { screen, rest } = address();
  attempt(() => screen.show(element, leave.signal, rest));
}

/** @param {import("./lib/state.js").State} state */
function troubles({ offline, camera, second_camera, game, viewer }) {
  if (offline) return { texts: [t("The referee does not answer. Start tableref again, and the game goes on.")] };
  const playing = game && !game.winners && viewer.kind !== "team";
  const away = playing && game.begun && game.hold === "camera";
  const unrecorded = camera.recording_trouble ?? second_camera?.recording_trouble;
  const texts = [game?.trouble, unrecorded, playing && camera.ended && t("The video has ended.")];
  return { texts, away: away && `${t("The clock is waiting for the camera.")} ${camera.trouble ?? ""}` };
}

/**
 * @param {string} text
 * @param {Node} [remedy]
 */
const notice = (text, remedy) =>
  h("div", { class: "notice", role: "alert" }, icon("warning"), h("p", {}, text), remedy);

function announce() {
  let heard = { game: state.game?.id, number: state.game?.announcements.at(-1)?.number ?? 0 };
  let timer = 0;
  watch(
    forever,
    ({ game, offline }) => ({ game: game?.id, announcements: game?.announcements ?? [], offline }),
    ({ game, announcements, offline }) => {
      // A referee that starts again counts from 1.
      const isAnother = game !== heard.game || (announcements.at(-1)?.number ?? 0) < heard.number;
      if (isAnother) heard = { game, number: 0 };
      for (const announcement of announcements.filter(({ number }) => number > heard.number && !offline)) {
        const { number, tone, player, text } = announcement;
        heard.number = number;
        if (state.viewer.kind === "table") say(announcement);
        fill(shout, h("p", { class: tone }, player !== null && animal(player), text));
        clearTimeout(timer);
        timer = window.setTimeout(() => fill(shout), SHOUT_MILLISECONDS[tone]);
      }
    },
  );
}

await connect();
bind(notices, forever, troubles, ({ texts, away }) => [
  texts.map((text) => text && notice(text)),
  away &&
    notice(
      away,
      button(t("Go on without it"), () => act("go-on"), { class: "primary" }),
    ),
]);
bind(
  connection,
  forever,
  ({ offline }) => offline,
  (offline) => [icon(offline ? "warning" : "check"), offline ? t("Cut off") : t("Connected")],
);
announce();
addEventListener("hashchange", ({ oldURL }) => {
  if (!hasUnsavedWork()) return route();
  // A browser cannot be asked to wait, so the screen's own address is put back until the question is answered.
  history.pushState(null, "", oldURL);
  confirmLeaving(() => history.back());
});
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
listenForPresses();
for (const kind of ["click", "keyup"]) {
  addEventListener(kind, wake, { capture: true });
  addEventListener(kind, showTopBar, { once: true });
}
route();
