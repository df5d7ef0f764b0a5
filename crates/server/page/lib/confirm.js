// Asking before something that a person made is lost.

import { button, dialog, h } from "./dom.js";
import { t } from "./words.js";

/**
 * Runs `work` only once the question is answered.
 * @param {string} question
 * @param {string} detail
 * @param {string} answer
 * @param {() => unknown} work
 */
export function confirmFirst(question, detail, answer, work) {
  const agree = async () => {
    await work();
    box.close();
  };
  const answers = [button(answer, agree, { class: "danger" }), button(t("Cancel"), () => box.close())];
  const box = dialog(question, h("p", {}, detail), h("div", { class: "row" }, answers));
  box.classList.add("narrow");
}

/** @type {() => boolean} */
let isUnsaved = () => false;

/**
 * Until the screen is left, or this is called again, leaving asks first whenever `hasChanges` says so.
 * @param {() => boolean} hasChanges
 */
export function guardWork(hasChanges) {
  isUnsaved = hasChanges;
}

export const releaseWork = () => guardWork(() => false);

export const hasUnsavedWork = () => isUnsaved();

/** @param {() => unknown} leave */
export function confirmLeaving(leave) {
  if (!isUnsaved()) return leave();
  confirmFirst(t("Leave without saving?"), t("What you have changed here will be lost."), t("Leave"), () => {
    releaseWork();
    return leave();
  });
}

/**
 * Goes on from a form that is done with, so that Back does not lead to it again.
 * @param {string} address
 */
export function finishAt(address) {
  releaseWork();
  location.replace(address);
}
