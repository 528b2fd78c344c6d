"""Decides which records are one place. A wrong join loses a place, so a pair in doubt stays apart."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.twins.evidence import Evidence, Records
from recoskq.data.twins.kinds import Relation
from recoskq.data.twins.neighbours import FAR, NEAR
from recoskq.data.twins.rivals import shares
from recoskq.data.twins.scatter import Scatter, without_shift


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

# By the relation of the kinds: the share of the reach that is left, and the cost against a rival.
_REACH_SHARES = np.array([1, 1, 0, 0.6, 0.8, 1])
_KIND_COSTS = np.array([3, 0, np.inf, 4, 2.5, 0])

# Two shops of one name are one place within this many metres, however well the sources agree otherwise.
_LEAST_REACH = 75.0

# The log odds of a pair with no cost. A pair's costs are taken from these.
_BEST_ODDS = 8.0

# Against rivals, a pair needs this chance. The lower one is for a name that is its own, where the rival is often a
# duplicate within its source.
_SURE, _LIKELY = 0.9, 0.6

# Records with one link, or with one id and similar names, may be this many metres apart, as the ends of a park are.
_LINK_REACH = 2000.0


def may_be_one(records: Records, earlier: Array, later: Array) -> Array:
    """Whether records with the same id can be versions of one place, renamed or moved."""
    pairs, distances = records.between(earlier, later), records.distances(earlier, later)
    is_of_kind = np.isin(pairs.relation, (Relation.SAME, Relation.SAME_WORD))
    is_named_alike = (pairs.likeness >= _ALIKE) & (distances <= _LINK_REACH)
    return np.asarray(is_named_alike | (is_of_kind & (distances <= Scatter().most)))


def pair_up(records: Records, by_id: Pairs, by_link: Pairs | None) -> tuple[Array, Pairs]:
    """For each record the row of its place's first record, and all pairs that were joined or are in doubt.

    Source by source, each record joins at most one earlier place, and each place takes at most one record.
    With no `by_link`, only ids count.
    """
    sources, leaders = records.sources, np.arange(len(records.sources))
    if by_link is None:
        for source in range(1, sources[-1] + 1):
            own_pairs = by_id.take(sources[by_id.later] == source)
            leaders[own_pairs.later] = leaders[own_pairs.earlier]
        return leaders, by_id
    by_link = by_link.take(records.distances(by_link.earlier, by_link.later) <= _LINK_REACH)
    nearby, decided = records.nearby(), []
    for source in range(1, sources[-1] + 1):
        is_free = np.ones(len(sources), bool)
        for sure in (by_id, by_link):
            sure = sure.take((sources[sure.later] == source) & is_free[sure.later] & is_free[leaders[sure.earlier]])
            sure = sure.take(np.unique(sure.later, return_index=True)[1])
            if sure.verdicts.any():
                sure = sure.take(np.unique(leaders[sure.earlier], return_index=True)[1])
            decided.append(sure)
            leaders[sure.later] = leaders[sure.earlier]
            is_free[sure.later] = is_free[leaders[sure.later]] = False
        own = nearby.take(sources[nearby.later] == source)
        verdicts, costs = _weigh(records, own)
        pairs = Pairs(own.earlier, own.later, verdicts)
        is_open = is_free[own.later] & is_free[leaders[own.earlier]] & (costs < np.inf)
        needed = np.where(np.isnan(own.likeness) | records.kinds.is_named_after[own.later], _SURE, _LIKELY)
        is_best = _chances(leaders[own.earlier], own.later, costs, is_open) >= needed
        winners = np.flatnonzero(is_best & (verdicts == Verdict.ALIKE))
        is_free[own.later[winners]] = is_free[leaders[own.earlier[winners]]] = False
        leaders[own.later[winners]] = leaders[own.earlier[winners]]
        doubts = pairs.take(is_free[own.later] & is_free[leaders[own.earlier]] & (verdicts >= 0))
        doubts.verdicts[doubts.verdicts == Verdict.ALIKE] = Verdict.RIVALS
        decided += [pairs.take(winners), doubts]
    return leaders, Pairs.joined(by_id.take(np.arange(0)), *decided)


def _weigh(records: Records, pairs: Evidence) -> tuple[Array, Array]:
    """Each pair's verdict if it had no rivals, or -1 if it is not even doubtful; and its cost against rivals."""
    likeness, relation, kinds = pairs.likeness, pairs.relation, records.kinds
    is_sure = (likeness == 1) & ~pairs.is_chain & (relation != Relation.DIFFERENT)
    distances = without_shift(records.places.space, pairs.earlier, pairs.later, is_sure)
    scatter = Scatter.of(distances[is_sure])
    has_names, is_of_kind = ~np.isnan(likeness), np.isin(relation, (Relation.SAME, Relation.SAME_WORD))
    # Only the position tells a place with no name, or a branch of a chain, from the next one.
    close = float(np.clip(1.5 * scatter.most, 10, NEAR))
    usual = np.where(kinds.is_wide[pairs.earlier] & kinds.is_wide[pairs.later], FAR, max(_LEAST_REACH, 2 * close))
    reach = np.interp(np.nan_to_num(likeness), (_ALIKE, 0.85, 1), (0.25, 0.6, 1)) * usual
    reach = np.where(pairs.is_chain | ~has_names, close, np.maximum(reach, close)) * _REACH_SHARES[relation]
    reach = np.select([pairs.same_house > 0, pairs.same_house < 0], [2 * reach, np.minimum(reach, close)], reach)
    is_other = (relation == Relation.DIFFERENT) | (
        ~is_of_kind & (kinds.is_named_after[pairs.earlier] | kinds.is_named_after[pairs.later])
    )
    is_alike = np.where(has_names, likeness >= _ALIKE - 0.1 * (pairs.same_house > 0), is_of_kind)
    # Planar data holds many places that only their ids tell apart.
    is_alike &= has_names | (not records.places.planar)
    verdicts = np.select(
        [
            is_alike & ~is_other & (distances <= reach),
            is_alike & ~is_other & has_names & (distances <= 3 * reach),
            is_alike & has_names & (distances <= close) & ~(is_other & _are_neighbours(records, pairs)),
            ~is_other & has_names & (distances <= np.where(likeness >= _DOUBTFUL, close, is_of_kind * close / 4)),
        ],
        [Verdict.ALIKE, Verdict.TOO_FAR, Verdict.OTHER_KIND, Verdict.OTHER_NAME],
        -1,
    ).astype(np.int8)
    costs = scatter.costs(distances) + _KIND_COSTS[relation] - 1.5 * pairs.same_house
    costs += np.where(has_names, 20 * (1 - likeness), np.where(pairs.is_nameless, 1, 8))
    # A pair that only lies too far to be joined still casts doubt on its rivals.
    return verdicts, np.where(is_alike & ~is_other, costs, np.inf)


def _are_neighbours(records: Records, pairs: Evidence) -> Array:
    """Whether one is a stop or the like and the other is known to be something else, which leaves no doubt."""
    kinds, earlier, later = records.kinds, pairs.earlier, pairs.later
    is_one_a_stop = kinds.is_named_after[earlier] != kinds.is_named_after[later]
    return np.asarray(kinds.is_known[earlier] & kinds.is_known[later] & is_one_a_stop)


def _chances(places: Array, records: Array, costs: Array, is_open: Array) -> Array:
    """The chance of each open pair against its rivals. Other pairs have none."""
    # A place of several records meets a new record once for each, and its best meeting counts.
    keys, chances = places.astype(np.int64) << 32 | records, np.zeros(len(costs))
    best = np.flatnonzero(is_open)
    best = best[np.lexsort((costs[best], keys[best]))]
    best = best[np.diff(keys[best], prepend=-1) != 0]
    chances[best] = shares(places[best], records[best], np.exp(_BEST_ODDS - np.minimum(costs[best], 100)))
    return chances
