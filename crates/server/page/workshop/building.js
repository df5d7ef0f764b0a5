// The monument in the editor. The page holds where each part is let go, and the referee lets them fall.

import { post } from "../lib/api.js";
import { attempt } from "../lib/dom.js";
import { api } from "./common.js";
import { bounds, cornersOf } from "./painter.js";

/** @typedef {import("./common.js").Piece} Piece */

/** Millimetres by which two outlines may overlap while their parts stand side by side. */
const SLIVER = 1;

export class Building {
  /** @type {Piece[]} As they are let go, first to last. */
  held = [];
  /** @type {import("./common.js").Draft} As they last came to rest. */
  draft = { pieces: [], scene: { solids: [], partings: [], caption: "", description: "" }, stands: true };
  /** @type {string | undefined} The name of the part that the tools work on. */
  selected;
  /** @type {Piece[][]} */
  #history = [];
  /** @type {Promise<void> | undefined} */
  #falling;
  #isStale = false;
  #changed;

  /**
   * @param {() => void} changed
   */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Piece[]} pieces */
  open(pieces) {
    this.held = structuredClone(pieces);
    this.#drop();
  }

  /** Whether the draft is still behind what is held. */
  get isFalling() {
    return this.#falling !== undefined;
  }

  /** The draft, once every change is in it. */
  async atRest() {
    await this.#falling;
    return this.draft;
  }

  /** @param {string | undefined} name */
  select(name) {
    this.selected = name;
    this.#changed();
  }

  /** Marks the point to which `undo` goes back. */
  remember() {
    this.#history.push(structuredClone(this.held));
  }

  undo() {
    this.held = this.#history.pop() ?? this.held;
    if (!this.piece) this.selected = this.held.at(-1)?.name;
    this.#drop();
  }

  /** @param {string} name */
  uses(name) {
    return this.held.some((piece) => piece.name === name);
  }

  get piece() {
    return this.held.find(({ name }) => name === this.selected);
  }

  /** @param {Piece} piece */
  add(piece) {
    this.held.push(piece);
    this.selected = piece.name;
    this.#drop();
  }

  remove() {
    this.held = this.#others();
    this.selected = this.held.at(-1)?.name;
    this.#drop();
  }

  /** @param {number[]} spot */
  moveTo([x, y]) {
    const { piece } = this;
    if (!piece || (piece.centre[0] === x && piece.centre[1] === y)) return;
    piece.centre = [x, y, 0];
    this.#drop();
  }

  /**
   * @param {number} axis One of the table's: 0 runs to the right, 1 to the back and 2 up.
   * @param {number} degrees
   */
  turn(axis, degrees) {
    const { piece } = this;
    if (!piece) return;
    const half = (degrees * Math.PI) / 360;
    const [sin, cos, old] = [Math.sin(half), Math.cos(half), piece.rotation];
    const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
    const turned = old.map((share) => cos * share);
    turned[axis] += sin * old[3];
    turned[next] -= sin * old[last];
    turned[last] += sin * old[next];
    turned[3] -= sin * old[axis];
    piece.rotation = turned;
    this.#drop();
  }

  /** @param {"top" | "bottom"} end Of the building order. */
  sendTo(end) {
    const { piece } = this;
    if (!piece) return;
    this.held = end === "top" ? [...this.#others(), piece] : [piece, ...this.#others()];
    this.#drop();
  }

  /** A part that carries nothing lands on whatever it is moved over. One that carries stays under its load. */
  pickUp() {
    const box = this.boxOf(this.selected);
    if (!box) return;
    /** @param {Piece} later */
    const isOver = (later) => {
      const other = this.boxOf(later.name);
      return (
        other &&
        [0, 1].every((axis) => other.low[axis] < box.high[axis] - SLIVER && box.low[axis] < other.high[axis] - SLIVER)
      );
    };
    const later = this.held.slice(this.#rank() + 1);
    if (later.length > 0 && !later.some(isOver)) this.sendTo("top");
  }

  /** The solids that the selected part can land on. */
  bearers() {
    return this.held.slice(0, this.#rank()).flatMap(({ name }) => this.#solidOf(name) ?? []);
  }

  /** @param {string | undefined} name */
  boxOf(name) {
    const solid = this.#solidOf(name);
    return solid && bounds(cornersOf(solid));
  }

  /** @param {string | undefined} name */
  #solidOf(name) {
    return this.draft.scene.solids.find((_, index) => this.draft.pieces[index].name === name);
  }

  #rank() {
    return this.held.findIndex(({ name }) => name === this.selected);
  }

  #others() {
    return this.held.filter(({ name }) => name !== this.selected);
  }

  /** One request is under way at a time, and the next takes in all that happened meanwhile. */
  #drop() {
    this.#isStale = true;
    this.#falling ??= attempt(async () => {
      while (this.#isStale) {
        this.#isStale = false;
        this.draft = await post(api("arrange"), this.held);
        if (this.#isStale) this.#changed();
      }
    }).finally(() => {
      this.#falling = undefined;
      this.#changed();
    });
    this.#changed();
  }
}
