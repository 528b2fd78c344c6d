"""What a search returns."""

import logging
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from recoskq.data.places import Place
from recoskq.errors import PartError
from recoskq.routes.planning import plan_route
from recoskq.routes.route import Route, finite
from recoskq.search.distances import Metric
from recoskq.search.statistics import Statistics

if TYPE_CHECKING:
    import pandas

Status = Literal["optimal", "approximate", "no_match"]


class Parts(NamedTuple):
    """The cost's parts before weighting. Reach and spread are in metres, or in the planar data's unit."""

    reach: float
    spread: float
    semantic: float


@dataclass(slots=True)
class Match:
    """One keyword's place, the term that it matched, and how far it is from the query."""

    keyword: str
    term: str
    similarity: float
    how: str
    distance: float
    place: Place
    hours: Literal["open", "unknown"] | None = None  # at the time `open_at`, if the search had one

    def to_dict(self) -> dict[str, Any]:
        return {
            "keyword": self.keyword,
            "term": self.term,
            "similarity": self.similarity,
            "how": self.how,
            "distance": self.distance,
            "place": self.place.to_dict(),
            "hours": self.hours,
        }


@dataclass(slots=True)
class Unmatched:
    """A keyword that no place matches. `reason` is `unknown`, `absent`, `filtered` or `unreachable`."""

    keyword: str
    reason: str
    suggestions: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {"keyword": self.keyword, "reason": self.reason, "suggestions": list(self.suggestions)}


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
class Answer:
    """A group of places. With the status `no_match`, `cost`, `lower_bound`, `parts` and `route` are None."""

    status: Status
    cost: float | None
    lower_bound: float | None
    parts: Parts | None
    matches: list[Match]
    unmatched: list[Unmatched]
    alternatives: list["Answer"]
    warnings: list[str]
    credit: str | None
    origins: tuple[tuple[float, float], ...]  # where the user is, or each person served: (lat, lon) or (x, y)
    _metric: Metric = field(compare=False)
    people: list[Visit] = field(default_factory=list)
    statistics: Statistics | None = field(default=None, compare=False)  # of the whole search; None on alternatives
    _route: Route | None = field(default=None, init=False, compare=False)
    _planar: bool | None = field(default=None, init=False, compare=False)  # set in a pickle, which has no metric

    @property
    def places(self) -> list[Place]:
        """The group: each place once."""
        return list({match.place.id: match.place for match in self.matches}.values())

    @property
    def planar(self) -> bool:
        """Whether positions are `(x, y)` and not `(lat, lon)`."""
        return self._metric.places.planar if self._planar is None else self._planar

    @property
    def route(self) -> Route | None:
        """The group in its shortest visiting order, worked out on first use."""
        if self._route is None and self.matches:
            self._route = plan_route(self._metric, self.origins, self.places)
        return self._route

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON values. A spread or length that is infinite, which only weight 0 allows, is None."""
        parts = self.parts and {name: finite(part) for name, part in self.parts._asdict().items()}
        route = self.route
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
        }

    def to_geojson(self) -> dict[str, Any]:
        """A feature collection of the stops and the route, for the group and each alternative."""
        from recoskq.exports.geojson import to_geojson

        return to_geojson(self)

    def to_gpx(self) -> str:
        """A GPX 1.1 document with waypoints, a route and a track for each group. Geographic data only."""
        from recoskq.exports.gpx import to_gpx

        return to_gpx(self)

    def to_csv(self) -> str:
        """A row for each match, in visiting order, that a spreadsheet can safely open."""
        from recoskq.exports.rows import to_csv

        return to_csv(self)

    def to_html(self) -> str:
        """A map of the stops, the route and the streets around, as one page that needs no network."""
        from recoskq.web.standalone import to_html

        return to_html(self, self._metric)

    def _repr_html_(self) -> str | None:
        """That map in a notebook, which shows the table instead if Leaflet is missing."""
        from recoskq.web.standalone import in_frame

        try:
            return in_frame(self.to_html())
        except PartError as error:
            logging.getLogger("recoskq").warning("%s", error)
            return None

    def to_frame(self) -> "pandas.DataFrame":
        """The rows of `to_csv`, with the text as the data spells it."""
        from recoskq.exports.rows import to_frame

        return to_frame(self)

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """The slots, with the route in place of the metric, which holds all the data."""
        slots = {slot.name: getattr(self, slot.name) for slot in fields(self)}
        return None, slots | {"_metric": None, "_route": self.route, "_planar": self.planar}

    def __repr__(self) -> str:
        from recoskq.exports.render import render

        return render(self)
