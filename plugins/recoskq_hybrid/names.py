"""Places by their name or brand."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Places
from recoskq_hybrid.reading import LIKELY


class Names:
    def __init__(self, places: Places, stops: Collection[int]) -> None:
        """`stops` are the terms of places that are often named after a neighbour, such as bus stops."""
        self._places, self._stops = places, stops

    def has(self, phrase: str) -> bool:
        return len(self._places.named(phrase, brands=True)) > 0

    def matching(self, phrase: str, partly: bool) -> list[Accepted]:
        """The places with this name, or with it among the words of theirs. Each is shown by its first term."""
        by_score = {1.0: self._places.named(phrase, brands=True)}
        if partly:
            by_score[LIKELY] = np.setdiff1d(self._places.named_with(phrase, brands=True), by_score[1.0])
        found = [each for score, rows in by_score.items() for each in self._accepted(rows, score)]
        return [each for each in found if each.term not in self._stops] or found

    def holding(self, phrase: str, terms: Collection[int]) -> list[Accepted]:
        """The places with the phrase in their name and one of these terms. It is for a phrase that few names have."""
        rows = self._places.named_with(phrase)
        wanted = [any(term in terms for term in self._places.terms_at(row)[0].tolist()) for row in rows[:, None]]
        return self._accepted(rows[np.array(wanted, bool)], LIKELY)

    def _accepted(self, rows: NDArray[np.int32], score: float) -> list[Accepted]:
        numbers, offsets = self._places.terms_at(rows)
        has_terms = np.diff(offsets) > 0
        rows, terms = rows[has_terms], numbers[offsets[:-1][has_terms]]
        order = terms.argsort(kind="stable")
        distinct, starts = np.unique(terms[order], return_index=True)
        groups = zip(distinct.tolist(), np.split(rows[order], starts[1:]), strict=False)
        return [Accepted(term, score, "name", alike) for term, alike in groups]
