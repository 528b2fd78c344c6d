// What the page says while it waits, and when something is wrong.

import { step } from "./chips.js";
import { byId, element, fill, redraw } from "./dom.js";
import { t } from "./language.js";

const MOST_CHOICES = 6;

// In milliseconds: after this long, the page says that it is still at work.
const SLOW = 600;

export function note(text, ...steps) {
  const buttons = steps.flat().filter(Boolean);
  return element(
    "div",
    { class: "note" },
    element("p", {}, text),
    buttons.length > 0 && element("div", { class: "steps" }, buttons),
  );
}

/** Whether asking again may help: no reply came, or the server was busy or failed. */
export function isPassing(error) {
  return error.status === 0 || error.status >= 500;
}

export function failureText(error) {
  if (error.status === 0) return t("The server does not answer. Check your connection.");
  if (isPassing(error)) return t("The server is busy or has failed.");
  // A refusal that names fields or flags is written for programs, and would not help a visitor.
  const isPlain = error.status && !/[=`]|--|_/.test(error.message);
  return [t("This cannot be planned."), isPlain && error.message].filter(Boolean).join(" ");
}

export function positionProblem(text, error, onChoice) {
  if (isPassing(error)) return note(failureText(error));
  const choices = (error.choices ?? []).slice(0, MOST_CHOICES);
  if (!choices.length)
    return note(t("“{text}” was not found. Try a street or a sight nearby, or tap the map.", { text }));
  const steps = choices.map((choice) => step(choice.name, () => onChoice(choice), choice.about));
  return note(t("Which do you mean by “{text}”?", { text }), steps);
}

/** Replaces whatever was said before. */
export function tell(...notes) {
  redraw(byId("message"), notes);
  byId("message").firstChild?.scrollIntoView({ block: "nearest" });
}

export async function patiently(work, text = t("Still searching…")) {
  const sign = element("p", {}, text);
  const timer = setTimeout(() => fill(byId("waiting"), sign), SLOW);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    sign.remove();
  }
}
