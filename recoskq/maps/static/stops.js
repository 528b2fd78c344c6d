// Where an answer's people are, and its stops in visiting order, each with what it is visited for.

export function positionOf(thing) {
  return "lat" in thing ? [thing.lat, thing.lon] : [thing.x, thing.y];
}

export function peopleOf(answer) {
  return answer.people.length ? answer.people.map(({ position }) => positionOf(position)) : answer.origins;
}

/** A trip may come to one place twice, for different wishes. Where people meet, the first stop has no leg. */
export function stopsOf({ route, matches: all }) {
  const inward = route?.legs.filter((leg) => leg.end !== null);
  return (route?.stops ?? []).map((id, index) => {
    const times = route.timetable?.[index];
    const here = all.filter((match) => match.place.id === id);
    const matches = times ? times.keywords.map((keyword) => here.find((match) => match.keyword === keyword)) : here;
    const leg = inward[index - (route.stops.length - inward.length)];
    return { number: index + 1, place: here[0].place, matches, leg, times };
  });
}
