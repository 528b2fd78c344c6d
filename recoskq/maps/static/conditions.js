// What a wish or the whole plan asks beyond its keywords, in words. Each has a `text`, and a way to `drop` it.

import { t } from "./language.js";
import { lengthText, momentText } from "./words.js";

function dropping(...names) {
  return (fields) => names.forEach((name) => delete fields[name]);
}

function whereText(where) {
  if (Array.isArray(where)) return where.join(", ");
  const each = ([key, wanted]) => {
    const [words, values] = [key.replace(/^(diet|payment):/, "").replace(/[_:]/g, " "), [wanted].flat()];
    if (/wheelchair|accessible/.test(key)) return t("wheelchair access");
    return values.includes("yes") ? words : `${words} ${values.join("/")}`;
  };
  return Object.entries(where).map(each).join(", ");
}

function filtersOf({ where, exclude, exclude_terms: terms }) {
  const not = (names) => t("not {names}", { names: names.slice(0, 3).join(", ") + (names.length > 3 ? "…" : "") });
  return [
    where && { text: whereText(where), drop: dropping("where") },
    exclude?.length && { text: not(exclude), drop: dropping("exclude") },
    terms?.length && { text: not(terms), drop: dropping("exclude_terms") },
  ].map((condition) => condition && { ...condition, hides: true });
}

function preferenceText(prefer) {
  if (prefer === "fame") return t("well known");
  const name = prefer.replace(/^-/, "").replaceAll("_", " ");
  return prefer.startsWith("-") ? t("low {name}", { name }) : t("high {name}", { name });
}

/** `drop` takes the wish. A condition that `hides` places may be why there is none. */
export function conditionsOfWish(wish) {
  return [
    ...filtersOf(wish),
    wish.kept?.length && { text: t("kept"), drop: dropping("kept"), hides: true, isKeeping: true },
    wish.prefer && { text: preferenceText(wish.prefer), drop: dropping("prefer") },
    wish.qualities?.length && { text: wish.qualities.join(", "), drop: dropping("qualities") },
  ].filter(Boolean);
}

/** `drop` takes the plan. One that `hasSwitch` is already shown by a button of its own. */
export function conditionsOfPlan({ options, refused }, planar) {
  const { open_at: openAt, depart, until, end, radius } = options;
  // The day of departure need not be said twice.
  const deadline = depart?.includes("T") ? until?.replace(depart.slice(0, 11), "") : until;
  const hiding = (text, name, hasSwitch = false) => ({ text, drop: dropping(name), hides: true, hasSwitch });
  const ofOptions = [
    options.wheelchair && hiding(t("wheelchair access"), "wheelchair", true),
    openAt && { ...hiding(t("open {time}", { time: momentText(openAt) }), "open_at", openAt === "now"), isHours: true },
    options.unknown_hours && (openAt || depart || until) && hiding(t("known hours only"), "unknown_hours"),
    radius && hiding(t("within {distance}", { distance: lengthText(radius, planar) }), "radius"),
    ...filtersOf(options),
    depart && { text: t("leave {time}", { time: momentText(depart) }), drop: dropping("depart"), isTiming: true },
    until && { text: t("done by {time}", { time: momentText(deadline) }), drop: dropping("until"), isTiming: true },
    end && { text: endText(options), drop: dropping("end", "endName"), isTiming: true },
    options.distinct && { text: t("a place for each wish"), drop: dropping("distinct") },
  ];
  return [
    ...ofOptions.filter(Boolean).map((condition) => ({ ...condition, drop: (plan) => condition.drop(plan.options) })),
    ...refused.map(({ id, name, keywords }) => ({
      refusedFor: Array.isArray(keywords) ? keywords : [],
      text: t("not {names}", { names: name }),
      drop: (plan) => (plan.refused = plan.refused.filter((place) => place.id !== id)),
      hides: true,
    })),
  ];
}

function endText({ end, endName }) {
  if (end === "start") return t("back to the start");
  if (end.startsWith("nearest:")) return t("end at the nearest {kind}", { kind: end.replace("nearest:", "") });
  return t("end at {place}", { place: endName ?? end });
}
