"""Looks names up among the places and in every gazetteer that they have."""

import copy
import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from recoskq.data import gazetteer
from recoskq.data.addresses import spelled_out, split_address, without_street_type, words_of
from recoskq.data.columns import Array, spans
from recoskq.data.gazetteer import ADDRESSES, TOWNS, Gazetteer
from recoskq.data.names import names_of
from recoskq.data.places import Places
from recoskq.data.spellings import closest_spelled, folded_forms
from recoskq.locating.clusters import clusters, middle
from recoskq.locating.spot import KINDS, Spot, spot_of_place
from recoskq.space import in_space, straight_lines
from recoskq.text import fold

_ADDRESS = gazetteer.KINDS.index("address")

# Words that more names than this have in common pick out none of them.
_MOST_NAMES = 1000

# Nothing is in a town that lies more than this many metres from it.
_AROUND = 40_000


class Entry(NamedTuple):
    name: str
    kind: str
    number: str
    town: str
    position: tuple[float, float]
    weight: float


class Book(NamedTuple):
    """A gazetteer, and whether each place that its entries came from has been removed since."""

    gazetteer: Gazetteer
    removed: Array | None
    keeps: Callable[[Array], Array] | None = None  # which positions count, if not all

    def rows(self, names: list[int]) -> Array:
        own, numbers = self.gazetteer, np.array(names, np.intp)
        rows = self.present(spans(own.starts[numbers], own.starts[numbers + 1])[0])
        return rows if self.keeps is None else rows[self.keeps(own.positions[rows])]

    def present(self, rows: Array) -> Array:
        owners = self.gazetteer.owners[rows]
        return rows if self.removed is None else rows[(owners < 0) | (self.removed[owners] == 0)]

    def names_of(self, rows: Array) -> list[int]:
        starts = self.gazetteer.starts
        return list((starts.searchsorted(rows.astype(starts.dtype), side="right") - 1).tolist())

    def entries(self, rows: Array) -> Iterator[Entry]:
        """An address comes with its street as the name, also where the source had the number in that."""
        own = self.gazetteer
        names = self.names_of(rows)
        shown = {name: own.spellings(name)[0] for name in set(names)}
        columns = (column[rows].tolist() for column in (own.kinds, own.towns, own.positions, own.weights))
        for name, number, kind, town, position, weight in zip(names, own.numbers.take(rows), *columns, strict=True):
            label, within = shown[name], own.town_names[town]
            if kind == _ADDRESS and not number:
                label, number, rest = split_address(label)
                within = within or rest
            yield Entry(label, gazetteer.KINDS[kind], number, within, tuple(position), weight)

    def called(self, name: str) -> list[int]:
        own = self.gazetteer
        found = set[int]().union(*map(own.keys.equal_to, folded_forms(name)))
        return closest_spelled(name, {number: own.spellings(number) for number in sorted(found)})


