// Has the server read a sentence.

import { post } from "./api.js";
import { t } from "./language.js";
import { note, patiently } from "./messages.js";

/** The sentence's `query`, if it asks for anything, and `remarks` on the words that were not used. */
export async function readSentence(sentence, { options }, info, signal) {
  try {
    const backend = options.backend ?? info.page_backend;
    const { query, warnings } = await patiently(post("parse", { sentence, backend }, signal));
    // A warning's title is known to the translations. After it come the visitor's own words.
    return { query, remarks: warnings.map((warning) => note(warning.replace(/^[^:{]+(?=:)/, (title) => t(title)))) };
  } catch (error) {
    if (error.status !== 422) throw error;
    const [example] = info.examples;
    return { remarks: [note(t("No wish was found in that. Name what you want, such as “{example}”.", { example }))] };
  }
}
