"""Places, kept as columns. Objects are made only for answers."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recoskq.data.annex import Annex
from recoskq.data.columns import Array, Attributes, Lists, Texts, offsets_of, spans
from recoskq.data.descriptions import description_keys, descriptions_in, is_description
from recoskq.data.editions import Editions
from recoskq.data.gazetteer import ADDRESSES, TOWNS
from recoskq.data.joined_ids import list_joined_ids
from recoskq.data.names import NameList, list_brands, list_names, names_of
from recoskq.data.overview import overview
from recoskq.data.place_columns import Columns
from recoskq.data.report import Report
from recoskq.data.spellings import closest_spelled, folded_forms
from recoskq.data.vocabulary import Vocabulary
from recoskq.errors import DataError, listed, quoted
from recoskq.space import axes, in_space, position_fault
from recoskq.text import fold

if TYPE_CHECKING:
    from recoskq.kernels import Block

# Default ids are made this many at a time, so that few Python strings exist at once.
_AT_ONCE = 1 << 15


@dataclass(slots=True)
class Place:
    """One place. It has `lat` and `lon` on geographic data, and `x` and `y` on planar data."""

    id: str
    name: str | None
    terms: list[str]
    lat: float | None = None
    lon: float | None = None
    x: float | None = None
    y: float | None = None
    attributes: dict[str, str] = field(default_factory=dict)

    @property
    def position(self) -> dict[str, float | None]:
        return {"x": self.x, "y": self.y} if self.lat is None else {"lat": self.lat, "lon": self.lon}

    @property
    def description(self) -> str:
        """Its attributes that are named like a description, one to a line."""
        return "\n".join(value for key, value in self.attributes.items() if is_description(key))

    def to_dict(self) -> dict[str, Any]:
        described = {"terms": list(self.terms), "attributes": dict(self.attributes)}
        return {"id": self.id, "name": self.name, **self.position, **described}

    def __repr__(self) -> str:
        position = ", ".join(f"{axis}={value}" for axis, value in self.position.items())
        return f"Place(id={self.id!r}, name={self.name!r}, {position}, terms={self.terms})"


class RepeatedIds(DataError):
    def __init__(self, rows: Mapping[str, list[int]], where: Callable[[list[int]], str] = lambda rows: "") -> None:
        self.rows = rows
        shown = [quoted(id_) + where(rows[id_]) for id_, _ in zip(rows, range(12), strict=False)]
        rest = f" and {len(rows) - len(shown):,} more" if len(rows) > len(shown) else ""
        super().__init__(f"Several places have the same id: {listed(shown)}{rest}. Give each place its own.")


class Places:
    """A set of places, in which a place is known by its row, and a term by its number in `vocabulary`.

    `positions` holds `(lat, lon)` in degrees, or `(x, y)` if `planar`. `terms` holds a list of strings for each place.
    Ids default to the row numbers from 1. `attributes` is a dictionary for each place, or one dictionary with a list of
    strings for each key. `credit` is shown with every answer.
    """

    # A k-d tree of each term's places, if a saved index brought them or the `irtree` index has built them. They are
    # kept here so that other engines on the same places, and `save`, need not build them again.
    trees: "Block | None" = None

    def __init__(
        self,
        positions: ArrayLike,
        terms: Iterable[Iterable[str]],
        *,
        ids: Iterable[object] | None = None,
        names: Iterable[object] | None = None,
        attributes: Iterable[Mapping[str, object]] | Mapping[str, Sequence[str]] | None = None,
        planar: bool = False,
        credit: str | None = None,
        annexes: Iterable[Annex] = (),
    ) -> None:
        self._hold(Columns.of(positions, terms, ids, names, attributes), planar, credit, tuple(annexes), ())
        self.checked()

    @staticmethod
    def of_columns(
        columns: Columns,
        planar: bool,
        credit: str | None = None,
        annexes: tuple[Annex, ...] = (),
        reports: tuple[Report, ...] = (),
    ) -> "Places":
        """Make places from ready columns, without checking them. Call `checked` unless they are known to be valid."""
        places = Places.__new__(Places)
        places._hold(columns, planar, credit, annexes, reports)
        return places

    def _hold(
        self,
        columns: Columns,
        planar: bool,
        credit: str | None,
        annexes: tuple[Annex, ...],
        reports: tuple[Report, ...],
    ) -> None:
        self.planar, self.credit, self.annexes, self.reports = planar, credit, annexes, reports
        self.positions, (words, self.term_offsets, self.term_numbers), ids, self.names, self.attributes = columns
        self.numbered, self.vocabulary = ids is None, Vocabulary(words)
        self.ids = _numbered(len(self)) if ids is None else ids
        for array in (self.positions, self.term_offsets, self.term_numbers):
            array.flags.writeable = False

    def checked(self) -> "Places":
        if not len(self.term_numbers):
            raise DataError("No place has a term, so there is nothing to search by. Give the places keywords.")
        self.check_positions()
        if not self.numbered and (repeats := self.ids.repeats()):
            raise RepeatedIds(repeats)
        return self

    def check_positions(self) -> None:
        limits = [limit for _, limit in axes(self.planar)]
        for cell in np.flatnonzero(~(np.abs(self.positions) <= limits))[:1].tolist():
            first, second = self.positions[cell // 2]
            raise DataError(
                f"The place {quoted(self.ids[cell // 2])} cannot be placed: "
                f"{position_fault(first, second, self.planar)}. "
                "Correct it, or declare the data planar if it is not in degrees."
            )

    @property
    def columns(self) -> Columns:
        terms = Lists(self.vocabulary.terms, self.term_offsets, self.term_numbers)
        return Columns(self.positions, terms, self.ids, self.names, self.attributes)

    def __reduce__(self) -> tuple[Any, ...]:
        columns = self.columns._replace(ids=None) if self.numbered else self.columns
        return Places.of_columns, (columns, self.planar, self.credit, self.annexes, self.reports)

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        kind = "planar" if self.planar else "geographic"
        return f"<Places: {len(self):,} {kind} places, {len(self.vocabulary):,} terms>"

    def __iter__(self) -> Iterator[Place]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> Place:
        if row < 0:
            row = range(len(self))[row]
        firsts, seconds, offsets, numbers, spell = self._cells
        following = row + 1
        id_, terms = self.ids.between(row, following), [*map(spell, numbers[offsets[row] : offsets[following]])]
        name = None if self.names is None else self.names.between(row, following) or None
        attributes = {} if self.attributes is None else self.attributes[row]
        if self.planar:
            return Place(id_, name, terms, None, None, firsts[row], seconds[row], attributes)
        return Place(id_, name, terms, firsts[row], seconds[row], None, None, attributes)

    @cached_property
    def editions(self) -> Editions:
        """The versions of saved indexes that these places came from or went to, so that `save` erases no newer one."""
        return Editions()

    @cached_property
    def _cells(self) -> tuple[Any, Any, Any, Any, Callable[[int], str]]:
        """Memory views, which give one cell faster than arrays do."""
        return (
            self.positions[:, 0].data,
            self.positions[:, 1].data,
            self.term_offsets.data,
            self.term_numbers.data,
            self.vocabulary.terms.__getitem__,
        )

    @cached_property
    def space(self) -> NDArray[np.float64]:
        """Each place's position in three dimensions: Earth-centred metres, or `(x, y, 0)`."""
        space = in_space(self.positions, self.planar)
        space.flags.writeable = False
        return space

    @cached_property
    def extent(self) -> Array:
        """The least and the greatest of each coordinate, as two positions."""
        return np.array([[limit(axis) for axis in self.positions.T] for limit in (np.min, np.max)])

    @cached_property
    def by_term(self) -> tuple[NDArray[np.int32], Array]:
        """The rows of each term's places, one term after another, and where each term begins and ends."""
        pairs = self.term_numbers.astype(np.int64) << 32
        pairs |= np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.term_offsets))
        pairs.sort()
        return pairs.astype(np.int32), offsets_of(np.bincount(self.term_numbers, minlength=len(self.vocabulary)))

    def having(self, term: int) -> NDArray[np.int32]:
        """The rows of the places that have a term."""
        rows, offsets = self.by_term
        return rows[offsets[term] : offsets[term + 1]]

    def terms_at(self, rows: Array) -> tuple[Array, Array]:
        """The numbers of these places' terms, one place after another, and where each place begins and ends."""
        where, offsets = spans(self.term_offsets[rows], self.term_offsets[rows + 1])
        return self.term_numbers[where], offsets

    @cached_property
    def name_list(self) -> NameList:
        return list_names(self.names, self.attributes)

    @cached_property
    def brand_list(self) -> NameList:
        return list_brands(self.attributes)

    @cached_property
    def own_gazetteers(self) -> tuple[Annex, ...]:
        """The towns and the addresses that the places' attributes give. Each is made when it is first read."""
        columns = self.positions, self.attributes, self.planar
        return tuple(Annex(kind, partial(_gazetteer_arrays, kind, *columns)) for kind in (TOWNS, ADDRESSES))

    @property
    def layers(self) -> Sequence[tuple[int, "Places"]]:
        """The unchanging parts that hold the places, each with its first row. Changed places have several."""
        return [(0, self)]

    def named(self, name: str, brands: bool = False, partly: bool = False) -> Array:
        """The rows of the places with this name, or with `partly` these words in a name, in the closest spelling.

        `alt_name`, `name:sv` and the like count too.
        """
        find = self.named_with if partly else self._with_folded_name
        found = {form: find(form, brands).tolist() for form in folded_forms(name)}
        rows = sorted(set().union(*found.values()))
        # If just one place has the name as it was typed, there are no spellings to choose between.
        if len(rows) > 1 or rows != found[fold(name)]:
            names = {row: names_of((place := self[row]).name, place.attributes, brands) for row in rows}
            rows = closest_spelled(name, names, partly)
        return np.array(rows, np.int32)

    def _with_folded_name(self, name: str, brands: bool) -> Array:
        rows = self.name_list.equal_to(name) | (self.brand_list.equal_to(name) if brands else set())
        return np.array(sorted(rows), np.int32)

    def named_with(self, words: str, brands: bool = False, among: Array | None = None) -> Array:
        """The rows of the places with these words in a name, or with any name if there are no words."""
        rows = self.name_list.holding(fold(words), among)
        return np.union1d(rows, self.brand_list.holding(fold(words), among)) if brands else rows

    def named_like(self, name: str, count: int) -> Array:
        """The rows of a few places whose names this may be a misspelling or a part of."""
        return np.array(self.name_list.like(fold(name), count), np.int32)

    def values_of(self, key: str) -> tuple[Array, list[str]]:
        """The rows of the places that have an attribute, whatever the case of its key, and their values."""
        rows, values = [np.empty(0, np.intp)], list[str]()
        for first, layer in self.layers:
            if attributes := layer.attributes:
                own, texts = attributes.column(*(each for each in attributes.keys.words if fold(each) == fold(key)))
                rows.append(own + first)
                values += texts
        return np.concatenate(rows), values

    @property
    def has_descriptions(self) -> bool:
        return any(description_keys(layer.attributes) for _, layer in self.layers)

    def descriptions(self) -> tuple[Array, list[str]]:
        """The rows of the places that have an attribute named like a description, and each one's text."""
        return descriptions_in(self.attributes)

    def rows_of(self, ids: Sequence[str]) -> dict[str, int]:
        """The row of each of these ids that a place has. A joined place has the ids of all its records."""
        found = self._rows_by(ids, lambda places, id_: places.ids.find(id_))
        if len(found) < len(ids):
            found |= self._rows_by([id_ for id_ in ids if id_ not in found], Places._with_joined_id)
        return found

    def _rows_by(self, ids: Sequence[str], find: Callable[["Places", str], list[int]]) -> dict[str, int]:
        return {id_: row for id_ in ids for row in find(self, id_)}

    def _with_joined_id(self, id_: str) -> list[int]:
        rows, further = self.joined_ids
        return [rows.item(entry) for entry in further.find(id_)] if len(rows) else []

    @cached_property
    def joined_ids(self) -> tuple[Array, Texts]:
        """The rows of the places that have further ids, once for each, and those ids."""
        return list_joined_ids(self.attributes)

    def as_planar(self) -> "Places":
        """The same places with longitude as `x` and latitude as `y`."""
        if self.planar:
            return self
        columns = self.columns._replace(positions=self.positions[:, ::-1].copy())
        planar = Places.of_columns(columns, True, self.credit, reports=self.reports)
        planar.numbered, planar.editions = self.numbered, self.editions
        return planar

    def with_annexes(self, annexes: Iterable[Annex]) -> "Places":
        """The same places, with these annexes in place of any of the same kinds."""
        new = tuple(annexes)
        places = object.__new__(Places)
        vars(places).update(vars(self), editions=self.editions)
        places.annexes = (*(old for old in self.annexes if all(old.kind != annex.kind for annex in new)), *new)
        return places

    def info(self, terms: int = 15) -> dict[str, Any]:
        """Counts, the extent, the commonest terms and the loads' reports, as JSON values."""
        return overview(self.columns, self.planar, self.extent, terms) | {
            "annexes": sorted({annex.kind for annex in self.annexes}),
            "credit": self.credit,
            "reports": list(map(asdict, self.reports)),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a saved index, in one step. It replaces no file but another saved index.

        If these places were read from that index or saved to it, and another has written it since, it is refused.
        """
        from recoskq.data.saved import save_index

        save_index(self, path)


def _numbered(count: int) -> Texts:
    parts = (range(start, min(start + _AT_ONCE, count + 1)) for start in range(1, count + 1, _AT_ONCE))
    return Texts.joined([Texts.of(map(str, part)) for part in parts])


def _gazetteer_arrays(kind: str, positions: Array, attributes: Attributes | None, planar: bool) -> dict[str, Array]:
    # That module's many patterns are slow to compile, and most searches look up no address.
    from recoskq.data.address_columns import gazetteer_arrays

    return gazetteer_arrays(kind, positions, attributes, planar)
