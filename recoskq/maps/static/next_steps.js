// What a visitor can do about a wish that got no place.

import { step } from "./chips.js";
import { conditionsOfPlan, conditionsOfWish } from "./conditions.js";
import { editTimes } from "./dialogs.js";
import { t } from "./language.js";
import { rename } from "./plan.js";
import { inLanguage } from "./words.js";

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
    no_time: () => [step(t("Change the times"), () => editTimes(page))],
  };
  // A wish for several places may have got some of them.
  const settle = ({ person, wish }) => (wish.count > missing ? (wish.count -= missing) : rename(person, wish));
  const hasSome = owned(plan).some(({ wish }) => wish.count > missing);
  return [steps[reason]?.(), editing(hasSome ? t("Make do with fewer") : t("Remove this wish"), settle)];
}
