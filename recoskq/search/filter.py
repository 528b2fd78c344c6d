"""The filter step: which wishes can be served, and with how many places, once the filters have hidden some."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from recoskq.matching.wishes import MatchedWish
from recoskq.search.nearby import Nearby, nearby_places
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.views import Layout, over_own_trees

_key, _sources, _count = attrgetter("key"), attrgetter("sources"), attrgetter("wish.count")


class Servable(NamedTuple):
    """The wishes that get a place, in a fixed order, so that the order in which they were given cannot matter."""

    asked: Sequence[MatchedWish]  # all wishes, in the order given
    wishes: Sequence[MatchedWish]
    layout: Layout  # of these wishes, over their own trees
    reasons: dict[str, str]  # by key: why a wish that has matches gets no place, or too few
    nearby: list[list[Nearby]] | None = None  # some places for each wish, of which the first ones make a valid group
    details: Mapping[str, str] = {}  # by key: why a wish does not fit into a trip

    def first_group(self) -> list[int] | None:
        """A place for each keyword, such that no two rivals share one. None if the step had no need to find one."""
        if self.nearby is None:
            return None
        return [each.place for own, count in zip(self.nearby, self.layout.counts, strict=True) for each in own[:count]]

    def reason(self, wish: MatchedWish) -> str:
        """Why that wish is unmatched. One that has a place to take can only be so if there is no group at all."""
        return self.reasons.get(wish.key, "unreachable") if wish.sources else wish.meaning.reason

    def missing(self, wish: MatchedWish) -> int:
        """How many places that wish asks for and does not get. It may be another person's equal wish."""
        for number, each in enumerate(self.wishes):
            if each.key == wish.key:
                return wish.wish.count - self.layout.counts[number]
        return wish.wish.count


def filter_wishes(snapshot: Snapshot, request: Request, asked: Sequence[MatchedWish]) -> Servable:
    metric, wishes = snapshot.metric, sorted(filter(_sources, asked), key=_key)
    counts = list(map(_count, wishes))
    layout = over_own_trees(metric, request, wishes, counts)
    has_rivals = sum(counts) > (1 if request.distinct else len(counts))
    if not wishes or (is_read_in_place(snapshot, request) and not (request.is_filtered or has_rivals)):
        # Then every match can be taken, and the bound step has no use for a first group.
        return Servable(asked, wishes, layout, {})
    spare = 0 if is_read_in_place(snapshot, request) else request.top - 1
    nearby, unreachable = nearby_places(snapshot, request, layout, (sum if request.distinct else max)(counts) + spare)
    given = (
        _shared_out(wishes, nearby) if request.distinct else [own[:n] for own, n in zip(nearby, counts, strict=True)]
    )
    reasons = {
        wish.key: "too_few" if nearby[number] else "unreachable" if number in unreachable else "filtered"
        for number, wish in enumerate(wishes)
        if len(given[number]) < counts[number]
    }
    if reasons:
        wishes, counts = (
            [wish for wish, own in zip(wishes, given, strict=True) if own],
            [len(own) for own in given if own],
        )
        layout = over_own_trees(metric, request, wishes, counts)
    nearby = [
        own + [each for each in others if each not in own] for own, others in zip(given, nearby, strict=True) if own
    ]
    return Servable(asked, wishes, layout, reasons, nearby)


def is_read_in_place(snapshot: Snapshot, request: Request) -> bool:
    """Whether the solver can work on the index's own trees, with no places collected for it."""
    return snapshot.lookup.has_block and not snapshot.metric.lazy and request.cost.reads_trees


def _shared_out(wishes: Sequence[MatchedWish], nearby: list[list[Nearby]]) -> list[list[Nearby]]:
    """Places for each wish, none of them twice, and as many in all as is possible: a maximum matching.

    Where they are too few, every wish gets a first place before any gets a second, and a pinned wish or a better match
    goes first. Each wish has as many places here as all of them want together, so more places could not help.
    """
    holders: dict[int, tuple[int, Nearby]] = {}

    def seat(number: int, tried: set[int]) -> bool:
        """Give the wish one more place, moving other wishes to other places if need be."""
        for each in sorted(nearby[number], key=lambda each: each.place in holders):
            holder = holders.get(each.place)
            if each.place not in tried and (holder is None or holder[0] != number):
                tried.add(each.place)
                if holder is None or seat(holder[0], tried):
                    holders[each.place] = number, each
                    return True
        return False

    turns = [
        (turn, wish.wish.place is None, min((each.gap for each in nearby[number]), default=1.0), number)
        for number, wish in enumerate(wishes)
        for turn in range(wish.wish.count)
    ]
    for *_, number in sorted(turns):
        seat(number, set())
    return [[each for holder, each in holders.values() if holder == number] for number in range(len(wishes))]
