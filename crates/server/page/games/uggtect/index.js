// Ugg-Tect on the page.

import { get, post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { complain, field, select } from "../../lib/forms.js";
import { fileButton, photoPicker } from "../../lib/photos.js";
import { t } from "../../lib/words.js";
import { points } from "./cards.js";
import { rulingPanel } from "./claim.js";
import { phone } from "./phone.js";
import { setUp } from "./set-up.js";
import { PLACING, table } from "./table.js";

async function dispute() {
  const picker = photoPicker(4);
  /** @type {string | File | undefined} */
  let card;
  const gallery = h("div", { class: "gallery cards scrolling" });
  /** @param {string} deck */
  const showDeck = async (deck) => {
    /** @type {{name: string, text: string, svg: string}[]} */
    const cards = await post("api/uggtect/cards", JSON.parse(deck));
    card = undefined;
    const pickable = cards.map(({ name, text, svg }) => {
      const onchange = () => {
        card = text;
      };
      const picture = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: name });
      return h("label", { class: "pickable" }, h("input", { type: "radio", name: "card", onchange }), picture);
    });
    fill(gallery, pickable);
  };
  /** @param {File[]} files */
  const useFile = ([file]) => {
    card = file;
    gallery.dispatchEvent(new Event("change"));
    fill(gallery, h("p", {}, file.name));
  };
  /** @type {[object, string][]} */
  const decks = await get("api/uggtect/decks");
  const deck = select(
    decks.map(([deck, title]) => [JSON.stringify(deck), title]),
    undefined,
    showDeck,
  );
  await showDeck(deck.value);
  const element = h(
    "div",
    { class: "stack" },
    h("h3", {}, t("The monument, from one side or more")),
    picker.element,
    field(t("Its card"), deck),
    gallery,
    h(
      "div",
      { class: "row" },
      fileButton(t("Use a card file"), useFile, { accept: ".toml" }),
      h("a", { href: "#workshop" }, t("Enter a card")),
    ),
  );
  const form = () => {
    if (picker.photos.length === 0) return complain(picker.element, t("First add a photo of the monument."));
    if (!card) return complain(gallery, t("First tap the card."));
    const form = new FormData();
    for (const photo of picker.photos) form.append("photo", photo);
    form.set("card", card);
    if (picker.photos.every((photo) => picker.fromCamera.has(photo))) form.set("camera", "table");
    return form;
  };
  return { element, form };
}

/** @type {import("../../games.js").GamePage} */
export const uggtect = {
  title: "Ugg-Tect",
  tagline: t("One or two teams build in the Stone Age tongue."),
  placing: PLACING,
  setUp,
  table,
  phone,
  epilogue: rulingPanel,
  dispute,
  points,
};
