// What a dispute about a monument asks for, and what a recorded game does.

import { get, post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { complain, field, select } from "../../lib/forms.js";
import { svgAddress } from "../../lib/keepsake.js";
import { fileButton, photoPicker } from "../../lib/photos.js";
import { t } from "../../lib/words.js";

/** @typedef {{name: string, text: string, svg: string}} Listed */

const MAX_PHOTOS = 4;

/**
 * A list of the decks. `use` gets the cards of the first, and of each that is chosen.
 * @param {(cards: Listed[]) => unknown} use
 */
async function deckChooser(use) {
  /** @type {[object, string][]} */
  const decks = await get("api/uggtect/decks");
  /** @param {string} deck */
  const load = async (deck) => {
    use([]);
    const cards = await post("api/uggtect/cards", JSON.parse(deck));
    if (element.value === deck) use(cards);
  };
  const element = select(
    decks.map(([deck, title]) => [JSON.stringify(deck), title]),
    undefined,
    load,
  );
  await load(element.value);
  return element;
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<import("../../games.js").Dispute>}
 */
export async function dispute(signal) {
  const picker = photoPicker(MAX_PHOTOS, signal);
  /** @type {string | File | undefined} */
  let card;
  const gallery = h("div", { class: "gallery cards scrolling" });
  const deck = await deckChooser((cards) => {
    card = undefined;
    const pickable = cards.map(({ name, text, svg }) => {
      const onchange = () => {
        card = text;
      };
      const picture = h("img", { src: svgAddress(svg), alt: name });
      return h("label", { class: "pickable" }, h("input", { type: "radio", name: "card", onchange }), picture);
    });
    fill(gallery, pickable);
  });
  /** @param {File[]} files */
  const useFile = ([file]) => {
    card = file;
    gallery.dispatchEvent(new Event("change"));
    fill(gallery, h("p", {}, file.name));
  };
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
  const form = async () => {
    if (picker.isEmpty()) return complain(picker.element, t("First add a photo of the monument."));
    if (!card) return complain(gallery, t("First tap the card."));
    const form = new FormData();
    form.set("card", card);
    const isFromTable = picker.photos.length > 0 && picker.photos.every((photo) => picker.fromCamera.has(photo));
    if (isFromTable) form.set("camera", "table");
    return (await picker.addTo(form)) ? form : undefined;
  };
  /** @param {{card_svg: string}} answer */
  const evidence = ({ card_svg }) => {
    const src = svgAddress(card_svg);
    return { cards: [src], element: h("div", { class: "judged-against" }, h("img", { src, alt: t("Its card") })) };
  };
  return { element, form, add: picker.add, evidence };
}

/** @returns {Promise<import("../../games.js").RecordingSettings>} */
export async function recording() {
  /** @type {Listed[]} */
  let listed = [];
  const deck = await deckChooser((cards) => {
    listed = cards;
  });
  return {
    element: field(t("Cards"), deck),
    choices: () => ({ deck: JSON.parse(deck.value) }),
    cards: (name) => listed.filter((card) => card.name === name).map((card) => svgAddress(card.svg)),
  };
}