class Directory:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.books: Callable[[str], list[Book]] = functools.cache(functools.partial(_books, places))
        self._keeps: Callable[[Array], Array] | None = None

    def around(self, towns: list[Spot]) -> "Directory":
        """The same, with only what is near these. That spares the work on a thousand other towns' Main Streets."""
        centres = np.concatenate([town.points[:: 1 + len(town.points) // 10] for town in towns])

        def keeps(positions: Array) -> Array:
            return np.asarray(straight_lines(centres, in_space(positions, False)).min(axis=0) <= _AROUND)

        near = copy.copy(self)
        near.books, near._keeps = lambda kind: [book._replace(keeps=keeps) for book in self.books(kind)], keeps
        return near

    def spots(self, entries: list[Entry], kind: str | None = None) -> list[Spot]:
        """One for each street, town or house that the entries are parts of."""
        groups = defaultdict(list)
        for entry in entries:
            groups[kind or entry.kind, () if kind else words_of(entry.name)].append(entry)
        return [spot for (own, _), group in groups.items() for spot in self._joined(group, own)]

    def _joined(self, entries: list[Entry], kind: str) -> Iterator[Spot]:
        rank, link, radius = KINDS[kind]
        points = in_space(np.array([entry.position for entry in entries]), self.places.planar)
        weights = np.array([entry.weight for entry in entries])
        if self.places.planar:
            link, radius = (math.inf if kind.startswith("listed") else 0), 0
        for own in clusters(points, link):
            entry = entries[own[middle(points[own], weights[own])]]
            name = f"{entry.name} {entry.number}" if kind == "address" else entry.name
            town = entry.town or next(filter(None, (entries[other].town for other in own.tolist())), "")
            shown, weight = kind.removeprefix("listed "), float(weights[own].sum())
            yield Spot(name, shown, rank, entry.position, points[own], radius, town=town, weight=weight)

    def places_called(self, name: str) -> list[Spot]:
        rows = self.places.named(name)
        rows = rows if self._keeps is None else rows[self._keeps(self.places.positions[rows])]
        return [spot_of_place(self.places, row) for row in rows.tolist()]

    def called(self, name: str, kind: str) -> list[Spot]:
        """The towns, or else the streets and buildings, with exactly this name."""
        return self._whole(kind, lambda book: book.called(name))

    def _whole(self, kind: str, names_in: Callable[[Book], list[int]]) -> list[Spot]:
        """All but the addresses among these names."""
        entries: list[Entry] = []
        for book in self.books(kind):
            # Some ways of a street may lack a translation that others have.
            labels = {book.gazetteer.spellings(name)[0] for name in names_in(book)}
            rows = book.rows(sorted({name for label in labels for name in book.called(label)}))
            entries += book.entries(rows[book.gazetteer.kinds[rows] != _ADDRESS])
        return self.spots(entries)

    def having(self, pieces: list[str], fits: Callable[[str], bool], most: int = _MOST_NAMES) -> list[Spot]:
        """All but addresses, if a name fits. Only names that have all the pieces are tried, up to `most`."""

        def names_in(book: Book) -> list[int]:
            own = book.gazetteer
            names = np.unique(own.keys.containing(pieces, most).rows).tolist()
            return [name for name in names if any(map(fits, own.spellings(name)))]

        places = [spot_of_place(self.places, row) for row in self.rows_having(pieces, fits, most)]
        return [*self._whole(TOWNS, names_in), *places, *self._whole(ADDRESSES, names_in)]

    def rows_having(self, pieces: list[str], fits: Callable[[str], bool], most: int = _MOST_NAMES) -> list[int]:
        places, removed = self.places, getattr(self.places, "removed", None)
        found = [np.unique(layer.name_list.containing(pieces, most).rows) + first for first, layer in places.layers]
        rows = [row for row in np.concatenate(found).tolist() if removed is None or not removed[row]]
        return [row for row in rows if any(map(fits, names_of((place := places[row]).name, place.attributes, False)))]

    def on_street(self, street: str, loosely: bool) -> list[Entry]:
        """A street's own entries and its addresses. With `loosely`, "Serrano" will do for "Calle de Serrano"."""
        streets = {book.gazetteer.spellings(name)[0] for book in self.books(ADDRESSES) for name in book.called(street)}
        # A translation leads to the street's own name, which its addresses have.
        streets = {street} if words_of(street) in map(words_of, streets) else {street, *streets}
        wanted = set(map(words_of, streets))
        cores = set(map(without_street_type, wanted))
        entries: list[Entry] = []
        for book in self.books(ADDRESSES):
            names = {name for each in streets for name in book.called(each)}
            for pieces in filter(None, (spelled_out(core) or _as_typed(core, street) for core in cores)):
                names.update(book.gazetteer.keys.containing(pieces).rows.tolist())
            present = dict.fromkeys(book.names_of(book.rows(sorted(names))))
            entries += book.entries(book.rows([name for name in present if _is_on(book, name, cores)]))
        entries = [entry for entry in entries if entry.kind != "building"]
        same = [entry for entry in entries if words_of(entry.name) in wanted]
        # The street's type may be missing from the data, or from what was typed, but it must not be another.
        untyped = [entry for entry in entries if words_of(entry.name) in cores - wanted]
        return same + untyped or (entries if loosely and wanted <= cores else [])


def _as_typed(core: tuple[str, ...], street: str) -> list[str]:
    """For a street such as "North Avenue", whose own word has several spellings: that word as it was typed."""
    words = fold(street).split()
    return [word for word in words if not set(core).isdisjoint(words_of(word))] or words


def _is_on(book: Book, name: int, cores: set[tuple[str, ...]]) -> bool:
    label = book.gazetteer.spellings(name)[0]
    return any(without_street_type(words_of(each)) in cores for each in (label, split_address(label).street))


def _books(places: Places, kind: str) -> list[Book]:
    removed = getattr(places, "removed", None)
    annexes = [(annex, None) for annex in places.annexes]
    for first, layer in places.layers:
        annexes += [(annex, None if removed is None else removed[first:]) for annex in layer.own_gazetteers]
    books = [Book(Gazetteer.from_arrays(own.arrays), gone) for own, gone in annexes if own.kind == kind and own.arrays]
    return [book for book in books if len(book.gazetteer.kinds)]
