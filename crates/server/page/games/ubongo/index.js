// Ubongo on the page.

import { h } from "../../lib/dom.js";
import { choice, complain } from "../../lib/forms.js";
import { photoPicker } from "../../lib/photos.js";
import { t } from "../../lib/words.js";
import { DIE_FACES, gems } from "./drawings.js";
import { setUp } from "./set-up.js";
import { PLACING, table } from "./table.js";

async function dispute() {
  const [covered, empty] = [photoPicker(1), photoPicker(1)];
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
  const form = () => {
    if (covered.photos.length === 0)
      return complain(covered.element, t("First add a photo of the board with its tiles on."));
    const form = new FormData();
    form.set("photo", covered.photos[0]);
    form.set("board", empty.photos[0] ?? "");
    form.set("die", die);
    return form;
  };
  return { element, form };
}

/** @type {import("../../games.js").GamePage} */
export const ubongo = {
  title: "Ubongo",
  tagline: t("1 to 4 players race to cover their boards."),
  placing: PLACING,
  setUp,
  table,
  dispute,
  points: gems,
};
