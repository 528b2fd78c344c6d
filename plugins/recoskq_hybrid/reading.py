"""One way to understand a keyword, and the ways to combine such readings."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Places
from recoskq_hybrid.concept_coverage import Coverage


class Reading(NamedTuple):
    """What the keyword was understood as, and what the data has of that, which may be nothing."""

    accepted: list[Accepted]
    concepts: tuple[tuple[Coverage, int], ...] = ()
    parts: tuple["Reading", ...] = ()  # the feature and the kind, if one place must be both
    phrase: str = ""
    labels: tuple[str, ...] = ()  # for a team's example phrase, the labels of its classes, which are read in its place

    def through(self, how: str, factor: float) -> "Reading":
        """The same reading, reached by a less certain step."""
        return self._replace(accepted=[each._replace(score=each.score * factor, how=how) for each in self.accepted])


def best_of(accepted: Iterable[Accepted]) -> list[Accepted]:
    """The matches, best first. Once a match covers all of a term's places, later ones for that term are dropped."""
    kept, whole = [], set()
    for each in sorted(accepted, key=lambda each: (-each.score, each.only is not None, each.how != "label")):
        if each.term not in whole:
            kept.append(each)
            if each.only is None:
                whole.add(each.term)
    return kept


def by_first_term(places: Places, rows: NDArray[np.int32], score: float, how: str) -> list[Accepted]:
    """These places as matches, each shown by its first term."""
    numbers, offsets = places.terms_at(rows)
    has_terms = np.diff(offsets) > 0
    rows, terms = rows[has_terms], numbers[offsets[:-1][has_terms]]
    order = terms.argsort(kind="stable")
    distinct, starts = np.unique(terms[order], return_index=True)
    groups = zip(distinct.tolist(), np.split(rows[order], starts[1:]), strict=False)
    return [Accepted(term, score, how, alike) for term, alike in groups]


def both(feature: Reading, kind: Reading, places: Places) -> Reading:
    """The places that are both. Each is shown by its feature's term, and scores as the weaker of the two."""
    found = []
    for score in {each.score for each in kind.accepted}:
        of_kind = np.concatenate([each.rows(places) for each in kind.accepted if each.score == score])
        for each in feature.accepted:
            if len(shared := np.intersect1d(each.rows(places), of_kind)):
                found.append(Accepted(each.term, min(score, each.score), each.how, shared))
    return Reading(found, parts=(feature, kind))
