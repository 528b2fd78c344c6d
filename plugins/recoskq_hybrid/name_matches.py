"""Places by their name or brand."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Places, fold, is_filler
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import by_first_term


class Names:
    """Turns the places that have a name into matches. It takes names as typed, since their spelling matters."""

    def __init__(self, places: Places, stops: Collection[int]) -> None:
        """`stops` are the terms of places that are often named after a neighbour, such as bus stops."""
        self._places, self._stops = places, stops

    def has(self, text: str) -> bool:
        return len(self._places.named(text, brands=True)) > 0

    def matching(self, text: str, partly: bool) -> list[Accepted]:
        """The places with this name, or with it among the words of theirs. Each is shown by its first term."""
        whole = self._places.named(text, brands=True)
        # Part of a name in the typed spelling beats a whole name in another spelling.
        closest = self._places.named(text, brands=True, partly=True) if partly else whole
        by_score = {1.0: np.intersect1d(closest, whole), LIKELY: np.setdiff1d(closest, whole)}
        found = [each for score, rows in by_score.items() for each in self._accepted(rows, score)]
        return [each for each in found if each.term not in self._stops] or found

    def of_kind(self, name: str, kind: str, rows_of_kind: NDArray[np.int32]) -> list[Accepted]:
        """The places of a kind that have this name. Small words and the folded `kind` may stand around it."""
        rows = self._places.named(name, brands=True)
        rows = rows[np.isin(rows, rows_of_kind)]
        if not len(rows):
            typed = {*fold(name).split(), *kind.split()}
            rows = self._places.named_with(name, among=rows_of_kind)
            names = (fold(self._places[row].name or "").split() for row in rows.tolist())
            rows = rows[np.array([all(word in typed or is_filler(word) for word in each) for each in names], bool)]
        return self._accepted(rows, 1.0)

    def having_any(self, rows: NDArray[np.int32], terms: Collection[int]) -> list[Accepted]:
        """Those of a few places that have one of these terms, as matches for part of their names."""
        wanted = [any(term in terms for term in self._places.terms_at(row)[0].tolist()) for row in rows[:, None]]
        return self._accepted(rows[np.array(wanted, bool)], LIKELY)

    def _accepted(self, rows: NDArray[np.int32], score: float) -> list[Accepted]:
        return by_first_term(self._places, rows, score, "name")
