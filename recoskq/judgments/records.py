"""What participants are shown and what they say, as plain records."""

from typing import Any, NamedTuple

# A rating of how well a place serves a wish. Its index is its grade.
GRADES = ("Wrong", "Partly", "Good", "Perfect")


class Group(NamedTuple):
    """One answer to a query, with all the configurations that gave it.

    `shown` is all that a browser gets of it. `prices` holds its value under each cost, and `parts` its reach, spread
    and semantic part under each cost whose weights can be fitted. Both are empty if it has no place.
    """

    query: str
    configurations: list[str]
    shown: dict[str, Any]
    prices: dict[str, float]
    parts: dict[str, list[float]]

    @property
    def stops(self) -> list[tuple[str, str]]:
        """Each wish that is served, with the id of its place."""
        return [(wish, stop["id"]) for stop in self.shown["stops"] for wish in stop["wishes"]]

    def compares_with(self, other: "Group") -> bool:
        """Whether their costs compare. A wish with no place is free, so both must serve the same wishes."""
        return bool(self.shown["unserved"] == other.shown["unserved"])

    def savings(self, other: "Group", cost: str) -> list[float]:
        """How much less this group has of each part of that cost."""
        return [theirs - own for own, theirs in zip(self.parts[cost], other.parts[cost], strict=True)]


class Comparison(NamedTuple):
    """An experiment's answers. `queries` holds each one's `wishes` and `position` by its id.

    `pairs` are indexes into `groups`, in the order in which they are handed out.
    """

    about: dict[str, Any]
    queries: dict[str, dict[str, Any]]
    groups: list[Group]
    pairs: list[tuple[int, int]]


class Choice(NamedTuple):
    """A participant's choice between a pair's groups. `share` is 1 for the first, 0 for the second and 0.5 for a tie.

    A `targeted` pair was picked for what it tells of the weights, and so is no fair sample of anything else.
    """

    participant: int
    pair: int
    first: Group
    second: Group
    share: float
    first_on_left: bool
    targeted: bool
    seconds: float | None

    @property
    def query(self) -> str:
        return self.first.query

    @property
    def is_priced(self) -> bool:
        return self.first.compares_with(self.second)


class Rating(NamedTuple):
    participant: int
    query: str
    wish: str
    place: str
    grade: int
