// The figures behind a group, folded away: how each wish matched, the parts of the cost, and what was proved.

import { element } from "./dom.js";
import { t } from "./language.js";
import { inLanguage, lengthText, rounded } from "./words.js";

export function figures(group, { answer, shown, side, planar, warnings }) {
  return element(
    "details",
    { class: "figures", "data-key": `figures ${side}` },
    element("summary", { "data-key": `why ${side}` }, t("How this was chosen")),
    matchTable(group.matches, answer.kinds ?? {}),
    costParts(group, planar),
    element("p", { class: "verdict" }, verdict(group, shown)),
    warnings.map((warning) => element("p", { class: "note" }, warning)),
  );
}

function matchTable(matches, kinds) {
  const row = (tag, cells) =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, cell)),
    );
  const termText = (term) => (term.includes("://") && kinds[term] ? inLanguage(kinds[term]) : term);
  const cellsOf = ({ keyword, term, how, similarity }) => [keyword, termText(term), `${how}, ${similarity.toFixed(2)}`];
  return element(
    "table",
    {},
    row("th", [t("Wish"), t("Term"), t("Match")]),
    matches.map((match) => row("td", cellsOf(match))),
  );
}

function costParts({ cost, parts, route }, planar) {
  const part = (name, value) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element(
    "dl",
    { class: "parts" },
    part(route.timetable ? t("Length") : t("Reach"), lengthText(parts.reach, planar)),
    !route.timetable && part(t("Spread"), lengthText(parts.spread, planar)),
    part(t("Meaning gap"), parts.semantic.toFixed(2)),
    part(t("Cost (no price)"), rounded(cost)),
  );
}

function verdict({ status, lower_bound: bound, query }, shown) {
  if (shown > 0) return t("Plan {number} is an alternative to the best one.", { number: shown + 1 });
  if (status !== "optimal")
    return t("Not proved to be the best. No plan costs less than {cost}.", { cost: rounded(bound ?? 0) });
  const isPinned = query.keywords.some((wish) => wish.place);
  return isPinned ? t("Proved to be the best with the stops that stay.") : t("Proved to be the best.");
}
