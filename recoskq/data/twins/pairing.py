"""Decides which records are one place. A wrong join loses a place, so a pair in doubt stays apart."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.data.twins.crossing import best_of_each
from recoskq.data.twins.evidence import Comparer, Evidence, Records
from recoskq.data.twins.kinds import Kinds, Relation
from recoskq.data.twins.neighbours import FAR, NEAR
from recoskq.data.twins.rivals import shares
from recoskq.data.twins.scatter import ENOUGH, Scatter, without_shift
from recoskq.data.twins.shared_ids import are_of_osm


class Verdict(IntEnum):
    SAME_ID = 0
    SAME_LINK = 1
    ALIKE = 2
    # The rest stay apart, as doubtful.
    RIVALS = 3
    TOO_FAR = 4
    OTHER_NAME = 5
    OTHER_KIND = 6


class Pairs(NamedTuple):
    earlier: Array
    later: Array
    verdicts: Array

    @classmethod
    def of(cls, earlier: Array, later: Array, verdict: Verdict) -> "Pairs":
        return cls(earlier, later, np.full(len(later), verdict, np.int8))

    @classmethod
    def joined(cls, *parts: "Pairs") -> "Pairs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Array) -> "Pairs":
        return Pairs(*(column[which] for column in self))


# Names at least this alike may be joined, and down to the second figure the pair is reported.
_ALIKE, _DOUBTFUL = 0.7, 0.55

_OF_KIND = Relation.SAME, Relation.SAME_WORD

# By the relation of the kinds: the share of the reach that is left, and the cost against a rival.
_REACH_SHARES = np.array([1, 1, 0, 0.6, 0.8, 1])
_KIND_COSTS = np.array([3, 0, np.inf, 4, 2.5, 0])

# Two shops of one name are one place within this many metres, however well the sources agree otherwise.
_LEAST_REACH = 75.0

# The log odds of a pair with no cost. A pair's costs are taken from these.
_BEST_ODDS = 8.0

# Against rivals, a pair needs this chance. The lower one is for a name that is its own, where the rival is often a
# duplicate within its source.
_SURE, _LIKELY = 0.95, 0.6

# Records with one link, or with one id and similar names, may be this many metres apart, as the ends of a park are.
_LINK_REACH = 2000.0


def may_be_one(records: Records, pairs: Pairs) -> Array:
    """Whether records with the same id can be versions of one place, renamed or moved."""
    rows, count = np.concatenate(pairs[:2]), len(pairs.later)
    some = Places.of_columns(records.places.columns.take(rows), records.places.planar)
    evidence = Comparer(Records(some, records.sources[rows])).between(np.arange(count), np.arange(count, 2 * count))
    distances = records.distances(pairs.earlier, pairs.later)
    is_of_kind = np.isin(evidence.relation, _OF_KIND)
    is_named_alike = (evidence.likeness >= _ALIKE) & (distances <= _LINK_REACH)
    return np.asarray(is_named_alike | (is_of_kind & (distances <= Scatter().most)))


class _Groups:
    """The places so far. `leaders` holds, for each record, the row of its place's first record."""

    def __init__(self, count: int) -> None:
        self.leaders, self._is_free = np.arange(count), np.ones(count, bool)

    def begin_source(self) -> None:
        """Each place may again take one record."""
        self._is_free[:] = True

    def are_open(self, pairs: Pairs) -> Array:
        return np.asarray(self._is_free[pairs.later] & self._is_free[self.leaders[pairs.earlier]])

    def join(self, pairs: Pairs) -> Pairs:
        """Join these pairs, and return them. A record that is in several joins the first."""
        pairs = pairs.take(np.unique(pairs.later, return_index=True)[1])
        self.leaders[pairs.later] = self.leaders[pairs.earlier]
        self._is_free[pairs.later] = self._is_free[self.leaders[pairs.later]] = False
        return pairs


def pair_by_id(records: Records, by_id: Pairs) -> tuple[Array, Pairs]:
    """For each record the row of its place's first record, and the pairs that were joined."""
    groups, sources = _Groups(len(records.sources)), records.sources
    decided = [groups.join(by_id.take(sources[by_id.later] == source)) for source in range(sources[-1] + 1)]
    return groups.leaders, Pairs.joined(*decided)


def pair_up(records: Records, by_id: Pairs, by_link: Pairs) -> tuple[Array, Pairs]:
    """As `pair_by_id`, but links and likeness join records too, and the pairs in doubt are also returned.

    Source by source, each record joins at most one earlier place, and each place takes at most one record.
    """
    groups, sources, comparer = _Groups(len(records.sources)), records.sources, Comparer(records)
    is_near = records.distances(by_link.earlier, by_link.later) <= _LINK_REACH
    by_link = by_link.take(is_near & ~_are_neighbours(comparer.kinds, by_link.earlier, by_link.later))
    nearby, decided = comparer.nearby(by_id.later), []
    for source in range(sources[-1] + 1):
        groups.begin_source()
        decided.append(groups.join(by_id.take(sources[by_id.later] == source)))
        links = by_link.take((sources[by_link.later] == source) & groups.are_open(by_link))
        decided.append(groups.join(links.take(np.unique(groups.leaders[links.earlier], return_index=True)[1])))
        decided += _join_alike(groups, comparer, nearby.take(sources[nearby.later] == source))
    return groups.leaders, Pairs.joined(*decided)


