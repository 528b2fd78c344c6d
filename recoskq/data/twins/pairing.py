"""Decides which records are one place. A wrong join loses a place, so a pair in doubt stays apart."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.twins.evidence import Evidence, Records
from recoskq.data.twins.kinds import Relation
from recoskq.data.twins.neighbours import FAR, NEAR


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

# Costs are negative log odds. A pair must beat its rivals by this much.
_MARGIN = 2.0

# Nine in ten twins are taken to lie within this many metres, unless enough sure pairs tell otherwise.
_SCATTER, _ENOUGH = 25.0, 20

# Records with one link, or with one id and similar names, may be this many metres apart, as the ends of a park are.
_LINK_REACH = 2000.0


def may_be_one(records: Records, earlier: Array, later: Array) -> Array:
    """Whether records with the same id can be versions of one place, renamed or moved."""
    pairs, distances = records.between(earlier, later), records.distances(earlier, later)
    is_of_kind = np.isin(pairs.relation, (Relation.SAME, Relation.SAME_WORD))
    is_named_alike = (pairs.likeness >= _ALIKE) & (distances <= _LINK_REACH)
    return np.asarray(is_named_alike | (is_of_kind & (distances <= _SCATTER)))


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
        winners = _winners(leaders[own.earlier], own.later, costs, verdicts == Verdict.ALIKE, is_free)
        leaders[own.later[winners]] = leaders[own.earlier[winners]]
        doubts = pairs.take(is_free[own.later] & is_free[leaders[own.earlier]] & (verdicts >= 0))
        doubts.verdicts[doubts.verdicts == Verdict.ALIKE] = Verdict.RIVALS
        decided += [pairs.take(winners), doubts]
    return leaders, Pairs.joined(by_id.take(np.arange(0)), *decided)


def _weigh(records: Records, pairs: Evidence) -> tuple[Array, Array]:
    """Each pair's verdict if it had no rivals, or -1 if it is not even doubtful; and its cost against rivals."""
    likeness, relation, kinds = pairs.likeness, pairs.relation, records.kinds
    distances, scatter = _corrected_distances(records, pairs)
    has_names, is_of_kind = ~np.isnan(likeness), np.isin(relation, (Relation.SAME, Relation.SAME_WORD))
    # Only the position tells a place with no name, or a branch of a chain, from the next one.
    close = float(np.clip(1.5 * scatter, 15, NEAR))
    usual = np.where(kinds.is_wide[pairs.earlier] & kinds.is_wide[pairs.later], FAR, max(1.5 * NEAR, 2 * close))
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
    costs = 4 * np.log1p((distances / (0.7 * scatter)) ** 2) + _KIND_COSTS[relation] - 1.5 * pairs.same_house
    costs += np.where(has_names, 30 * (1 - likeness), np.where(pairs.is_nameless, 3, 12))
    # A pair that only lies too far to be joined still casts doubt on its rivals.
    return verdicts, np.where(is_alike & ~is_other, costs, np.inf)


def _are_neighbours(records: Records, pairs: Evidence) -> Array:
    """Whether one is a stop or the like and the other is known to be something else, which leaves no doubt."""
    kinds, earlier, later = records.kinds, pairs.earlier, pairs.later
    is_one_a_stop = kinds.is_named_after[earlier] != kinds.is_named_after[later]
    return np.asarray(kinds.is_known[earlier] & kinds.is_known[later] & is_one_a_stop)


def _corrected_distances(records: Records, pairs: Evidence) -> tuple[Array, float]:
    """The distances less any shift that the sure pairs share, and the distance within which nine in ten of them lie."""
    is_sure = (pairs.likeness == 1) & ~pairs.is_chain & (pairs.relation != Relation.DIFFERENT)
    if records.places.planar or is_sure.sum() < _ENOUGH:
        return records.distances(pairs.earlier, pairs.later), _SCATTER
    squares = np.zeros(len(is_sure))
    for axis in records.places.space.T:
        steps = axis[pairs.later] - axis[pairs.earlier]
        squares += (steps - np.median(steps[is_sure])) ** 2
    distances = np.sqrt(squares)
    return distances, max(float(np.quantile(distances[is_sure], 0.9)), 1.0)


def _winners(places: Array, records: Array, costs: Array, may_join: Array, is_free: Array) -> Array:
    """The pairs that clearly beat all rivals for their place and their record. These are then no longer free."""
    # A place of several records meets a new record once for each, and its best meeting counts.
    keys = places.astype(np.int64) << 32 | records
    left = np.flatnonzero(costs < np.inf)
    left = left[np.lexsort((costs[left], ~may_join[left], keys[left]))]
    left = left[np.diff(keys[left], prepend=-1) != 0]
    winners = [left[:0]]
    while len(left := left[is_free[places[left]] & is_free[records[left]]]):
        is_clear = may_join[left]
        for side in (places[left], records[left]):
            best = np.full(len(is_free), np.inf)
            np.minimum.at(best, side, costs[left])
            is_contender = costs[left] < best[side] + _MARGIN
            is_clear &= is_contender & (np.bincount(side[is_contender], minlength=len(is_free))[side] == 1)
        if not is_clear.any():
            break
        winners.append(left[is_clear])
        is_free[places[winners[-1]]] = is_free[records[winners[-1]]] = False
    return np.concatenate(winners)
