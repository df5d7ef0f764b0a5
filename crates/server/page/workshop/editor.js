// The editor: drop and turn the parts beside a photo of the printed card.

import { get, post } from "../lib/api.js";
import { finishAt, guardWork } from "../lib/confirm.js";
import { button, fill, h } from "../lib/dom.js";
import { fileButton } from "../lib/photos.js";
import { partWord, t } from "../lib/words.js";
import { Building } from "./building.js";
import { ARROWS } from "./card-view.js";
import { address, api, heading, nextName, partIcon, partTitle, saveRow, warning } from "./common.js";
import { nudge, stage } from "./stage.js";

/** @typedef {import("./common.js").Part} Part */
/** @typedef {import("./common.js").Piece} Piece */

/**
 * @param {HTMLElement} root
 * @param {string} deck
 * @param {string} [replaces] The card to mend.
 */
export async function showEditor(root, deck, replaces) {
  const [{ parts }, { cards, pieces = [], points }] = await Promise.all([
    get(api("parts")),
    get(replaces ? api("card", { deck, name: replaces }) : api("deck", { deck })),
  ]);
  /** @type {(pieces: Piece[], name: string, points: number) => Promise<void>} */
  const save = async (pieces, name, points) => {
    await post(api("card"), { deck, name, points, pieces, replaces });
    finishAt(address("deck", deck));
  };
  const title = replaces ? t("Mend {name}", { name: replaces }) : t("Enter a card");
  fill(
    root,
    heading(title, address("deck", deck)),
    editor({ parts, pieces, name: replaces ?? nextName(cards), points, save }),
  );
}

/**
 * @param {object} card
 * @param {Part[]} card.parts
 * @param {Piece[]} card.pieces
 * @param {string} card.name
 * @param {number} [card.points]
 * @param {string} [card.picture] What the camera saw. It is shown until a photo of the printed card is chosen.
 * @param {(pieces: Piece[], name: string, points: number) => unknown} card.save
 */
export function editor({ parts, pieces, name, points, picture, save }) {
  // Half the table: the longest part, or a row of small ones.
  const reach = Math.max(...parts.flatMap(({ size }) => [...size, 3 * Math.min(...size)]));
  const building = new Building(draw);
  const stages = [stage(building, reach, "perspective"), stage(building, reach, "above")];
  const tray = parts.map((part) => trayButton(building, part));
  const undo = button(t("Undo"), () => building.undo(), { icon: "undo", key: "Z" });
  const tools = toolbox(building);
  const status = h("div", { class: "status" });

  function draw() {
    for (const view of stages) view.draw();
    for (const [index, part] of parts.entries()) {
      tray[index].ariaPressed = String(building.selected === part.name);
      tray[index].classList.toggle("unused", !building.uses(part.name));
    }
    element.ariaBusy = building.isFalling ? "true" : null;
    tools.disabled = !building.piece;
    fill(status, advice(building));
  }
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    nudge(building, event.key, event.shiftKey);
  };
  /** @type {(name: string, points: number) => Promise<unknown>} */
  const saveAtRest = async (name, points) => save((await building.atRest()).pieces, name, points);

  const partRow = h("div", { class: "row tray", role: "group", "aria-label": t("Parts") }, tray, undo);
  const controls = h("div", { class: "stack controls" }, status, partRow, tools, saveRow(name, saveAtRest, points));
  const views = h("div", { class: "stages" }, ...stages.map((view) => view.element));
  const element = h("div", { class: "editor", onkeydown }, printedCard(picture), views, controls);
  building.open(pieces);
  const opened = JSON.stringify(building.held);
  guardWork(() => picture !== undefined || JSON.stringify(building.held) !== opened);
  return element;
}

/** @param {Building} building */
function advice({ held, draft }) {
  if (!draft.stands) return warning(t("This would fall over."));
  const help =
    held.length === 0 ? t("Press a part to add it, from the bottom up.") : t("Drag a part, or use the arrows.");
  return h("p", { class: "soft" }, h("b", {}, draft.scene.caption && `${draft.scene.caption}. `), help);
}

/**
 * Adds the part, or selects it if it is in use.
 * @param {Building} building
 * @param {Part} part
 */
function trayButton(building, part) {
  const press = () => {
    if (building.uses(part.name)) return building.select(part.name);
    building.remember();
    building.add({ name: part.name, centre: [0, 0, 0], rotation: [0, 0, 0, 1] });
  };
  return button([partIcon(part), partWord(part.name)], press, { "aria-label": partTitle(part) });
}

/** @param {Building} building */
function toolbox(building) {
  /** @type {(label: string, key: string, change: () => void) => HTMLElement} */
  const tool = (label, key, change) => {
    const press = () => {
      building.remember();
      change();
    };
    return button(label, press, { key });
  };
  const arrows = [
    ["ArrowLeft", "←", t("Move left")],
    ["ArrowUp", "↑", t("Move to the back")],
    ["ArrowDown", "↓", t("Move to the front")],
    ["ArrowRight", "→", t("Move right")],
  ].map(([arrow, sign, label]) => button(sign, () => nudge(building, arrow), { "aria-label": label }));
  return h(
    "fieldset",
    { class: "row toolbox", "aria-label": t("The chosen part") },
    tool(t("Tip sideways"), "S", () => building.turn(1, 90)),
    tool(t("Tip forward"), "T", () => building.turn(0, 90)),
    tool(t("Turn over"), "O", () => building.turn(0, 180)),
    tool(t("Rotate"), "R", () => building.turn(2, 90)),
    tool(t("Rotate a little"), "E", () => building.turn(2, 15)),
    tool(t("Lean"), "L", () => building.turn(1, 15)),
    tool(t("On top"), "U", () => building.sendTo("top")),
    tool(t("Underneath"), "D", () => building.sendTo("bottom")),
    tool(t("Put away"), "X", () => building.remove()),
    h("div", { class: "row arrows" }, arrows),
  );
}

/**
 * The photo stays in this browser.
 * @param {string} [picture]
 */
function printedCard(picture) {
  const photo = h("img", { class: "picture", src: picture, hidden: !picture, alt: t("The photo to copy from") });
  /** @param {File[]} files */
  const showPhoto = async ([file]) => {
    URL.revokeObjectURL(photo.src);
    photo.src = URL.createObjectURL(file);
    photo.hidden = true;
    await photo.decode().catch(() => {
      throw new Error(t("This browser cannot show that photo. Choose a JPEG or a PNG."));
    });
    photo.hidden = false;
  };
  const chooser = fileButton(t("Photo of the card"), showPhoto, { accept: "image/*", icon: "card" });
  return h("div", { class: "stack centred printed" }, photo, chooser);
}
