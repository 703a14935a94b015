// English, or Turkish for a Turkish browser. A page is in one language throughout, so one that has
// no translation stays in English, shared parts and all.

import { TURKISH } from "./turkish.js";

const KNOWN = ["en", "tr"];

/** The first of the browser's languages that the console speaks. */
export const preferred =
  navigator.languages.map((tag) => tag.split("-")[0]).find((tag) => KNOWN.includes(tag)) ?? "en";

export const pageLanguage = () => document.documentElement.lang;

/** Call it before a page is drawn. */
export function setTranslated(isTranslated) {
  document.documentElement.lang = isTranslated ? preferred : "en";
}

/**
 * Makes `t(english, values)`, which gives the text in the page's language, with each `{name}`
 * filled in. Write `english` as a plain string in the call, where the tests look for it.
 */
export function translator(turkish, language = pageLanguage) {
  return (english, values = {}) =>
    ((language() === "tr" && turkish[english]) || english).replace(
      /\{(\w+)\}/g,
      (braced, name) => values[name] ?? braced,
    );
}

export const t = translator(TURKISH);

/** "Ann, Bo and Cem". */
export const listed = (names) =>
  new Intl.ListFormat(pageLanguage() === "tr" ? "tr" : "en-GB").format(names);
