// One answer in words: what is missing, the stops with the ways between them, the people, and the figures.

import { cardTitle, stopCard } from "./card.js";
import { button, element } from "./dom.js";
import { figures } from "./figures.js";
import { friendList, wishedFor } from "./friends.js";
import { icon } from "./icons.js";
import { LANGUAGE, t } from "./language.js";
import { friendsOf, stopTitle, stopsOf } from "./stops.js";
import { clockText, endTitle, spanText, wayText } from "./words.js";

// In metres a second. A faster route is ridden or driven.
const FASTEST_WALK = 2;

const REASONS = {
  unknown: (values) => t("“{wish}” was not understood.", values),
  absent: (values) => t("This map has no place for “{wish}”.", values),
  filtered: (values) => t("No place for “{wish}” meets your conditions.", values),
  kept_closed: (values) => t("The place that you kept for “{wish}” is closed at that time.", values),
  kept_filtered: (values) => t("The place that you kept for “{wish}” does not meet your conditions.", values),
  unreachable: (values) => t("No place for “{wish}” can be reached from here.", values),
  too_few: (values) => t("There are too few places for “{wish}”.", values),
  no_time: (values) => t("“{wish}” does not fit into the time.", values),
};

export function groupOf({ answer, shown }) {
  return [answer, ...answer.alternatives][shown];
}

/** `shown` is which of the answer's groups to tell of. Only a served page has `hooks`, which `Viewer` describes. */
export function report(result, { side, planar, differing, onFlip, onStop, hooks }) {
  const { title, answer, shown } = result;
  const [group, count] = [groupOf(result), answer.alternatives.length + 1];
  const [{ route }, stops, friends] = [group, stopsOf(group), friendsOf(group)];
  const stopItem = (stop) => {
    const card = stopCard(stop, {
      answer,
      route,
      friends: friends.filter((friend) => wishedFor(friend, stop)),
      differs: stop.matches.some((match) => differing.includes(match.keyword)),
      controls: hooks?.controlsFor(stop, group, side),
      onShow: () => onStop(stop.number),
    });
    return wayItem(stop.number, stop.leg ? wayText(stop.leg, planar) : t("Meet here"), card);
  };
  return element(
    "section",
    { class: `report side-${side}` },
    title && element("p", { class: "backend" }, title),
    answer.understood && element("p", { class: "understood" }, t("Understood: {query}", { query: answer.understood })),
    group.unmatched.map((unmatched) => missingNote(unmatched, answer, hooks)),
    route && hooks?.adviceOn(group, answer),
    element(
      "header",
      {},
      element("div", {}, element("h2", {}, routeSummary(route, planar)), route && remarks(route, planar)),
      count > 1 ? flipper(shown, count, side, onFlip) : route && side === 0 && hooks?.otherPlans(answer),
    ),
    route && [
      friends.length > 0 && friendList(friends, route, stops, (stop) => stopTitle(stop, answer.kinds), planar),
      element("ol", { class: "stops" }, stops.map(stopItem), endItem(route, planar, onStop)),
      hooks && element("div", { class: "actions" }, hooks.actionsFor(group, side)),
      // Warnings are for whoever chose the data and the parts, as the maker of a file did and a visitor did not.
      figures(group, { answer, shown, side, planar, warnings: hooks ? [] : answer.warnings }),
    ],
  );
}

export function routeSummary(route, planar) {
  if (!route) return t("No plan was found");
  const count = route.stops.length === 1 ? t("1 stop") : t("{count} stops", { count: route.stops.length });
  if (route.length === 0) return count;
  const way = wayText(route, planar);
  if (!route.seconds) return `${count} · ${way}`;
  const isWalked = !planar && route.length / route.seconds <= FASTEST_WALK;
  return `${count} · ${isWalked ? t("{way} on foot", { way }) : t("{way} of travel", { way })}`;
}

function remarks(route, planar) {
  const isStraight = !planar && route.length > 0 && route.legs.every((leg) => leg.geometry.length <= 2);
  return [
    route.depart && element("p", { class: "span" }, spanText(route)),
    isStraight && element("p", { class: "straight" }, t("Not along streets: the real way is longer.")),
  ];
}

function flipper(shown, count, side, onFlip) {
  const step = (by, name, label) => {
    const click = () => onFlip((shown + by + count) % count);
    return button({ class: "quiet square", "aria-label": label, "data-key": `${name} ${side}`, click }, icon(name));
  };
  return element(
    "div",
    { class: "flipper" },
    step(-1, "previous", t("Previous plan")),
    element("span", {}, t("Plan {number} of {count}", { number: shown + 1, count })),
    step(1, "next", t("Next plan")),
  );
}

function wayItem(number, way, card) {
  return element("li", { "data-stop": number }, element("p", { class: "leg" }, way), card);
}

/** Several people go home from the last stop, each by a way of their own. */
function endItem(route, planar, onStop) {
  const { end, finish, ways_home: waysHome } = route;
  if (!end && !waysHome?.length) return null;
  const pin = element("span", { class: "pin end" }, icon("end"));
  const card = element(
    "div",
    { class: "card" },
    cardTitle(pin, end ? endTitle(end) : t("Back to each one's start"), "", () =>
      onStop(end ? "end" : route.stops.length),
    ),
    finish && element("p", { class: "times" }, clockText(route, finish)),
  );
  return wayItem("end", end && wayText(route.legs.at(-1), planar), card);
}

/** Without `hooks` there are no steps to take, and suggestions are plain text. */
function missingNote(unmatched, answer, hooks) {
  const { keyword, detail, suggestions } = unmatched;
  const [reason, steps] = [hooks?.reasonFor(unmatched) ?? unmatched.reason, hooks?.stepsFor(unmatched, answer)];
  const words = [
    (REASONS[reason] ?? REASONS.absent)({ wish: keyword }),
    // The planner words its reasons only in English.
    detail && LANGUAGE === "en" && `(${detail})`,
    !steps && suggestions.length > 0 && t("Try: {kinds}.", { kinds: suggestions.join(", ") }),
  ];
  return element(
    "div",
    { class: "note unmatched" },
    element("p", {}, words.filter(Boolean).join(" ")),
    steps && element("div", { class: "steps" }, steps),
  );
}