def _join_alike(groups: _Groups, comparer: Comparer, evidence: Evidence) -> tuple[Pairs, Pairs]:
    """Join the pairs that are alike and beat their rivals. Returns those, and the pairs that are left in doubt."""
    verdicts, costs = _weigh(comparer, evidence)
    pairs = Pairs(evidence.earlier, evidence.later, verdicts)
    chances = _chances(groups.leaders[pairs.earlier], pairs.later, costs, groups.are_open(pairs) & (costs < np.inf))
    needed = np.where(np.isnan(evidence.likeness) | comparer.kinds.is_named_after[pairs.later], _SURE, _LIKELY)
    winners = groups.join(pairs.take((chances >= needed) & (verdicts == Verdict.ALIKE)))
    doubts = pairs.take(groups.are_open(pairs) & (verdicts >= 0))
    doubts.verdicts[doubts.verdicts == Verdict.ALIKE] = Verdict.RIVALS
    return winners, doubts


def _weigh(comparer: Comparer, pairs: Evidence) -> tuple[Array, Array]:
    """Each pair's verdict if it had no rivals, or -1 if it is not even doubtful; and its cost against rivals."""
    likeness, relation, kinds = pairs.likeness, pairs.relation, comparer.kinds
    is_sure = (likeness == 1) & ~pairs.is_chain & (relation != Relation.DIFFERENT)
    distances = without_shift(comparer.places.space, pairs.earlier, pairs.later, is_sure)
    scatter = Scatter.of(distances[is_sure])
    has_names, is_of_kind = ~np.isnan(likeness), np.isin(relation, _OF_KIND)
    # Only the position tells a place with no name, or a branch of a chain, from the next one.
    close = float(np.clip(1.5 * scatter.most, 10, NEAR))
    are_wide = kinds.is_wide[pairs.earlier] & kinds.is_wide[pairs.later]
    # Two shops of one kind often stand side by side, but two cathedrals or parks seldom do.
    beside = np.where(are_wide, NEAR / 4, close / 4)
    usual = np.where(are_wide, FAR, max(_LEAST_REACH, 2 * close))
    reach = np.interp(np.nan_to_num(likeness), (_ALIKE, 0.85, 1), (0.25, 0.6, 1)) * usual
    reach = np.where(pairs.is_chain | ~has_names, close, np.maximum(reach, close)) * _REACH_SHARES[relation]
    reach = np.select([pairs.same_house > 0, pairs.same_house < 0], [2 * reach, np.minimum(reach, close)], reach)
    is_other = (relation == Relation.DIFFERENT) | (
        ~is_of_kind & (kinds.is_named_after[pairs.earlier] | kinds.is_named_after[pairs.later])
    )
    is_alike = np.where(has_names, likeness >= _ALIKE - 0.1 * (pairs.same_house > 0), is_of_kind)
    # Planar data holds many places that only their ids tell apart.
    is_alike &= has_names | (not comparer.places.planar)
    # Where two extracts meet, their ids tell benches and stops apart, unless many sure twins have different ids too.
    if is_sure.sum() < ENOUGH:
        weak = np.flatnonzero(is_alike & (~has_names | pairs.is_chain | kinds.is_named_after[pairs.later]))
        is_alike[weak] = ~np.logical_and(*(are_of_osm(comparer.places.ids.take(rows[weak])) for rows in pairs[:2]))
    verdicts = np.select(
        [
            is_alike & ~is_other & (distances <= reach),
            is_alike & ~is_other & has_names & (distances <= 3 * reach),
            is_alike & has_names & (distances <= close) & ~_are_neighbours(kinds, pairs.earlier, pairs.later),
            ~is_other & has_names & (distances <= np.where(likeness >= _DOUBTFUL, close, is_of_kind * beside)),
        ],
        [Verdict.ALIKE, Verdict.TOO_FAR, Verdict.OTHER_KIND, Verdict.OTHER_NAME],
        -1,
    ).astype(np.int8)
    costs = scatter.costs(distances) + _KIND_COSTS[relation] - 1.5 * pairs.same_house
    costs += np.where(has_names, 20 * (1 - likeness), np.where(pairs.is_nameless, 4, 8))
    # A pair that only lies too far to be joined still casts doubt on its rivals.
    return verdicts, np.where(is_alike & ~is_other, costs, np.inf)


def _are_neighbours(kinds: Kinds, earlier: Array, later: Array) -> Array:
    """Whether one is a stop or the like and the other is known to be something else, which leaves no doubt."""
    is_one_a_stop = kinds.is_named_after[earlier] != kinds.is_named_after[later]
    return np.asarray(kinds.is_known[earlier] & kinds.is_known[later] & is_one_a_stop)


def _chances(places: Array, records: Array, costs: Array, is_open: Array) -> Array:
    """The chance of each open pair against its rivals. Other pairs have none."""
    # A place of several records meets a new record once for each, and its best meeting counts.
    chances, best = np.zeros(len(costs)), np.flatnonzero(is_open)
    best = best[best_of_each(places[best], records[best], costs[best])]
    chances[best] = shares(places[best], records[best], np.exp(_BEST_ODDS - np.minimum(costs[best], 100)))
    return chances
