// The visitor's languages, as the browser lists them, and the page's words in the first that it has.

import { TRANSLATED, TRANSLATIONS } from "./translations.js";

const codeOf = (tag) => tag.split("-")[0].toLowerCase();

export const LANGUAGES = [...new Set(navigator.languages.map(codeOf))];
export const LANGUAGE = LANGUAGES.find((code) => code === "en" || TRANSLATED.includes(code)) ?? "en";

/** For numbers and dates. A system may give a tag that `Intl` refuses, such as "en-US@posix". */
export const LOCALE = navigator.languages.find((tag) => /^\w+-\w\w$/.test(tag) && codeOf(tag) === LANGUAGE) ?? LANGUAGE;

/** The English text in the page's language, with each `{name}` filled in. */
export function t(english, values = {}) {
  const text = TRANSLATIONS[english]?.[TRANSLATED.indexOf(LANGUAGE)] ?? english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
