"""Places, kept as columns. Objects are made only for answers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recoskq.errors import DataError, listed, quoted
from recoskq.space import axes, embed, position_fault
from recoskq.text import fold
from recoskq.vocabulary import Vocabulary

_NAME_KEY = re.compile(r"((alt|int|loc|official|short)_)?name(:.+)?")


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

    def to_dict(self) -> dict[str, Any]:
        described = {"terms": list(self.terms), "attributes": dict(self.attributes)}
        return {"id": self.id, "name": self.name, **self.position, **described}

    def __repr__(self) -> str:
        position = ", ".join(f"{axis}={value}" for axis, value in self.position.items())
        return f"Place(id={self.id!r}, name={self.name!r}, {position}, terms={self.terms})"


class Places:
    """A data set. A place is known by its row, and a term by its number in `vocabulary`.

    `positions` holds `(lat, lon)` in degrees, or `(x, y)` if `planar`. `terms` holds a list of strings
    for each place. Ids default to the row numbers from 1. `credit` is shown with every answer.
    """

    def __init__(
        self,
        positions: ArrayLike,
        terms: Iterable[Iterable[str]],
        *,
        ids: Iterable[object] | None = None,
        names: Iterable[object] | None = None,
        attributes: Iterable[Mapping[str, object]] | None = None,
        planar: bool = False,
        credit: str | None = None,
    ) -> None:
        self.planar, self.credit = planar, credit
        self.names = None if names is None else [_as_text(name) for name in names]
        self.attributes = None if attributes is None else [_as_attributes(row) for row in attributes]
        self.positions = _as_positions(positions)
        self.ids = [str(id_) for id_ in (range(1, len(self) + 1) if ids is None else ids)]
        self.vocabulary, self.term_offsets, self.term_numbers = _number_terms(terms)
        self._check()
        space = np.column_stack(embed(self.positions[:, 0], self.positions[:, 1], planar, np))
        self.space: NDArray[np.float64] = space
        for array in (self.positions, self.space, self.term_offsets, self.term_numbers):
            array.flags.writeable = False

    def _check(self) -> None:
        columns: dict[str, Sized | None] = {
            "ids": self.ids,
            "terms": self.term_offsets[1:],
            "names": self.names,
            "attributes": self.attributes,
        }
        for name, column in columns.items():
            if column is not None and len(column) != len(self):
                raise DataError(f"There are {len(self)} positions but {len(column)} {name}. Give one for each place.")
        if not len(self.term_numbers):
            raise DataError("No place has a term, so there is nothing to search by. Give the places keywords.")
        limits = [limit for _, limit in axes(self.planar)]
        for row in np.flatnonzero(~(np.abs(self.positions) <= limits).all(axis=1))[:1]:
            first, second = self.positions[row]
            raise DataError(
                f"The place {quoted(self.ids[row])} cannot be placed: {position_fault(first, second, self.planar)}. "
                "Correct it, or declare the data planar if it is not in degrees."
            )
        if len(set(self.ids)) < len(self):
            repeated = [quoted(id_) for id_, count in Counter(self.ids).items() if count > 1]
            raise DataError(f"Several places have the same id: {listed(repeated)}. Give each place its own.")

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        kind = "planar" if self.planar else "geographic"
        return f"<Places: {len(self):,} {kind} places, {len(self.vocabulary):,} terms>"

    def __getitem__(self, row: int) -> Place:
        first, second = self.positions[row].tolist()
        row %= len(self.ids)
        spellings, offsets = self.vocabulary.terms, self.term_offsets
        terms = [spellings[term] for term in self.term_numbers[offsets.item(row) : offsets.item(row + 1)].tolist()]
        name = self.names[row] if self.names else None
        attributes = dict(self.attributes[row]) if self.attributes else {}
        if self.planar:
            return Place(self.ids[row], name, terms, None, None, first, second, attributes)
        return Place(self.ids[row], name, terms, first, second, None, None, attributes)

    @cached_property
    def by_term(self) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The rows of each term's places, one term after another, and where each term begins and ends."""
        rows = np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.term_offsets))
        counts = np.bincount(self.term_numbers, minlength=len(self.vocabulary))
        return rows[np.argsort(self.term_numbers, kind="stable")], np.concatenate(([0], np.cumsum(counts)))

    def having(self, term: int) -> NDArray[np.int32]:
        """The rows of the places that have a term."""
        rows, offsets = self.by_term
        return rows[offsets[term] : offsets[term + 1]]

    def names_of(self, row: int) -> set[str]:
        """A place's folded names, counting `alt_name`, `name:sv` and the like."""
        names = [self.names[row] or ""] if self.names else []
        for key, value in self.attributes[row].items() if self.attributes else ():
            names += value.split(";") if _NAME_KEY.fullmatch(key) else []
        return set(map(fold, names)) - {""}

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """The rows of the places that have each folded name."""
        rows: dict[str, list[int]] = {}
        for row in range(len(self) if self.names or self.attributes else 0):
            for name in self.names_of(row):
                rows.setdefault(name, []).append(row)
        return rows

    def as_planar(self) -> "Places":
        """The same places with longitude as `x` and latitude as `y`."""
        if self.planar:
            return self
        return Places(
            self.positions[:, ::-1],
            (self[row].terms for row in range(len(self))),
            ids=self.ids,
            names=self.names,
            attributes=self.attributes,
            planar=True,
            credit=self.credit,
        )


def _as_text(value: object) -> str | None:
    """None for a missing value, which in a data frame is NaN."""
    if isinstance(value, str):
        return value or None
    return None if value is None or str(value) in ("nan", "<NA>", "NaT") else str(value)


def _as_attributes(row: object) -> dict[str, str]:
    if not isinstance(row, Mapping):
        raise DataError(f"A place's attributes must be a dictionary, not {quoted(row)}.")
    return {str(key): text for key, value in row.items() if (text := _as_text(value))}


def _as_positions(positions: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.array(positions, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise DataError(f"Positions must be pairs of numbers: {error}") from None
    if not array.size:
        raise DataError("The data has no places. Give it at least one, with a position and a keyword.")
    if array.ndim != 2 or array.shape[1] != 2:
        raise DataError(f"The positions have the shape {array.shape}. Give one pair of numbers for each place.")
    return array


def _number_terms(terms: Iterable[Iterable[str]]) -> tuple[Vocabulary, NDArray[np.int64], NDArray[np.int32]]:
    numbers: dict[str, int] = {}
    flat: list[int] = []
    offsets = [0]
    for of_place in terms:
        if isinstance(of_place, str) or not hasattr(of_place, "__iter__"):
            raise DataError(f"A place's terms must be a list, such as ['cafe', 'park'] or [], not {quoted(of_place)}.")
        flat += [numbers.setdefault(term, len(numbers)) for term in dict.fromkeys(of_place)]
        offsets.append(len(flat))
    for term in numbers:
        if not isinstance(term, str) or not term.strip():
            raise DataError(f"The term {quoted(term)} is not a word. Terms must be strings that are not blank.")
    return Vocabulary([str(term) for term in numbers]), np.array(offsets, np.int64), np.array(flat, np.int32)
