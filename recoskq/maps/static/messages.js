// What the page says when something is wrong, each time with a next step.

import { step } from "./chips.js";
import { conditionsOfPlan, conditionsOfWish } from "./conditions.js";
import { element } from "./dom.js";
import { t } from "./language.js";
import { rename } from "./plan.js";
import { inLanguage } from "./words.js";

const MOST_CHOICES = 6;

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

/** The steps that could get a place for a wish that has none, or too few. */
export function stepsForMissing(page, { keyword, reason, suggestions, missing = 1 }, { kinds }) {
  const { plan, info } = page;
  const owned = ({ people }) =>
    people.flatMap((person) =>
      person.wishes.filter((wish) => wish.keyword === keyword).map((wish) => ({ person, wish })),
    );
  const editing = (label, edit) => step(label, () => page.change((next) => owned(next).forEach(edit)));
  const without = ({ text }) => t("Drop “{condition}”", { condition: text });
  const dropping = (isCause) => [
    ...(owned(plan)[0] ? conditionsOfWish(owned(plan)[0].wish) : [])
      .filter(isCause)
      .map((condition) => editing(without(condition), ({ wish }) => condition.drop(wish))),
    ...conditionsOfPlan(plan, info.planar)
      .filter(isCause)
      .map((condition) => step(without(condition), () => page.change(condition.drop))),
  ];
  const instead = () =>
    suggestions
      .map((label) => (kinds[label] ? inLanguage(kinds[label]) : label))
      .map((label) => editing(t("Try “{wish}”", { wish: label }), ({ person, wish }) => rename(person, wish, label)));
  const [direct] = Object.keys(info.backends);
  const steps = {
    unknown: instead,
    absent: instead,
    filtered: () => dropping((condition) => condition.hides),
    unreachable: () => [
      step(t("Start in the middle of the map"), () =>
        page.change(({ people }) => people.forEach((each) => Object.assign(each, { at: "", label: "" }))),
      ),
      page.backends[0] !== direct &&
        step(t("Ignore the streets"), () => page.change(({ options }) => (options.backend = direct))),
    ],
    too_few: () => dropping((condition) => condition.hides),
    no_time: () => [step(t("Change the times"), () => page.editTimes())],
  };
  // A wish for several places may have got some of them.
  const settle = ({ person, wish }) => (wish.count > missing ? (wish.count -= missing) : rename(person, wish));
  const hasSome = owned(plan).some(({ wish }) => wish.count > missing);
  return [steps[reason]?.(), editing(hasSome ? t("Make do with fewer") : t("Remove this wish"), settle)];
}
