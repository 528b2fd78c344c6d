"""Layers of places, read as one `Places` in which a removed place is a row with no terms."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from recoskq.data.columns import Array, Lists, offsets_of
from recoskq.data.place_columns import Columns
from recoskq.data.places import Place, Places
from recoskq.data.vocabulary import Vocabulary

_JOINED = ("ids", "names", "attributes", "term_offsets", "term_numbers")


class LayeredPlaces(Places):
    """The places of an engine after changes. `parts` holds each layer's first row and its places.

    The look-ups that searches need are answered layer by layer, so that the columns need not be joined.
    """

    def __init__(
        self,
        parts: Sequence[tuple[int, Places]],
        removed: Array,
        positions: Array,
        space: Array,
        vocabulary: Vocabulary,
    ) -> None:
        base = parts[0][1]
        self.planar, self.credit, self.annexes, self.reports = base.planar, base.credit, base.annexes, base.reports
        self.positions, self.space, self.vocabulary, self.numbered = positions, space, vocabulary, False
        self.removed, self._parts, self._firsts = removed, parts, [first for first, _ in parts]

    def __getitem__(self, row: int) -> Place:
        first, places = self._parts[bisect_right(self._firsts, row) - 1]
        return places[row - first]

    def _rows(self, find: Callable[[int, Places], Array]) -> Array:
        rows = np.concatenate(
            [find(first, places) + first for first, places in self._parts], dtype=np.int32, casting="same_kind"
        )
        kept: Array = rows[self.removed[rows] == 0]
        return kept

    def having(self, term: int) -> Array:
        def find(first: int, places: Places) -> Array:
            number = places.vocabulary.numbers.get(self.vocabulary.terms[term])
            return np.empty(0, np.int32) if number is None else places.having(number)

        return self._rows(find)

    @property
    def layers(self) -> Sequence[tuple[int, Places]]:
        return self._parts

    def _with_folded_name(self, name: str, brands: bool) -> Array:
        return self._rows(lambda first, places: places._with_folded_name(name, brands))

    def named_with(self, words: str, brands: bool = False, among: Array | None = None) -> Array:
        def find(first: int, places: Places) -> Array:
            if among is None:
                return places.named_with(words, brands)
            own = among[(among >= first) & (among < first + len(places))] - first
            return places.named_with(words, brands, own) if len(own) else own

        return self._rows(find)

    def named_like(self, name: str, count: int) -> Array:
        return self._rows(lambda first, places: places.named_like(name, count))[:count]

    def _rows_by(self, ids: Sequence[str], find: Callable[[Places, str], list[int]]) -> dict[str, int]:
        found = ((id_, first + row) for first, places in self._parts for id_ in ids for row in find(places, id_))
        removed = self.removed.data
        return {id_: row for id_, row in found if not removed[row]}

    def terms_at(self, rows: Array) -> tuple[Array, Array]:
        lists = [self[row].terms for row in rows.tolist()]
        numbers = [self.vocabulary.numbers[term] for terms in lists for term in terms]
        return np.array(numbers, np.int32), offsets_of(np.fromiter(map(len, lists), np.int32))

    @cached_property
    def _joined(self) -> Places:
        columns = without_terms(Columns.joined([places.columns for _, places in self._parts]), self.removed)
        numbers = np.array([self.vocabulary.numbers[word] for word in columns.terms.words], np.int32)
        terms = Lists(self.vocabulary.terms, columns.terms.offsets, numbers[columns.terms.numbers])
        return Places.of_columns(columns._replace(terms=terms), self.planar)

    def __getattr__(self, name: str) -> Any:
        if name not in _JOINED:
            raise AttributeError(name)
        return getattr(self._joined, name)

    @cached_property
    def compacted(self) -> Places:
        """The current places as one plain `Places`, without the removed rows."""
        columns = Columns.joined([places.columns for _, places in self._parts]).take(np.flatnonzero(self.removed == 0))
        places = Places.of_columns(columns, self.planar, self.credit, self.annexes, self.reports)
        places.editions = self.editions
        return places


def without_terms(columns: Columns, removed: Array) -> Columns:
    """The same columns, with the terms of the removed rows taken away."""
    kept = columns.terms.take(np.flatnonzero(removed == 0))
    counts = np.diff(columns.terms.offsets) * (removed == 0)
    return columns._replace(terms=kept._replace(offsets=offsets_of(counts)))
