// The editor: drop and turn the parts beside a photo of the printed card.

import { get, post } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { fileButton } from "../lib/photos.js";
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
    location.hash = address("deck", deck);
  };
  const title = replaces ? `Mend ${replaces}` : "Enter a card";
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
 * @param {string} [card.picture] Shown until a photo of the printed card is chosen.
 * @param {(pieces: Piece[], name: string, points: number) => unknown} card.save
 */
export function editor({ parts, pieces, name, points, picture, save }) {
  const reach = Math.max(...parts.flatMap(({ size }) => [...size, 3 * Math.min(...size)]));
  const [tray, status] = [
    h("div", { class: "row tray", role: "group", "aria-label": "Parts" }),
    h("div", { class: "status" }),
  ];
  const draw = () => {
    const { stands, scene } = building.draft;
    for (const view of stages) view.draw();
    fill(tray, parts.map(trayButton), undo);
    tools.disabled = !building.piece;
    const help =
      building.held.length === 0
        ? "Press a part to add it, from the bottom up."
        : "Drag a part, or use the arrow keys.";
    fill(
      status,
      stands
        ? h("p", { class: "soft" }, h("b", {}, scene.caption && `${scene.caption}. `), help)
        : warning("This would fall over."),
    );
  };
  const building = new Building(pieces, draw);
  const stages = [stage(building, reach, "perspective"), stage(building, reach, "above")];
  const tools = toolbox(building);

  /** @type {(part: Part) => HTMLElement} */
  const trayButton = (part) => {
    const isUsed = building.held.some((piece) => piece.name === part.name);
    const press = () => {
      if (isUsed) return building.select(part.name);
      building.remember();
      building.add({ name: part.name, centre: [0, 0, 0], rotation: [0, 0, 0, 1] });
    };
    const look = { class: isUsed ? "" : "unused", "aria-pressed": building.selected === part.name };
    return button([partIcon(part), part.name], press, { ...look, "aria-label": partTitle(part) });
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    nudge(building, event.key, event.shiftKey);
  };
  /** @type {(name: string, points: number) => Promise<unknown>} */
  const saveAtRest = async (name, points) => save((await building.atRest()).pieces, name, points);
  const undo = button("Undo", () => building.undo(), { icon: "undo", key: "Z" });
  draw();
  return h(
    "div",
    { class: "editor", onkeydown },
    printedCard(picture),
    h(
      "div",
      { class: "stages" },
      stages.map(({ element }) => element),
    ),
    h("div", { class: "stack controls" }, status, tray, tools, saveRow(name, saveAtRest, points)),
  );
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
    ["ArrowLeft", "←", "Move left"],
    ["ArrowUp", "↑", "Move to the back"],
    ["ArrowDown", "↓", "Move to the front"],
    ["ArrowRight", "→", "Move right"],
  ].map(([arrow, sign, label]) => button(sign, () => nudge(building, arrow), { "aria-label": label }));
  return h(
    "fieldset",
    { class: "row tools", "aria-label": "The chosen part" },
    tool("Tip sideways", "S", () => building.turn(1, 90)),
    tool("Tip forward", "T", () => building.turn(0, 90)),
    tool("Turn over", "O", () => building.turn(0, 180)),
    tool("Rotate", "R", () => building.turn(2, 90)),
    tool("Rotate a little", "E", () => building.turn(2, 15)),
    tool("Lean", "L", () => building.turn(1, 15)),
    tool("On top", "U", () => building.sendTo("top")),
    tool("Underneath", "D", () => building.sendTo("bottom")),
    tool("Put away", "X", () => building.remove()),
    h("div", { class: "row arrows" }, arrows),
  );
}

/**
 * The photo stays in this browser.
 * @param {string} [picture]
 */
function printedCard(picture) {
  const photo = h("img", { class: "picture", src: picture, hidden: !picture, alt: "The photo to copy from" });
  /** @param {File[]} files */
  const showPhoto = async ([file]) => {
    URL.revokeObjectURL(photo.src);
    photo.src = URL.createObjectURL(file);
    photo.hidden = true;
    await photo.decode().catch(() => {
      throw new Error("This browser cannot show that photo. Choose a JPEG or a PNG.");
    });
    photo.hidden = false;
  };
  const chooser = fileButton("Photo of the card", showPhoto, { accept: "image/*", icon: "card" });
  return h("div", { class: "stack centred printed" }, photo, chooser);
}
