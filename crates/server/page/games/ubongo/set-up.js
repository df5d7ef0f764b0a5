// Who plays Ubongo, and how.

import { get } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { choice, field, nameBox, numberBox, select, setUpPanels, toggle } from "../../lib/forms.js";
import { animal } from "../../lib/players.js";
import { t } from "../../lib/words.js";

export const NAMES = [t("Lion"), t("Elephant"), t("Frog"), t("Owl")];
/** @type {[string, string][]} */
const EXTRA_TIMES = [0, 10, 20, 30, 60].map((seconds) => [
  String(seconds),
  seconds ? `+${seconds} s` : t("No extra time"),
]);

/** @param {any} last */
export async function setUp(last) {
  const usual = await get("api/ubongo/usual");
  const chosen = { ...usual, mixed: false, claim_by_key: false, oldest: 0, ...last };
  /** @type {{name: string, extra_time: number}[]} */
  const players = last.players ?? [0, 1].map(() => ({ name: "", extra_time: 0 }));
  for (const player of players) if (NAMES.includes(player.name)) player.name = "";
  let seconds = chosen.hourglass ?? usual.hourglass;
  let usesBox = chosen.hourglass === null;
  const set = (/** @type {string} */ key) => (/** @type {unknown} */ value) => Object.assign(chosen, { [key]: value });

  const list = h("div", { class: "stack" });
  /** @param {() => unknown} change */
  const redraw = (change) => {
    change();
    chosen.oldest = Math.min(chosen.oldest, players.length - 1);
    const rows = players.map((player, index) => {
      const extra = select(EXTRA_TIMES, String(player.extra_time), (value) =>
        Object.assign(player, { extra_time: +value }),
      );
      extra.ariaLabel = t("Extra time for {name}", { name: NAMES[index] });
      const remove = {
        icon: "cross",
        class: "quiet",
        "aria-label": t("Remove {name}", { name: NAMES[index] }),
        disabled: players.length === 1,
      };
      return h(
        "div",
        { class: "name-row" },
        animal(index),
        nameBox(NAMES[index], player.name, (name) => Object.assign(player, { name })),
        extra,
        button("", () => redraw(() => players.splice(index, 1)), remove),
      );
    });
    const add = () => redraw(() => players.push({ name: "", extra_time: 0 }));
    /** @type {[number, Node][]} */
    const animals = players.map((_, index) => [index, Object.assign(animal(index), { alt: NAMES[index] })]);
    fill(
      list,
      rows,
      players.length < NAMES.length && h("div", {}, button(t("Add a player"), add, { icon: "plus" })),
      players.length > 1
        ? choice(t("The oldest starts"), animals, chosen.oldest, set("oldest"))
        : h("p", { class: "soft" }, t("Solo: one gem for each board finished in time.")),
    );
  };
  redraw(() => {});

  const secondsField = field(
    t("Seconds in the hourglass"),
    numberBox(seconds, [5, 600], (value) => {
      seconds = value;
    }),
  );
  /** @param {boolean} box */
  const useBox = (box) => {
    usesBox = secondsField.hidden = box;
  };
  useBox(usesBox);
  const element = setUpPanels(
    list,
    choice(
      t("Hourglass"),
      [
        [false, t("On the screen")],
        [true, t("The one from the box")],
      ],
      usesBox,
      useBox,
    ),
    secondsField,
    h(
      "div",
      {},
      toggle(t("Adults play the original Ubongo, with the die"), chosen.mixed, set("mixed")),
      toggle(t("Each player presses a key to claim"), chosen.claim_by_key, set("claim_by_key")),
      toggle(t("Rounds start when every new board is in view"), chosen.automatic, set("automatic")),
    ),
  );
  const named = () => players.map((player, index) => ({ ...player, name: player.name || NAMES[index] }));
  return { element, choices: () => ({ ...chosen, players: named(), hourglass: usesBox ? null : seconds }) };
}
