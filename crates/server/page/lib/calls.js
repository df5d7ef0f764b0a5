// The list of calls, each with its picture and the buttons that overrule it.

import { send } from "./api.js";
import { button, dialog, h } from "./dom.js";
import { badge, minutes } from "./players.js";
import { reportDialog } from "./report.js";
import { bind } from "./state.js";
import { t } from "./words.js";

/**
 * @param {string} game
 * @param {string} name
 */
export const pictureAddress = (game, name) => `api/games/${encodeURIComponent(game)}/pictures/${name}`;

/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : String(points).replace("-", "−"));

/**
 * @param {Pick<import("./state.js").Game, "id" | "names">} game
 * @param {import("./state.js").Call} call
 * @param {(action: {action: string}) => unknown} change
 * @param {() => unknown} [open] What a press on the picture does, in place of enlarging it.
 */
export function callRow({ id, names }, call, change, open) {
  const src = call.picture && pictureAddress(id, call.picture);
  const title = `${names[call.player]}: ${call.text}`;
  const enlarge = () =>
    dialog(title, h("img", { class: "picture", src, alt: t("The picture that the call was based on") }));
  const thumbnail = src ? h("img", { src, alt: "", loading: "lazy" }) : "";
  const look = {
    class: "quiet call-picture",
    icon: src ? undefined : "film",
    "aria-label": t("Show {title}", { title }),
  };
  const report = { icon: "warning", class: "quiet", title: t("Report this call"), "aria-label": t("Report this call") };
  return h(
    "li",
    { class: call.points === 0 ? "call struck" : "call" },
    button(thumbnail, open ?? enlarge, { ...look, disabled: !src && !open }),
    h(
      "div",
      {},
      badge(call.player, names[call.player]),
      h("small", {}, `${minutes(call.time)} · ${call.text} · ${call.by_camera ? t("camera") : t("players")}`),
    ),
    h("b", {}, signed(call.points)),
    h(
      "div",
      { class: "row" },
      call.changes.map(([label, action]) => button(label, () => change(action))),
      src && button("", () => reportDialog(id, call.number), report),
    ),
  );
}

export function callsDialog() {
  const closed = new AbortController();
  const list = bind(
    h("ol", { class: "calls" }),
    closed.signal,
    ({ game }) => game && { id: game.id, names: game.names, calls: game.calls },
    (game) =>
      game?.calls.length
        ? game.calls.map((call) => callRow(game, call, send))
        : h("li", { class: "soft" }, t("No call has been made yet.")),
  );
  dialog(t("Calls"), list).addEventListener("close", () => closed.abort());
  list.scrollTop = list.scrollHeight;
}
