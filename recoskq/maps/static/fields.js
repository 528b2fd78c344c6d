// The fields for wishes and for a position, which the server completes.

import { get } from "./api.js";
import { Combobox } from "./combobox.js";
import { LANGUAGE } from "./language.js";

const [LONGEST_SENTENCE, LONGEST_TEXT] = [1000, 200];

async function wishesFor(text, signal) {
  const asked = { text: text.slice(-LONGEST_TEXT), language: LANGUAGE, sentence: true };
  const { completions, replaces } = await get("complete", asked, signal);
  return completions.map((label) => ({ label, text: text.slice(0, text.length - replaces.length) + label }));
}

async function positionsFor(text, signal) {
  const { positions } = await get("locate", { text }, signal);
  return positions.map(({ name, about, at }) => ({ label: name, about, text: name, at }));
}

export function wishField(attributes, onChoice) {
  return new Combobox({ maxlength: LONGEST_SENTENCE, autocapitalize: "none", ...attributes }, wishesFor, onChoice);
}

/** A choice's `at` means just that one, also if others share its name. */
export function positionField(attributes, onChoice) {
  return new Combobox({ maxlength: LONGEST_TEXT, ...attributes }, positionsFor, onChoice);
}
