// One answer in words: the stops and why each matched, what went unmatched, the people, and the cost.

import { button, element } from "./dom.js";
import { stopsOf } from "./stops.js";
import {
  clockText, durationText, endTitle, lengthText, matchText, personLetter, placeTitle, reasonText, rounded, spanText,
  timesTexts,
} from "./words.js";

/** `shown` is which of the answer's groups to tell of. Without `onSuggestion`, suggestions are plain text. */
export function report({ title, answer, shown }, { side, planar, onFlip, onStop, onSuggestion, actions }) {
  const groups = [answer, ...answer.alternatives];
  const group = groups[shown];
  const { route } = group;
  const heading = route ? routeSummary(route, planar) : "No group of places was found";
  return element(
    "section",
    { class: `report side-${side}` },
    title && element("p", { class: "backend" }, title),
    answer.understood && element("p", { class: "understood" }, element("b", {}, "Understood: "), answer.understood),
    element("header", {}, element("h2", {}, heading), groups.length > 1 && flipper(shown, groups.length, onFlip)),
    route?.depart && element("p", { class: "span" }, spanText(route)),
    element(
      "ol",
      { class: "stops" },
      stopsOf(group).map((stop) => stopItem(stop, route, planar, onStop)),
      (route?.end || route?.ways_home?.length > 0) && endItem(route, planar, onStop),
    ),
    group.unmatched.map((unmatched) => unmatchedNote(unmatched, onSuggestion)),
    answer.warnings.map((warning) => element("p", { class: "note" }, warning)),
    group.people.length > 0 && peopleList(group.people, planar),
    group.parts && [
      costParts(group, planar),
      element("footer", {}, verdict(group, shown), actions && element("span", { class: "actions" }, actions)),
    ],
  );
}

function routeSummary({ stops, length, seconds }, planar) {
  const count = stops.length === 1 ? "1 stop" : `${stops.length} stops`;
  const way = length === 0 ? [] : [lengthText(length, planar), seconds && durationText(seconds)];
  return [count, ...way].filter(Boolean).join(" · ");
}

function flipper(shown, count, onFlip) {
  const step = (by, label, arrow) =>
    button({ "aria-label": label, "data-key": label, click: () => onFlip((shown + by + count) % count) }, arrow);
  return element(
    "div",
    { class: "flipper" },
    step(-1, "Previous alternative", "‹"),
    element("span", {}, `${shown + 1} of ${count}`),
    step(1, "Next alternative", "›"),
  );
}

function stopItem({ number, place, matches, leg, times }, route, planar, onStop) {
  const reasons = matches.map((match) => {
    const why = matchText(match, times);
    return element("span", { class: "why" }, element("mark", {}, match.keyword), " ", why !== match.keyword && why);
  });
  const about = [element("strong", {}, placeTitle(place)), times && timesLine(timesTexts(route, times)), reasons];
  return item(element("span", { class: "pin stop" }, String(number)), about, leg, planar, () => onStop(number));
}

function endItem(route, planar, onStop) {
  const arrival = route.finish && timesLine([`Arrive ${clockText(route, route.finish)}`]);
  const about = [element("strong", {}, route.end ? endTitle(route.end) : "Back to each one's start"), arrival];
  // Several people go home from the last stop, and the longest of their ways is shown.
  const leg = route.end ? route.legs.at(-1) : { length: Math.max(...route.ways_home.map((way) => way.length)) };
  const click = () => onStop(route.end ? "end" : route.stops.length);
  return item(element("span", { class: "pin end" }, "End"), about, leg, planar, click);
}

function timesLine(texts) {
  const parts = texts.map((text, index) => [index > 0 && " · ", element("span", {}, text)]);
  return element("span", { class: "times" }, parts);
}

function item(pin, about, leg, planar, click) {
  const way = element("span", { class: "leg" }, leg ? lengthText(leg.length, planar) : "meet here");
  return element("li", {}, button({ click }, pin, element("span", { class: "about" }, about), way));
}

function unmatchedNote(unmatched, onSuggestion) {
  const { keyword, suggestions } = unmatched;
  const offer = (suggestion) =>
    onSuggestion
      ? button({ class: "chip", click: () => onSuggestion(keyword, suggestion) }, suggestion)
      : element("span", { class: "chip" }, suggestion);
  return element(
    "p",
    { class: "note unmatched" },
    element("strong", {}, keyword),
    ` ${reasonText(unmatched)}.`,
    suggestions.length > 0 && [" Try: ", suggestions.map(offer)],
  );
}

function peopleList(people, planar) {
  const items = people.map((person, index) =>
    element(
      "li",
      {},
      element("span", { class: "pin person" }, personLetter(index)),
      element("span", { class: "about" }, person.matches.map((match) => match.keyword).join(", ") || person.name),
      element("span", { class: "leg" }, person.served ? `within ${lengthText(person.distance, planar)}` : "not served"),
    ),
  );
  return element("ul", { class: "visits" }, items);
}

function costParts({ cost, parts, route }, planar) {
  const part = (name, value, title) => element("div", { title }, element("dt", {}, name), element("dd", {}, value));
  return element(
    "dl",
    { class: "parts" },
    route.timetable
      ? part("Length", lengthText(parts.reach, planar), "The whole way")
      : [
          part("Reach", lengthText(parts.reach, planar), "How far the stops are from the position"),
          part("Spread", lengthText(parts.spread, planar), "The largest distance between two stops"),
        ],
    part("Meaning gap", parts.semantic.toFixed(2), "From 0, perfect matches, to 1"),
    part("Cost", rounded(cost), "The parts, weighted"),
  );
}

function verdict(group, shown) {
  if (shown > 0) return element("span", {}, `Alternative ${shown}`);
  const kind = group.route.timetable ? "trip" : "group";
  if (group.status === "optimal") return element("span", { class: "proved" }, `Proved to be the best ${kind}`);
  return element("span", {}, `Approximate: no ${kind} costs less than ${rounded(group.lower_bound)}`);
}
