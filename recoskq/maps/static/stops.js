// Where an answer's people are, and its stops in visiting order, each with what it is visited for.

export function positionOf(thing) {
  return "lat" in thing ? [thing.lat, thing.lon] : [thing.x, thing.y];
}

export function peopleOf(answer) {
  return answer.people.length ? answer.people.map(({ position }) => positionOf(position)) : answer.origins;
}

export function stopsOf(group) {
  return (group.route?.stops ?? []).map((id, index) => {
    const matches = group.matches.filter((match) => match.place.id === id);
    const leg = group.route.legs.find((leg) => leg.end === id);
    return { number: index + 1, place: matches[0].place, matches, leg };
  });
}
