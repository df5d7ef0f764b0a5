// The workshop's front page: the parts and the decks. It also leads to the workshop's other screens.

import { get, post } from "../lib/api.js";
import { button, dialog, fill, h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { fileButton } from "../lib/photos.js";
import { t } from "../lib/words.js";
import { address, api, cardCount, linkButton, partIcon, partTitle, warning } from "./common.js";
import { showDeck } from "./deck.js";
import { showEditor } from "./editor.js";
import { showParts, sizeWords } from "./parts.js";
import { showTeaching } from "./teach.js";

const GUESSED = t("These sizes are a guess. The referee learns yours from the monuments that it judges.");
const LEARNT = t("The referee has learnt these proportions from your monuments. Measuring makes its verdicts quicker.");

/** @type {import("../screens.js").Screen["show"]} */
export function show(root, signal, [screen, deck = "", card]) {
  root.className = "page workshop";
  if (screen === "parts") return showParts(root, signal);
  if (screen === "deck") return showDeck(root, deck);
  if (screen === "teach") return showTeaching(root, signal, deck, false);
  if (screen === "show") return showTeaching(root, signal, deck, true);
  if (screen === "edit") return showEditor(root, deck, card);
  return showFrontPage(root);
}

/** @param {HTMLElement} root */
async function showFrontPage(root) {
  const [parts, decks] = await Promise.all([get(api("parts")), get(api("decks"))]);
  fill(root, h("h1", {}, t("Ugg-Tect workshop")), h("div", { class: "columns" }, partsPanel(parts), decksPanel(decks)));
}

/** @param {{parts: import("./common.js").Part[], measured: boolean, learnt: boolean, trouble: string | null}} inUse */
function partsPanel({ parts, measured, learnt, trouble }) {
  const rows = parts.map((part) =>
    h("li", {}, partIcon(part), h("b", {}, partTitle(part)), h("span", { class: "soft" }, sizeWords(part))),
  );
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("Your parts")),
    trouble ? warning(trouble) : !measured && h("p", { class: "soft" }, learnt ? LEARNT : GUESSED),
    h("ul", { class: "part-list" }, rows),
    linkButton(t("Measure the parts"), "ruler", { href: address("parts") }),
  );
}

/** @param {{name: string, count: number | null}[]} decks */
function decksPanel(decks) {
  /** @type {(name: string, title: string, detail: string) => HTMLElement} */
  const entry = (name, title, detail) =>
    h("a", { class: "button deck-link", href: address("deck", name) }, icon("card"), title, h("small", {}, detail));
  /** @param {File[]} files */
  const open = async ([file]) => {
    const form = new FormData();
    form.append("deck", file);
    location.hash = address("deck", await post(api("deck/import"), form));
  };
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("Your decks")),
    entry("", t("Made for your parts"), t("ready to play")),
    decks.map(({ name, count }) => entry(name, name, count === null ? t("needs a look") : cardCount(count))),
    h("h3", {}, t("Add a deck")),
    button(t("Teach the cards from your box"), () => askForName(t("Our box"), false), {
      icon: "camera",
      class: "primary",
    }),
    button(t("Invent 24 new cards"), () => askForName(t("New monuments"), true), { icon: "bulb" }),
    fileButton(t("Open a friend's deck"), open, { accept: "" }),
  );
}

/**
 * @param {string} suggestion
 * @param {boolean} invent
 */
function askForName(suggestion, invent) {
  const name = h("input", { value: suggestion, maxlength: 60, autofocus: true });
  const create = async () => {
    location.hash = address("deck", await post(api("deck"), { name: name.value, invent }));
  };
  const go = button(t("Make the deck"), create, { class: "primary" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go.click();
  };
  dialog(t("A new deck"), h("form", { class: "stack", onsubmit }, field(t("Its name"), name), go)).classList.add(
    "narrow",
  );
  name.select();
}
