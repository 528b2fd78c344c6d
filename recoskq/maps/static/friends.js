// What a joint visit means for each person: their way to the meeting point, their stops and their total.

import { element } from "./dom.js";
import { t } from "./language.js";
import { personColour } from "./map.js";
import { personLetter, wayText } from "./words.js";

export function wishedFor(friend, { place }) {
  return friend.matches.some((match) => match.place.id === place.id);
}

/** `titleOf` names a stop. */
export function friendList(friends, route, stops, titleOf, planar) {
  const items = friends.map((friend) =>
    element(
      "li",
      {},
      element("span", { class: `pin person ${personColour(friend.index)}` }, personLetter(friend.index)),
      element(
        "div",
        {},
        element("strong", {}, friend.name),
        linesFor(friend, route, stops, titleOf, planar).map((line) => line && element("p", {}, line)),
      ),
    ),
  );
  return element("ul", { class: "visits", "aria-label": t("For each of you") }, items);
}

function linesFor(friend, route, stops, titleOf, planar) {
  if (!friend.served) return [t("Not in this plan")];
  const own = stops.filter((stop) => wishedFor(friend, stop)).map((stop) => `${stop.number}. ${titleOf(stop)}`);
  const ways = [friend.there, route, friend.home].filter(Boolean);
  const sum = (name) => (ways.some((way) => way[name] === null) ? null : ways.reduce((all, way) => all + way[name], 0));
  const line = (words, way) => way && way.length !== null && words({ way: wayText(way, planar) });
  return [
    line((values) => t("To the meeting point: {way}", values), friend.there),
    own.length > 0 && t("For the wishes of {name}: {stops}", { name: friend.name, stops: own.join(", ") }),
    line((values) => t("Way home: {way}", values), friend.home),
    line((values) => t("In all: {way}", values), { length: sum("length"), seconds: sum("seconds") }),
  ];
}
