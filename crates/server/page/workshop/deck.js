// One deck: its cards, and printing and sharing it.

import { get, post } from "../lib/api.js";
import { confirmFirst, finishAt } from "../lib/confirm.js";
import { button, dialog, fill, h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { cardView } from "./card-view.js";
import { address, api, heading, linkButton, warning } from "./common.js";

const KEPT = t("It is moved to the folder “removed” in tableref's data folder.");

/**
 * @param {HTMLElement} root
 * @param {string} deck Empty for the one that the game makes, which cannot be changed.
 */
export async function showDeck(root, deck) {
  const title = deck || t("Made for your parts");
  if (!root.hasChildNodes()) fill(root, heading(title, address()), h("p", { class: "soft" }, t("Drawing the cards…")));
  /** @type {import("./common.js").Deck} */
  const { cards, trouble, falling, senders_parts } = await get(api("deck", { deck }));
  const refresh = () => showDeck(root, deck);

  const adding = [
    linkButton(t("Teach by showing the cards"), "card", { href: address("show", deck), class: "primary" }),
    linkButton(t("Teach by building"), "camera", { href: address("teach", deck) }),
    linkButton(t("Enter in the editor"), "pencil", { href: address("edit", deck) }),
  ];
  const sharing = [
    linkButton(t("Print"), "print", { href: api("deck/sheet", { deck }), target: "_blank" }),
    linkButton(t("Save for a friend"), "download", { href: api("deck/export", { deck }), download: `${title}.deck` }),
  ];
  const remove = () =>
    confirmFirst(t("Remove {name}?", { name: deck }), KEPT, t("Remove the deck"), async () => {
      await post(api("deck/remove"), { deck });
      finishAt(address());
    });
  const faces = cards.map(({ name, points, svg }) => {
    const face = h("img", {
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
      alt: t("{name}, {points} points", { name, points }),
    });
    return h("button", { type: "button", class: "card-face", onclick: () => openCard(deck, name, refresh) }, face);
  });
  const howToStart = t("No cards yet. Show the printed cards to the camera, one after another.");
  fill(
    root,
    heading(
      title,
      address(),
      deck !== "" && button("", remove, { icon: "trash", "aria-label": t("Remove this deck") }),
    ),
    h("div", { class: "row" }, deck !== "" && !trouble && adding, cards.length > 0 && sharing),
    [trouble, falling].map((text) => text && warning(text)),
    senders_parts && sendersParts(senders_parts, trouble === null, refresh),
    cards.length === 0 && !trouble && h("p", { class: "panel" }, howToStart),
    h("div", { class: "gallery" }, faces),
  );
}

/**
 * @param {import("./common.js").Part[]} parts
 * @param {boolean} fits
 * @param {() => unknown} refresh
 */
function sendersParts(parts, fits, refresh) {
  const adopt = () =>
    confirmFirst(
      t("Use the sender's parts?"),
      t("They replace your own sizes in every deck."),
      t("Use them"),
      async () => {
        await post(api("parts"), parts);
        await refresh();
      },
    );
  const text = `${t("This deck came with other parts than yours.")} ${fits ? t("Its cards are fitted to your sizes.") : ""}`;
  return warning(text, button(t("Use the sender's parts"), adopt));
}

/**
 * @param {string} deck
 * @param {string} name
 * @param {() => unknown} refresh
 */
async function openCard(deck, name, refresh) {
  const { scene, points } = await get(api("card", { deck, name }));
  const remove = () =>
    confirmFirst(t("Remove {name}?", { name }), KEPT, t("Remove the card"), async () => {
      await post(api("card/remove"), { deck, name });
      box.close();
      await refresh();
    });
  const changes = [
    linkButton(t("Mend"), "pencil", { href: address("edit", deck, name) }),
    button(t("Remove"), remove, { icon: "trash" }),
  ];
  const box = dialog(
    t("{name}, {points} points", { name, points }),
    cardView(scene),
    deck !== "" && h("div", { class: "row centred" }, changes),
  );
  box.classList.add("narrow");
}
