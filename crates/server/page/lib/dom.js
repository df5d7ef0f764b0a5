// Building the page. Strings only ever become text nodes, so a player's name can never be markup.

import { icon } from "./icons.js";
import { t } from "./words.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
function nodes(children) {
  const leaves = children.flat(2).filter((child) => child !== false && child !== null && child !== undefined);
  return leaves.map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * A function under `onclick` and the like becomes a listener, and what it throws is shown to the player.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), (event) => attempt(() => value(event)));
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's children. The keyboard's focus stays on the control of the same name.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  /** @param {Element} control */
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...nodes(children));
  if (!focused) return;
  const twin = [...element.querySelectorAll(focused.localName)].find((other) => nameOf(other) === nameOf(focused));
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * A button that is marked as busy, and ignores presses, until `press` has finished.
 * @param {Child} label
 * @param {() => unknown} press
 * @param {Attributes & {icon?: string, key?: string}} [options] `key` is a keyboard key that presses it too.
 */
export function button(label, press, { icon: iconName, key, ...attributes } = {}) {
  const onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await press();
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h(
    "button",
    { type: "button", "aria-keyshortcuts": key, onclick, ...attributes },
    iconName && icon(iconName),
    label !== "" && h("span", {}, label),
    key && h("kbd", { "aria-hidden": true, "data-key": key }),
  );
  return element;
}

/**
 * Shows a dialog until it is closed with Escape, its cross or `.close()`.
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const close = button("", () => element.close(), { icon: "cross", class: "quiet", "aria-label": t("Close") });
  const head = h("header", {}, h("h2", {}, title), close);
  /** @type {HTMLDialogElement} */
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, head, ...children);
  document.body.append(element);
  element.showModal();
  return element;
}

export function closeDialogs() {
  for (const open of document.querySelectorAll("dialog")) open.close();
}

/** @param {string} text */
export function toast(text) {
  const SHOWN_MILLISECONDS = 7000;
  document.querySelector(".toast")?.remove();
  const element = h("p", { class: "toast", role: "alert" }, icon("warning"), text[0].toUpperCase() + text.slice(1));
  // Anything outside an open dialog lies behind it.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  setTimeout(() => element.remove(), SHOWN_MILLISECONDS);
}

/**
 * Runs something, and tells the player if it fails.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    toast(error instanceof Error ? error.message : String(error));
  }
}
