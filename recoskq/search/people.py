"""A joint visit: several people's keywords are pooled, and one group of places serves them all, or the cheapest k."""

import bisect
import dataclasses
import itertools
import math
import numbers
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from recoskq.answer import Answer, Unmatched, Visit
from recoskq.errors import QueryError, listed, quoted
from recoskq.filters.sieve import Sifted
from recoskq.limits import MAX_KEYWORDS, MAX_PEOPLE_TO_CHOOSE_FROM
from recoskq.search.answering import answer_of, check_distances, unmatched_of
from recoskq.search.groups import Group, Outcome
from recoskq.search.options import Options
from recoskq.search.person import checked_people
from recoskq.search.position import Origin
from recoskq.search.request import Request
from recoskq.search.screening import Screen
from recoskq.search.snapshot import Snapshot
from recoskq.search.statistics import Statistics
from recoskq.search.wishes import Wish
from recoskq.space import arguments_of

AGGREGATES = ("max", "mean")

_WORTH_SCREENING = 5


class _Member(NamedTuple):
    name: str
    origin: Origin
    wishes: list[Wish]


class _Choice(NamedTuple):
    """One group, and the people that it serves."""

    party: tuple[int, ...]
    request: Request
    outcome: Outcome
    rank: int

    @property
    def group(self) -> Group:
        return self.outcome.groups[self.rank]


