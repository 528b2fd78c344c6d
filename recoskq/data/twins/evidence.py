"""What speaks for and against each pair of records being one place."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array, Texts, numbered
from recoskq.data.places import Places
from recoskq.data.twins.crossing import best_of_each
from recoskq.data.twins.hashing import distinct
from recoskq.data.twins.kinds import Kinds, Relation
from recoskq.data.twins.names import Names
from recoskq.data.twins.neighbours import ENTRY, neighbours
from recoskq.data.twins.shared_ids import link_hashes
from recoskq.text import fold

_ADDRESS_KEYS = ("addr:housenumber", "addr:street", "address", "adresse", "direccion", "street address")
_HOUSE_NUMBER = re.compile(r"\b(\d{1,4})[a-z]?(?:\s*[-–/]\s*(\d{1,4})[a-z]?)?\b", re.IGNORECASE)


class Evidence(NamedTuple):
    """A value in each array for each pair of rows."""

    earlier: Array
    later: Array
    likeness: Array  # of the closest two names, or NaN if either record has none
    relation: Array
    same_house: Array  # 1 if their house numbers agree, -1 if they differ, and 0 if either has none
    is_chain: Array  # whether others may have the name: a source repeats it, it is a brand, or it only tells a kind
    is_nameless: Array  # whether neither record has a name

    def take(self, which: Array) -> "Evidence":
        return Evidence(*(column[which] for column in self))


class Records(NamedTuple):
    """The records of all sources, one source after another, and the number of each one's source."""

    places: Places
    sources: Array

    def distances(self, first: Array, second: Array) -> Array:
        """In metres. Planar data has no known unit, so its records are either at one position or infinitely far."""
        distances = np.sqrt(sum((axis[first] - axis[second]) ** 2 for axis in self.places.space.T))
        return np.where(self.places.planar & (distances > 0), np.inf, distances)


class Comparer:
    """Records with their names, kinds and addresses prepared for comparing."""

    def __init__(self, records: Records) -> None:
        self.places, self.sources = places, _ = records
        self.kinds = Kinds(places)
        texts, rows = places.name_list
        nameless = np.flatnonzero(np.bincount(rows, minlength=len(places)) == 0)
        self._names = Names(Texts.joined([texts, Texts.blank(len(nameless))]))
        self._rows = np.concatenate([rows, nameless]).astype(np.int32)
        self._main_entries = np.unique(self._rows, return_index=True)[1]
        self._is_chain = self._chains()
        self._houses = self._attribute(_ADDRESS_KEYS, _house_numbers)
        self._items = self._attribute(("wikidata",), link_hashes)

    def _chains(self) -> Array:
        """Whether each entry's name belongs to a chain."""
        own, numbers = self._main_entries, distinct(self._names.hashes)[1]
        in_sources = np.sort(numbers[own].astype(np.int64) << 32 | self.sources)
        is_repeated = np.zeros(len(numbers), bool)
        is_repeated[in_sources[1:][np.diff(in_sources) == 0] >> 32] = True
        return is_repeated[numbers] | self._names.is_generic | np.isin(self._rows, self.places.brand_list.rows)

    def _attribute(self, keys: tuple[str, ...], as_bits: Callable[[Texts], Array]) -> Array:
        """For each record, the bits of the first of these attributes that gives any."""
        bits = np.zeros(len(self.places), np.uint64)
        if attributes := self.places.attributes:
            for key in keys:
                rows, values = attributes.column(*(each for each in attributes.keys.words if fold(each) == key))
                unset = np.flatnonzero(bits[rows] == 0)
                bits[rows[unset]] = as_bits(values.take(unset))
        return bits

    def nearby(self, settled: Array) -> Evidence:
        """The evidence on the pairs that lie near and have something in common, unless the later is `settled`."""
        first, second = neighbours(self._entries(), self._names.hashes, ~np.isin(self._rows, settled))
        pairs = np.sort(first.astype(np.int64) << 32 | second)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        found = self._evidence(pairs >> 32, pairs & 0xFFFFFFFF)
        # Records with several names may have met several times.
        return found.take(best_of_each(found.earlier, found.later, -found.likeness))

    def between(self, earlier: Array, later: Array) -> Evidence:
        return self._evidence(self._main_entries[earlier], self._main_entries[later])

    def _entries(self) -> Array:
        entries, rows = np.empty(len(self._rows), ENTRY), self._rows
        space: Array = self.places.space
        if self.places.planar:
            # Each distinct position gets a spot of its own, far from the others.
            spots = np.unique(space, axis=0, return_inverse=True)[1].ravel()
            space = 1000.0 * np.column_stack(np.unravel_index(spots, (2048,) * 3))
        for axis, name in enumerate("xyz"):
            entries[name] = space[rows, axis]
        entries["low_letters"], entries["high_letters"] = self._names.letters.T
        entries["kinds"], entries["row"], entries["source"] = self.kinds.bits[rows], rows, self.sources[rows]
        return entries

    def _evidence(self, first: Array, second: Array) -> Evidence:
        """The evidence on pairs of entries."""
        earlier, later, is_blank = self._rows[first], self._rows[second], self._names.is_blank
        relation, likeness = self.kinds.relations(earlier, later), np.full(len(first), np.nan, np.float32)
        named = np.flatnonzero(~is_blank[first] & ~is_blank[second])
        likeness[named], *mentioned = self._names.compare(first[named], second[named])
        # With no category to go by, "Ateneum Café" is still not the museum Ateneum.
        for kinds, own, other in zip(mentioned, (earlier, later), (later, earlier), strict=True):
            asked = (kinds >= 0) & ~self.kinds.is_known[own[named]]
            is_other = self.kinds.relations_to(other[named[asked]], kinds[asked]) == Relation.DIFFERENT
            relation[named[asked][is_other]] = Relation.DIFFERENT
        items = self._items[earlier], self._items[later]
        relation[(items[0] != items[1]) & (np.minimum(*items) > 0)] = Relation.DIFFERENT
        houses = self._houses[earlier], self._houses[later]
        same_house = np.where(houses[0] & houses[1], 1, np.where(np.minimum(*houses) > 0, -1, 0)).astype(np.int8)
        is_chain, is_nameless = self._is_chain[first] | self._is_chain[second], is_blank[first] & is_blank[second]
        return Evidence(earlier, later, likeness, relation, same_house, is_chain, is_nameless)


def _house_numbers(addresses: Texts) -> Array:
    """A bit for each number in an address, and for those inside a short range such as "10-14"."""

    def bits_of(address: str) -> int:
        bits = 0
        for low, high in _HOUSE_NUMBER.findall(address):
            first, last = int(low), int(high or low)
            for number in range(first, last + 1) if 0 <= last - first <= 12 else (first, last):
                bits |= 1 << number % 61
        return bits

    distinct, numbers = numbered(addresses)
    return np.fromiter(map(bits_of, distinct), np.uint64, len(distinct))[numbers]
