// Has the server read a sentence.

import { post } from "./api.js";
import { t } from "./language.js";
import { note, patiently } from "./messages.js";

/** The sentence's `query`, if it asks for anything, and `remarks` on the words that were not used. */
export async function readSentence(sentence, { options }, info, signal) {
  try {
    const backend = options.backend ?? info.page_backend;
    const { query, warnings } = await patiently(post("parse", { sentence, backend }, signal));
    return { query, remarks: warnings.map((warning) => note(translatedWarning(warning))) };
  } catch (error) {
    if (error.status !== 422) throw error;
    const [example] = info.examples;
    return { remarks: [note(t("No wish was found in that. Name what you want, such as “{example}”.", { example }))] };
  }
}

/** A warning has a title, and then the visitor's own words in quotes, with a few English ones that join them. */
function translatedWarning(warning) {
  return warning
    .replace(/^[^:{]+(?=:)/, (title) => t(title))
    .replace(/(the end at |not )?"([^"]*)"(?: for "([^"]*)")?/g, (_, lead, words, wish) => {
      if (wish) return t("“{words}” for “{wish}”", { words, wish });
      const quoted = t("“{words}”", { words });
      if (!lead) return quoted;
      return lead === "not " ? t("not {names}", { names: quoted }) : t("end at {place}", { place: quoted });
    });
}
