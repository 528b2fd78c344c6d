// What a visitor can do about a wish that got no place.

import { step } from "./chips.js";
import { conditionsOfPlan, conditionsOfWish } from "./conditions.js";
import { editTimes } from "./dialogs.js";
import { t } from "./language.js";
import { allWishes, rename } from "./plan.js";
import { inLanguage } from "./words.js";

function isAllKept(plan, keyword) {
  const wishes = allWishes(plan).filter((wish) => wish.keyword === keyword);
  return wishes.length > 0 && wishes.every(({ kept = [], count = 1 }) => kept.length >= count);
}

/** Whether dropping a condition may give the wish a place. Taking back a refusal helps only the wish that it was for. */
function mayHelp(plan, keyword, { hides, refusedFor }) {
  if (!refusedFor) return hides;
  const isForAnother = allWishes(plan).some((wish) => refusedFor.includes(wish.keyword));
  return !isAllKept(plan, keyword) && (refusedFor.includes(keyword) || !isForAnother);
}

/** The server's reason, unless the page knows that a kept place is what fails. */
export function reasonForMissing({ plan, info }, { keyword, reason }) {
  if (reason !== "filtered" || !isAllKept(plan, keyword)) return reason;
  const own = allWishes(plan).flatMap((wish) => (wish.keyword === keyword ? conditionsOfWish(wish) : []));
  const causes = [...own, ...conditionsOfPlan(plan, info.planar)].filter((each) => mayHelp(plan, keyword, each));
  const others = causes.filter((each) => !each.isKeeping);
  return others.length === 1 && others[0].isHours ? "kept_closed" : "kept_filtered";
}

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
    filtered: () => dropping((condition) => mayHelp(plan, keyword, condition)),
    unreachable: () => [
      step(t("Start in the middle of the map"), () =>
        page.change(({ people }) => people.forEach((each) => Object.assign(each, { at: "", label: "" }))),
      ),
      page.backends[0] !== direct &&
        step(t("Ignore the streets"), () => page.change(({ options }) => (options.backend = direct))),
    ],
    too_few: () => dropping((condition) => mayHelp(plan, keyword, condition)),
    no_time: () => [step(t("Change the times"), () => editTimes(page))],
  };
  // A wish for several places may have got some of them.
  const settle = ({ person, wish }) => (wish.count > missing ? (wish.count -= missing) : rename(person, wish));
  const hasSome = owned(plan).some(({ wish }) => wish.count > missing);
  return [steps[reason]?.(), editing(hasSome ? t("Make do with fewer") : t("Remove this wish"), settle)];
}
