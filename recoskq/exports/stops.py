"""What every export lists: the groups, and each group's stops with what they are visited for."""

from collections.abc import Iterator
from typing import NamedTuple

from recoskq.data.places import Place
from recoskq.exports.render import matched_by
from recoskq.results import Match, Result
from recoskq.routes.route import Leg, Route


class Stop(NamedTuple):
    number: int  # from 1, in visiting order
    place: Place
    matches: list[Match]
    leg: Leg | None  # the way here; None where several people meet

    @property
    def keywords(self) -> str:
        return "; ".join(match.keyword for match in self.matches)

    @property
    def matched_by(self) -> str:
        """The matched terms as text. Each says how it was found unless by its label, so that a substitute shows."""
        return "; ".join(dict.fromkeys(map(matched_by, self.matches)))


class Tour(NamedTuple):
    alternative: int  # 0 for the best group
    answer: Result
    route: Route
    stops: list[Stop]

    @property
    def name(self) -> str:
        return f"Alternative {self.alternative}" if self.alternative else "Route"


def tours(answer: Result) -> Iterator[Tour]:
    for alternative, group in enumerate([answer, *answer.alternatives]):
        if route := group.route:
            legs = {leg.end.id: leg for leg in route.legs}
            stops = [
                Stop(number, place, [m for m in group.matches if m.place.id == place.id], legs.get(place.id))
                for number, place in enumerate(route.stops, 1)
            ]
            yield Tour(alternative, group, route, stops)
