// Where an answer's people are, and its stops in visiting order, each with what it is visited for.

import { t } from "./language.js";
import { capitalised, inLanguage, personLetter, readableName } from "./words.js";

export function positionOf(thing) {
  return "lat" in thing ? [thing.lat, thing.lon] : [thing.x, thing.y];
}

export function peopleOf(answer) {
  return answer.people.length ? answer.people.map(({ position }) => positionOf(position)) : answer.origins;
}

/** A trip may come to one place twice, for different wishes. Where people meet, the first stop has no leg. */
export function stopsOf({ route, matches: all, hours }) {
  const inward = route?.legs.filter((leg) => leg.end !== null);
  return (route?.stops ?? []).map((id, index) => {
    const times = route.timetable?.[index];
    const here = all.filter((match) => match.place.id === id);
    const matches = times ? times.keywords.map((keyword) => here.find((match) => match.keyword === keyword)) : here;
    const leg = inward[index - (route.stops.length - inward.length)];
    return { number: index + 1, place: here[0].place, matches, leg, times, hours: hours?.[index] };
  });
}

/** What a stop is: the kinds that its wishes matched, and its main kind, which a cuisine or a theme does not tell. */
export function kindsOf({ place, matches }, kinds = {}) {
  const matched = matches.map((match) => match.term);
  // Of an ontology's many classes, the first is no more telling than the one that matched.
  const terms = matched.some((term) => term.includes("://")) ? matched : [...matched, place.terms[0]];
  const names = [...new Set(terms.filter((term) => kinds[term]).map((term) => capitalised(inLanguage(kinds[term]))))];
  const isPartOf = (name, other) => other !== name && ` ${other} `.toLowerCase().includes(` ${name} `.toLowerCase());
  return names.filter((name) => !names.some((other) => isPartOf(name, other)));
}

/** A place with no name goes by its kind. */
export function stopTitle(stop, kinds) {
  return readableName(stop.place) ?? kindsOf(stop, kinds)[0] ?? t("Unnamed place");
}

/** Several people, each with their own ways. A person's `index` is their place in the form, if that has more. */
export function friendsOf({ people, route, ways_there: waysThere = [] }) {
  if (people.length < 2) return [];
  const served = people.filter((person) => person.served);
  return people.map((person, number) => {
    const [index, rank] = [person.index ?? number, served.indexOf(person)];
    // Someone who is served alone has no meeting point, and their way there is the route's first leg.
    const [there, home] = [waysThere[rank], route?.ways_home?.[rank]];
    const name = /^person \d+$/.test(person.name) ? personLetter(index) : person.name;
    return { ...person, index, name, there, home };
  });
}
