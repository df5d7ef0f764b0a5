// The page's language, and its own words. The referee's sentences arrive in that language already.

import { GERMAN, GERMAN_PARTS } from "../words/german.js";

/** The first of the browser's languages that we have. */
export const language =
  navigator.languages.map((tag) => tag.split("-")[0]).find((it) => it === "en" || it === "de") ?? "en";
document.documentElement.lang = language;

/**
 * A text in the page's language, with each `{name}` filled in.
 * @param {keyof typeof GERMAN} english
 * @param {Record<string, string | number>} [values]
 */
export function t(english, values = {}) {
  return (language === "de" ? GERMAN[english] : english).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * A part's colour or shape. Any other name stays as the family gave it.
 * @param {string} word
 */
export const partWord = (word) => (language === "de" && Object.hasOwn(GERMAN_PARTS, word) ? GERMAN_PARTS[word] : word);
