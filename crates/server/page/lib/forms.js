// Labelled controls.

import { h } from "./dom.js";
import { t } from "./words.js";

let groups = 0;

/**
 * @param {string} label
 * @param {import("./dom.js").Child} control
 * @param {string} [help]
 */
export function field(label, control, help) {
  return h("label", { class: "field" }, h("span", {}, label), control, help && h("small", {}, help));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export function toggle(label, checked, change) {
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "checkbox", checked, onchange: () => change(box.checked) });
  return h("label", { class: "toggle" }, box, h("span", {}, label));
}

/**
 * A row of radio buttons that look like chips.
 * @template Value
 * @param {string} legend
 * @param {[Value, import("./dom.js").Child][]} options
 * @param {Value} chosen
 * @param {(value: Value) => unknown} change
 */
export function choice(legend, options, chosen, change) {
  const name = `choice-${groups++}`;
  const chips = options.map(([value, label]) => {
    const radio = h("input", { type: "radio", name, checked: value === chosen, onchange: () => change(value) });
    return h("label", {}, radio, label);
  });
  return h("fieldset", { class: "choice" }, h("legend", {}, legend), h("div", {}, chips));
}

/**
 * @param {[string, string][]} options Each value with its label.
 * @param {string | undefined} chosen
 * @param {(value: string) => unknown} [change]
 */
export function select(options, chosen, change) {
  const entries = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  /** @type {HTMLSelectElement} */
  const element = h("select", { onchange: () => change?.(element.value) }, entries);
  return element;
}

/**
 * @param {string} label Read out, and shown while the box is empty.
 * @param {string} value
 * @param {(value: string) => unknown} change
 */
export function nameBox(label, value, change) {
  const look = { type: "text", value, placeholder: label, "aria-label": label, maxlength: 40, autocomplete: "off" };
  /** @type {HTMLInputElement} */
  const box = h("input", { ...look, oninput: () => change(box.value.trim()) });
  return box;
}

/**
 * @param {number} value
 * @param {[number, number]} range
 * @param {(value: number) => unknown} change
 */
export function numberBox(value, [min, max], change) {
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "number", value, min, max, required: true, oninput: () => change(Number(box.value)) });
  return box;
}

/**
 * Says what is wrong beside a control, until that is changed. What was typed stays.
 * @param {HTMLElement} control
 * @param {string} text
 */
export function complain(control, text) {
  const id = control.getAttribute("aria-describedby") ?? `complaint-${groups++}`;
  document.getElementById(id)?.remove();
  control.after(h("small", { id, class: "complaint", role: "alert" }, text));
  control.setAttribute("aria-describedby", id);
  if (control instanceof HTMLInputElement) control.ariaInvalid = "true";
  const withdraw = () => {
    document.getElementById(id)?.remove();
    control.removeAttribute("aria-describedby");
    control.ariaInvalid = null;
  };
  for (const kind of ["input", "change"]) control.addEventListener(kind, withdraw, { once: true });
  control.closest("details")?.setAttribute("open", "");
  control.scrollIntoView({ block: "nearest" });
  control.focus();
}

/**
 * Whether every number in use is in its range. Each that is not says so.
 * @param {Element} form
 */
export function checkNumbers(form) {
  const isWrong = (/** @type {HTMLInputElement} */ box) =>
    box.type === "number" && !box.validity.valid && !box.closest("[hidden]");
  const wrong = [...form.querySelectorAll("input")].filter(isWrong);
  for (const box of wrong.toReversed()) {
    const range = { min: box.min, max: box.max };
    complain(
      box,
      box.step === "any"
        ? t("Give a number from {min} to {max}.", range)
        : t("Give a whole number from {min} to {max}.", range),
    );
  }
  return wrong.length === 0;
}

/**
 * Does something with what was typed into a control, and puts a refusal beside it.
 * @param {HTMLElement} control
 * @param {() => unknown} work
 */
export async function refusedBeside(control, work) {
  try {
    await work();
  } catch (error) {
    complain(control, error instanceof Error ? error.message : String(error));
  }
}

/**
 * The two panels of a game's set-up.
 * @param {Node} who
 * @param {import("./dom.js").Child[]} how
 */
export function setUpPanels(who, ...how) {
  const panel = { class: "panel stack" };
  return h(
    "div",
    { class: "columns" },
    h("section", panel, h("h2", {}, t("Who plays?")), who),
    h("section", panel, h("h2", {}, t("How?")), ...how),
  );
}
