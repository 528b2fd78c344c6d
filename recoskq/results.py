"""What a search found, as plain records. `recoskq.answer` adds the ways to export it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Self

from recoskq.data.places import Place
from recoskq.parts.registry import name_of
from recoskq.query.query import Query
from recoskq.routes.planning import RoutePlanner
from recoskq.routes.route import Route, finite
from recoskq.routes.trips import TripRouter
from recoskq.statistics import Statistics

Status = Literal["optimal", "approximate", "no_match"]


class Parts(NamedTuple):
    """The cost's parts before weighting. Reach and spread are in metres, or in the planar data's unit."""

    reach: float  # how far the group is from the query; on a trip, the length of the trip
    spread: float  # the largest distance between two places of the group
    semantic: float  # how poorly the places fit the keywords, from 0 to 1


@dataclass(slots=True)
class Match:
    """One keyword's place, the term that it matched, and how far it is from the query."""

    keyword: str
    term: str  # the one through which the place matched, as the data spells it
    similarity: float  # the score of the match, from 0 to 1
    how: str  # how the match was found, such as `label`, `theme` or `spelling`
    distance: float  # from the query, in metres or the planar unit
    place: Place
    hours: Literal["open", "unknown"] | None = None  # at the time `open_at`, or during its stay on a timed trip
    merit: float | None = None  # under `prefer`: the share of the wish's matches that this place equals or beats
    quote: str | None = None  # the sentence of the place's description that shows what was asked for
    unconfirmed: Sequence[str] = ()  # what was asked of the description, and it does not show

    def to_dict(self) -> dict[str, Any]:
        return {
            "keyword": self.keyword,
            "term": self.term,
            "similarity": self.similarity,
            "how": self.how,
            "distance": self.distance,
            "place": self.place.to_dict(),
            "hours": self.hours,
            "merit": self.merit,
            "quote": self.quote,
            "unconfirmed": list(self.unconfirmed),
        }


@dataclass(slots=True)
class Unmatched:
    """A wish that got no place, since it is `unknown`, `absent`, `filtered` or `unreachable`; or that got `too_few`.

    One that does not fit into a trip has `no_time`, and `detail` says why.
    """

    keyword: str
    reason: str
    suggestions: list[str]  # keywords to try instead
    missing: int = 1  # how many of the places that it asked for it did not get
    detail: str | None = None

    def to_dict(self) -> dict[str, Any]:
        counted = {"missing": self.missing} if self.missing > 1 or self.reason == "too_few" else {}
        more = counted | ({"detail": self.detail} if self.detail else {})
        return {"keyword": self.keyword, "reason": self.reason, "suggestions": list(self.suggestions), **more}


@dataclass(slots=True)
class Visit:
    """What a joint visit gives one person. Each match has this person's own distance, and `distance` is the largest.

    A person who is not `served` has no matches, and no distance.
    """

    name: str
    position: dict[str, float]
    served: bool
    distance: float | None
    matches: list[Match]
    unmatched: list[Unmatched]

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "position": dict(self.position),
            "served": self.served,
            "distance": self.distance,
            "matches": [match.to_dict() for match in self.matches],
            "unmatched": [unmatched.to_dict() for unmatched in self.unmatched],
        }


@dataclass(slots=True, repr=False)
class Result:
    """A group of places. With the status `no_match`, `cost`, `lower_bound`, `parts` and `route` are None."""

    status: Status  # `optimal` if it is proved, `approximate` if it is not, or `no_match`
    cost: float | None
    lower_bound: float | None  # no group costs less than this
    parts: Parts | None  # the reach, the spread and the semantic part, before weighting
    matches: list[Match]  # one for each place that a wish got, in the order of the wishes
    unmatched: list[Unmatched]  # the wishes that got no place, or too few
    alternatives: list[Self]  # the further answers that `top` asked for
    warnings: list[str]  # sentences to show to the user
    credit: str | None  # the data's credit, to show with the answer
    origins: tuple[tuple[float, float], ...]  # where the user is, or each person served: (lat, lon) or (x, y)
    query: Query = field(compare=False)  # the one that was answered; for several people, the wishes of those served
    planner: RoutePlanner | TripRouter = field(compare=False)  # it holds all the places, so a pickle has none
    people: list[Visit] = field(default_factory=list)  # what each person gets from a joint visit
    statistics: Statistics | None = field(default=None, compare=False)  # of the whole search; None on alternatives
    _route: Route | None = field(default=None, init=False, compare=False)
    _planar: bool | None = field(default=None, init=False, compare=False)  # set in a pickle, which has no planner

    @property
    def places(self) -> list[Place]:
        """The group: each place once."""
        return list({match.place.id: match.place for match in self.matches}.values())

    @property
    def planar(self) -> bool:
        """Whether positions are `(x, y)` and not `(lat, lon)`."""
        return self.planner.metric.places.planar if self._planar is None else self._planar

    @property
    def route(self) -> Route | None:
        """The group in its shortest visiting order, or in the trip's. It is worked out on first use."""
        if self._route is None and self.matches:
            self._route = self.planner.route(self.origins, self.places)
        return self._route

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON values. A spread or length that is infinite, which only weight 0 allows, is None."""
        parts = self.parts and {name: finite(part) for name, part in self.parts._asdict().items()}
        route, query = self.route, self.query.to_dict()
        if not isinstance(query.get("cost", ""), str):
            query["cost"] = name_of(query["cost"])
        return {
            "status": self.status,
            "cost": self.cost,
            "lower_bound": self.lower_bound,
            "parts": parts,
            "matches": [match.to_dict() for match in self.matches],
            "unmatched": [unmatched.to_dict() for unmatched in self.unmatched],
            "route": route and route.to_dict(),
            "people": [person.to_dict() for person in self.people],
            "alternatives": [alternative.to_dict() for alternative in self.alternatives],
            "warnings": list(self.warnings),
            "credit": self.credit,
            "origins": list(map(list, self.origins)),
            "query": query,
        }

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """The slots, with the route in place of the planner."""
        slots = {slot.name: getattr(self, slot.name) for slot in fields(self)}
        return None, slots | {"planner": None, "_route": self.route, "_planar": self.planar}
