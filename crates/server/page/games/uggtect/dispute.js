// What a dispute about a monument asks for, and what a recorded game does.

import { get, post } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { complain, field, select, toggle } from "../../lib/forms.js";
import { svgAddress } from "../../lib/keepsake.js";
import { fileButton, photoPicker } from "../../lib/photos.js";
import { t } from "../../lib/words.js";
import { monumentPointer } from "./pointer.js";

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
  const [picker, print] = [photoPicker(MAX_PHOTOS, signal), photoPicker(1)];
  const pointer = monumentPointer(picker);
  /** @type {string | File | undefined} */
  let card;
  const gallery = h("div", { class: "gallery cards scrolling" });
  /** @param {string | File} chosen */
  const choose = (chosen) => {
    print.clear();
    card = chosen;
  };
  /** @type {Listed[]} */
  let listed = [];
  const showDeck = () => {
    card = undefined;
    const pickable = listed.map(({ name, text, svg }) => {
      const radio = h("input", { type: "radio", name: "card", onchange: () => choose(text) });
      return h("label", { class: "pickable" }, radio, h("img", { src: svgAddress(svg), alt: name }));
    });
    fill(gallery, pickable);
  };
  const deck = await deckChooser((cards) => {
    listed = cards;
    showDeck();
  });
  print.element.addEventListener("change", () => print.isEmpty() || showDeck());
  /** @param {File[]} files */
  const useFile = ([file]) => {
    choose(file);
    fill(gallery, h("p", {}, file.name));
  };
  const fromDeck = h(
    "div",
    { class: "stack" },
    field(t("Cards"), deck),
    gallery,
    h(
      "div",
      { class: "row" },
      fileButton(t("Use a card file"), useFile, { accept: ".toml" }),
      h("a", { href: "#workshop" }, t("Enter a card")),
    ),
  );
  const element = h(
    "div",
    { class: "stack" },
    h("h3", {}, t("The monument, from one side or more")),
    picker.element,
    pointer.element,
    h("h3", {}, t("Its card")),
    print.element,
    h("details", {}, h("summary", {}, t("Or tap a card that the referee knows")), fromDeck),
  );
  const form = async () => {
    if (picker.isEmpty()) return complain(picker.element, t("First add a photo of the monument."));
    const plan = print.photos[0] ?? card;
    if (!plan) return complain(print.element, t("First add a photo of the card, or tap one."));
    const form = new FormData();
    form.set("card", plan);
    form.set("near", pointer.near()?.join() ?? "");
    const isFromTable = picker.photos.length > 0 && picker.photos.every((photo) => picker.fromCamera.has(photo));
    if (isFromTable) form.set("camera", "table");
    return (await picker.addTo(form)) ? form : undefined;
  };
  return { element, form, add: picker.add, evidence };
}

/** @param {{card_svg: string | null, print: string | null, kept_sizes: boolean}} answer */
function evidence({ card_svg, print, kept_sizes }) {
  const drawing = card_svg && svgAddress(card_svg);
  /** @type {(src: string | null, caption: string) => HTMLElement | null} */
  const figure = (src, caption) =>
    src ? h("figure", {}, h("img", { src, alt: "" }), h("figcaption", {}, caption)) : null;
  const figures = [figure(print, t("Its card")), figure(drawing, print ? t("As I read it") : t("Its card"))];
  const element = h(
    "div",
    { class: "stack" },
    h("div", { class: "judged-against" }, figures),
    kept_sizes && h("small", {}, t("I have learnt the sizes of your parts from this, and will remember them.")),
  );
  return { cards: [print, drawing].filter((src) => src !== null), element };
}

/** @returns {Promise<import("../../games.js").RecordingSettings>} */
export async function recording() {
  /** @type {Listed[]} */
  let listed = [];
  const deck = await deckChooser((cards) => {
    listed = cards;
  });
  let only_shown = false;
  const shown = toggle(t("Only a card that is shown scores"), only_shown, (checked) => {
    only_shown = checked;
  });
  return {
    element: h("div", { class: "stack" }, field(t("Cards"), deck), shown),
    choices: () => ({ deck: JSON.parse(deck.value), only_shown }),
    cards: (name) => listed.filter((card) => card.name === name).map((card) => svgAddress(card.svg)),
  };
}