class JointVisit:
    def __init__(
        self, snapshot: Snapshot, people: Any, aggregate: Any, options: Options, statistics: Statistics
    ) -> None:
        if not isinstance(aggregate, str) or aggregate not in AGGREGATES:
            raise QueryError(f"There is no aggregate {quoted(aggregate)}. Choose from: {listed(AGGREGATES)}.")
        self._snapshot, self._averaged, self._options, self._statistics = (
            snapshot,
            aggregate == "mean",
            options,
            statistics,
        )
        self._members: list[_Member] = []
        self._lost: dict[int, list[Unmatched]] = {}  # with `at_least`: what each could not get even alone
        notes: list[tuple[str, str]] = []
        for number, person in enumerate(checked_people(people), 1):
            name = f"person {number}" if person.name in (None, "") else str(person.name)
            try:
                origin = snapshot.locator.origin(person.lat, person.lon, person.x, person.y, person.at)
                wishes, warnings = snapshot.wishes(person.keywords, options.min_similarity)
            except QueryError as error:
                raise QueryError(f"For {quoted(name)}: {error}") from None
            self._members.append(_Member(name, origin, wishes))
            notes += [(name, warning) for warning in warnings]
        # What is said of everyone is about the data or the parts, and not about someone's words.
        shared = Counter(warning for _, warning in notes)
        self.warnings = list(
            dict.fromkeys(note if shared[note] == len(self._members) else f"For {name}: {note}" for name, note in notes)
        )

    def answer(self, sifted: Sifted, at_least: Any, allow_far: bool) -> Answer:
        request = self._snapshot.request(self._members[0].origin, self._options, sifted)
        parties = self._parties(request, at_least)
        if (most := max(len(self._pooled(party)) for _, party in parties)) > MAX_KEYWORDS:
            raise QueryError(f"Together there are {most} keywords, past the limit of {MAX_KEYWORDS}. Drop some.")
        choices, unproved = self._choose(request, parties, strict=at_least is not None)
        first = choices[0]
        if self._options.diverse and first.outcome.groups:
            outcome = self._snapshot.diversify(first.request, first.outcome, self._options.top, self._statistics)
            choices = [first._replace(outcome=outcome, rank=rank) for rank in range(len(outcome.groups))]
        answer, *alternatives = map(self._answer, choices)
        answer.alternatives = alternatives
        for each in (answer, *answer.alternatives):
            if each.cost is not None and unproved < each.cost:
                each.status, each.lower_bound = "approximate", min(unproved, each.lower_bound or 0.0)
        if not allow_far and len(first.party) < len(self._members):
            for member in self._members:
                self._snapshot.locator.refuse_if_swapped(*member.origin.coordinates[0])
        if len(parties) > 1 and first.outcome.dropped and first.outcome.groups:
            self.warnings.append(
                "These people cannot get to a match of every keyword. An unmatched keyword costs nothing, "
                "so others who could get to all of theirs may have been passed over."
            )
        remote = check_distances(self._snapshot, first.request, first.outcome, allow_far)
        answer.warnings += [*choices[0].outcome.warnings, *self.warnings, *remote]
        return answer

    def _pooled(self, party: Sequence[int]) -> list[Wish]:
        pooled: dict[str, Wish] = {}
        for wish in itertools.chain.from_iterable(self._members[number].wishes for number in party):
            pooled.setdefault(wish.folded, wish)
        return list(pooled.values())

    def _parties(self, request: Request, at_least: Any) -> list[tuple[float, tuple[int, ...]]]:
        """Each set of people that may be served, with a lower bound on its cost, lowest first."""
        members, everyone = self._members, tuple(range(len(self._members)))
        if at_least is None:
            return [(0.0, everyone)]
        if (
            isinstance(at_least, bool)
            or not isinstance(at_least, numbers.Integral)
            or not 1 <= int(at_least) <= len(members)
        ):
            raise QueryError(f"at_least={quoted(at_least)} must be a whole number from 1 to the {len(members)} people.")
        if len(members) > MAX_PEOPLE_TO_CHOOSE_FROM:
            raise QueryError(
                f"at_least chooses among up to {MAX_PEOPLE_TO_CHOOSE_FROM} people, and there are {len(members)}. "
                "Drop some, or serve them all."
            )
        size = int(at_least)
        # Under the mean, one person may be beyond the radius if the others are well within it.
        alone = request._replace(radius=request.radius * (size if self._averaged else 1))
        for number, (_, origin, wishes) in enumerate(members):
            lacking = self._snapshot.candidates.lacking(alone._replace(origin=origin), wishes)
            self._lost[number] = unmatched_of(
                [wish for wish in wishes if wish.folded in lacking or not wish.sources], Outcome([], [], lacking)
            )
        able = [n for n in everyone if len(self._lost[n]) < len(members[n].wishes)]
        if len(able) < size:
            unable = (f"{members[n].name} ({self._lost[n][0].reason})" for n in everyone if n not in able)
            self.warnings.append(
                f"Only {len(able)} of the people can be served, not {size}. There is no match for {listed(unable)}."
            )
        # Whatever the place, two people's distances from it add up to at least their own distance.
        weight = request.cost.weights[0] / request.cost.scale * self._snapshot.metric.factor / 2 * (1.0 - 1e-9)
        apart = {pair: math.dist(*(members[n].origin.point for n in pair)) for pair in itertools.combinations(able, 2)}
        parties = []
        for party in itertools.combinations(able, min(size, len(able))) if able else [everyone]:
            distances = [apart.get(pair, 0.0) for pair in itertools.combinations(party, 2)] or [0.0]
            parties.append((weight * (sum(distances) / len(distances) if self._averaged else max(distances)), party))
        return sorted(parties)

    def _choose(
        self, request: Request, parties: list[tuple[float, tuple[int, ...]]], strict: bool
    ) -> tuple[list[_Choice], float]:
        """The cheapest distinct groups over all parties, and a lower bound on any that was not ruled out."""
        best: list[_Choice] = []
        tried: list[_Choice] = []
        unproved = cutoff = math.inf
        screen = None
        for bound, party in parties:
            if bound >= cutoff:
                break
            if best and request.clock.is_late():
                unproved = min(unproved, bound)
                break
            origin = Origin.of([self._members[number].origin for number in party], self._averaged)
            own = request._replace(origin=origin, cutoff=cutoff)
            wishes = self._pooled(party)
            if not screen and cutoff < math.inf:
                screen = self._screen(own, bisect.bisect(parties, (cutoff, ())) - len(tried))
            if screen and screen.rules_out(own, party, [wish for wish in wishes if wish.sources]):
                continue
            outcome = self._snapshot.find(own, wishes, self._statistics)
            tried.append(_Choice(party, own, outcome, 0))
            matched = {wish.folded for wish in outcome.wishes}
            if strict and any(matched.isdisjoint(wish.folded for wish in self._members[n].wishes) for n in party):
                continue
            unproved = min(unproved, outcome.unproved) if len(parties) > 1 else unproved
            found = best + [_Choice(party, own, outcome, rank) for rank in range(len(outcome.groups))]
            distinct: dict[frozenset[int], _Choice] = {}
            for choice in sorted(found, key=lambda choice: choice.group.priced.cost) if best else found:
                distinct.setdefault(choice.group.places, choice)
            best = list(distinct.values())[: request.top]
            cutoff = best[-1].group.priced.cost if len(best) == request.top else math.inf
        if not best and tried[0].outcome.groups:
            self.warnings.append("No group that all of the people chosen can use has a match for each of them.")
        return best or tried[:1], unproved

    def _screen(self, request: Request, parties: int) -> Screen | None:
        """A screen for that many more parties, if it pays."""
        snapshot, members = self._snapshot, self._members
        if not (snapshot.metric.lazy and snapshot.finder.sketch and parties >= _WORTH_SCREENING):
            return None
        wishes = [wish for wish in self._pooled(range(len(members))) if wish.sources]
        return Screen(snapshot, snapshot.finder.sketch, request, [member.origin for member in members], wishes)

    def _answer(self, choice: _Choice) -> Answer:
        snapshot, (party, request, outcome, rank) = self._snapshot, choice
        answer = answer_of(snapshot, request, self._pooled(party), outcome, rank)
        stops = choice.group.priced.stops if outcome.groups else []
        number_of = {wish.folded: number for number, wish in enumerate(outcome.wishes) if stops}
        match_of = {match.keyword: match for match in answer.matches}
        rows, axes = (
            np.array([row for row, _, _ in stops], np.intp),
            arguments_of(snapshot.places.planar),
        )
        own = (
            snapshot.metric.own_reaches(request.origin, rows).tolist()
            if len(party) > 1
            else [[stop[2] for stop in stops]]
        )
        for number, (name, origin, wishes) in enumerate(self._members):
            position = dict(zip(axes, origin.coordinates[0], strict=True))
            if number not in party or not stops:
                lost = unmatched_of(wishes, outcome) if number in party else list(self._lost[number])
                answer.people.append(Visit(name, position, False, None, [], lost))
                continue
            distances = own[party.index(number)]
            matches = [
                dataclasses.replace(match_of[outcome.wishes[at].keyword], keyword=wish.keyword, distance=distances[at])
                for wish in wishes
                if (at := number_of.get(wish.folded)) is not None
            ]
            answer.people.append(Visit(name, position, True, max(distances), matches, unmatched_of(wishes, outcome)))
        return answer
