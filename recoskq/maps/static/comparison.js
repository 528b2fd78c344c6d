// Two answers to one query: the wishes that get other places, and whether the costs can be compared.

import { element } from "./dom.js";
import { t } from "./language.js";

export function differingWishes(groups) {
  const placesOf = ({ matches }, keyword) =>
    String(
      matches
        .filter((match) => match.keyword === keyword)
        .map((match) => match.place.id)
        .sort(),
    );
  const keywords = new Set(groups.flatMap(({ matches }) => matches.map((match) => match.keyword)));
  return [...keywords].filter((keyword) => new Set(groups.map((group) => placesOf(group, keyword))).size > 1);
}

/** `measureAlike` tells whether the backends have one similarity and one distance. */
export function comparisonNote(groups, measureAlike) {
  const wishes = differingWishes(groups).join(", ");
  const served = new Set(groups.map(({ matches }) => String(matches.map((match) => match.keyword).sort())));
  return element(
    "div",
    { class: "note comparison" },
    element("p", {}, wishes ? t("The backends differ for: {wishes}.", { wishes }) : t("Both choose the same places.")),
    !measureAlike &&
      element("p", {}, t("Their costs are not comparable: they measure meaning or distance differently.")),
    measureAlike && served.size > 1 && element("p", {}, t("Their costs are not comparable: they serve other wishes.")),
  );
}
