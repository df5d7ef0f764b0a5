// Ubongo on the page.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { choice, complain, field, numberBox } from "../../lib/forms.js";
import { photoPicker } from "../../lib/photos.js";
import { t } from "../../lib/words.js";
import { DIE_FACES, gems } from "./drawings.js";
import { NAMES, setUp } from "./set-up.js";
import { PLACING, table } from "./table.js";

/** @param {AbortSignal} signal */
async function dispute(signal) {
  const [covered, empty] = [photoPicker(1, signal), photoPicker(1)];
  let die = "";
  /** @type {[string, string][]} */
  const faces = DIE_FACES.map((face, index) => [String(index + 1), t(face)]);
  const dieChoice = choice(t("The die showed"), [["", t("not known")], ...faces], die, (value) => {
    die = value;
  });
  const element = h(
    "div",
    { class: "stack" },
    h("h3", {}, t("The board with its tiles on")),
    covered.element,
    h("h3", {}, t("The same board, empty "), h("small", {}, t("(if you like: it makes the verdict surer)"))),
    empty.element,
    h("details", {}, h("summary", {}, t("A board of the original Ubongo?")), dieChoice),
  );
  const form = async () => {
    if (covered.isEmpty()) return complain(covered.element, t("First add a photo of the board with its tiles on."));
    const form = new FormData();
    form.set("board", empty.photos[0] ?? "");
    form.set("die", die);
    return (await covered.addTo(form)) ? form : undefined;
  };
  return { element, form, add: covered.add };
}

async function recording() {
  /** @type {{hourglass: number}} */
  const choices = await get("api/ubongo/usual");
  const seconds = numberBox(choices.hourglass, [5, 600], (hourglass) => Object.assign(choices, { hourglass }));
  return { element: field(t("Seconds in the hourglass"), seconds), choices: () => choices };
}

/** @type {import("../../games.js").GamePage} */
export const ubongo = {
  title: "Ubongo",
  tagline: t("1 to 4 players race to cover their boards."),
  placing: PLACING,
  setUp,
  table,
  work: t("One board"),
  dispute,
  recording,
  playerName: (player) => NAMES[player],
  points: gems,
};
