// The fields for wishes and for a position, which the server completes.

import { get } from "./api.js";
import { Combobox } from "./combobox.js";

/** Completes the text after the last comma, or failing that its last word. */
async function wishesFor(text, signal) {
  for (const tail of new Set([text.split(/[,;]/).at(-1).trimStart(), text.split(/[,;\s]/).at(-1)])) {
    const { completions } = tail ? await get("complete", { text: tail.slice(0, 200) }, signal) : { completions: [] };
    const head = text.slice(0, text.length - tail.length);
    if (completions.length) return completions.map((label) => ({ label, text: `${head}${label}, ` }));
  }
  return [];
}

async function positionsFor(text, signal) {
  const { positions } = await get("locate", { text }, signal);
  return positions.map(({ name, about, at }) => ({ label: name, about, text: at }));
}

export function wishField(value, onChoice) {
  const attributes = { value, placeholder: "What do you wish for?", maxlength: 1000, autocapitalize: "none" };
  return new Combobox("wishes", attributes, wishesFor, onChoice);
}

export function positionField(value, planar, onChoice) {
  const placeholder = planar ? "A place, or x, y" : "Town, street, address, place or coordinates";
  return new Combobox("where", { value, placeholder, maxlength: 200 }, positionsFor, onChoice);
}
