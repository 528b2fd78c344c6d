"""Places by their name or brand."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import numpy as np

from recoskq import Accepted, Places, fold

# For a name that only holds the keyword, as "Starbucks Coffee" does "starbucks".
_PARTIAL = 0.9


class Names:
    def __init__(self, places: Places, stops: Collection[int]) -> None:
        """`stops` are the terms of places that are often named after a neighbour, such as bus stops."""
        self._places, self._stops = places, stops

    def has(self, phrase: str) -> bool:
        return phrase in self._rows

    def matching(self, phrase: str, partly: bool) -> list[Accepted]:
        """The places with this name, or with it among the words of theirs. Each is shown by its first term."""
        names = self._by_word.get(phrase.partition(" ")[0], ()) if partly else ()
        scores = {row: _PARTIAL for name in names if f" {phrase} " in f" {name} " for row in self._rows[name]}
        scores |= dict.fromkeys(self._rows.get(phrase, ()), 1.0)
        groups, offsets = defaultdict(list), self._places.term_offsets
        for row, score in scores.items():
            if offsets[row] < offsets[row + 1]:
                groups[int(self._places.term_numbers[offsets[row]]), score].append(row)
        found = [Accepted(term, score, "name", np.array(rows, np.int32)) for (term, score), rows in groups.items()]
        return [each for each in found if each.term not in self._stops] or found

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        brands = defaultdict(list)
        for row, attributes in enumerate(self._places.attributes or ()):
            if "brand" in attributes:
                brands[fold(attributes["brand"])].append(row)
        by_name = self._places.by_name
        return by_name | {brand: rows + by_name.get(brand, []) for brand, rows in brands.items()}

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self._rows:
            for word in set(name.split()):
                names[word].append(name)
        return names
