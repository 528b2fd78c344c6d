"""What a search returns."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from recoskq.distances import Metric
from recoskq.places import Place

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

    def to_dict(self) -> dict[str, Any]:
        return {
            "keyword": self.keyword,
            "term": self.term,
            "similarity": self.similarity,
            "how": self.how,
            "distance": self.distance,
            "place": self.place.to_dict(),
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


@dataclass(slots=True, repr=False)
class Answer:
    """A group of places. With the status `no_match`, `cost`, `lower_bound` and `parts` are None."""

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

    @property
    def places(self) -> list[Place]:
        """The group: each place once."""
        return list({match.place.id: match.place for match in self.matches}.values())

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON values. A spread that is infinite, which only weight 0 allows, is None."""
        parts = self.parts and {name: part if part < math.inf else None for name, part in self.parts._asdict().items()}
        return {
            "status": self.status,
            "cost": self.cost,
            "lower_bound": self.lower_bound,
            "parts": parts,
            "matches": [match.to_dict() for match in self.matches],
            "unmatched": [unmatched.to_dict() for unmatched in self.unmatched],
            "alternatives": [alternative.to_dict() for alternative in self.alternatives],
            "warnings": list(self.warnings),
            "credit": self.credit,
        }

    def __repr__(self) -> str:
        from recoskq.render import render

        return render(self)
