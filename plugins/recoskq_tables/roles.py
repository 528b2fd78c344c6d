"""Chooses what each column is for, from the user's word, its title and its first values."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from recoskq import DataError, listed, quoted
from recoskq_tables import osm_export
from recoskq_tables.access import holds_answers
from recoskq_tables.cells import filled, text_of, texts
from recoskq_tables.choices import Choices
from recoskq_tables.crs import is_wgs84
from recoskq_tables.positions import coordinates, holds_positions, holds_shapes, in_degrees
from recoskq_tables.source import Source
from recoskq_tables.titles import key_of, ranked

# Codes, answers and the format's own words, which say nothing about a kind of place.
_NO_KIND = re.compile(r"[\d\W]*|yes|no|true|false|feature|point|(multi)?polygon|node|way|relation|place", re.IGNORECASE)

# Filters look for these attributes by their keys.
_FILTERED = {"hours": "opening_hours", "wheelchair": "wheelchair"}

# Degrees within this of each other, about 5 km, are one position.
_SAME = 0.05


@dataclass
class Roles:
    """`position` is one column, or two with the northward axis first. `grid` says that the two are called x and y.

    `labels` give the words of a place that has no other terms. `filtered` holds the column for a filter's attribute.
    """

    position: list[str]
    grid: bool
    id: list[str]
    name: list[str]
    keywords: list[str]
    text: list[str]
    labels: list[str]
    filtered: dict[str, str]
    is_osm: bool

    @property
    def used(self) -> dict[str, list[str]]:
        roles = {"position": self.position, "id": self.id, "name": self.name, "terms": self.keywords}
        roles |= {"words": self.text} | {key: [title] for key, title in self.filtered.items() if key != title}
        return {role: titles for role, titles in roles.items() if titles}


class Chooser:
    """`sample` holds the source's first rows, and `whole` says that it has no others."""

    def __init__(self, source: Source, sample: dict[str, Any], whole: bool, choices: Choices) -> None:
        self._source, self._sample, self._choices = source, sample, choices
        self._values = {title: filled(column) for title, column in sample.items()}
        self._free = [title for title in sample if self._values[title] or not whole]

    def roles(self, planar: bool) -> Roles:
        position, grid = self._position(planar)
        self._free = [title for title in self._free if title not in position]
        keywords, text = self._named("keywords"), self._named("text") or []
        is_osm = keywords is None and osm_export.is_export(self._free, self._values)
        ids, name = self._id(is_osm), self._name(is_osm)
        if keywords is None:
            keywords = [] if is_osm else self._keywords([title for title in self._free if title not in ids + name])
        labels = name + [title for title in self._free if title == "folder"]
        if not (any(map(self._values.get, keywords)) or text or is_osm):
            text = labels
        filtered = {key: title for role, key in _FILTERED.items() for title in self._filtered(role)[:1]}
        return Roles(position, grid, ids, name, keywords, text, labels, filtered, is_osm)

    def _filtered(self, role: str) -> list[str]:
        if (named := self._named(role)) is not None:
            return named
        plain, *others = ranked(role, self._free)
        guesses = [title for rank in others for title in rank]
        return plain + [title for title in guesses if role == "hours" or holds_answers(texts(self._values[title]))]

    def _error(self, problem: str) -> DataError:
        return DataError(f"{quoted(self._source.name)} {problem}")

    def columns(self) -> str:
        return f"Its columns are: {listed(map(quoted, self._sample), 40)}."

    def shapes(self) -> set[str]:
        return {title for title, values in self._values.items() if holds_shapes(values)}

    def _named(self, role: str) -> list[str] | None:
        named = self._choices.named(role)
        return None if named is None else [self._find(title, role) for title in named]

    def _find(self, wanted: str, role: str) -> str:
        same = [title for title in self._sample if key_of(title) == key_of(wanted)]
        if wanted not in self._sample and len(same) != 1:
            raise self._error(f"has no column {quoted(wanted)} (--{role}-column). {self.columns()}")
        return wanted if wanted in self._sample else same[0]

    def _only(self, role: str, ranks: list[list[str]], flag: str = "") -> list[str]:
        """The surest title for a role, if there is any."""
        best = next(filter(None, ranks), [])
        if len(best) > 1:
            raise self._error(
                f"has several columns for {role}: {listed(map(quoted, best))}. Choose one with --{flag or role}-column."
            )
        return best

    def _position(self, planar: bool) -> tuple[list[str], bool]:
        lat, lon = self._named("lat"), self._named("lon")
        if single := self._named("position"):
            return single, False
        if lat or lon:
            if pair := self._pair("lat", "lon", lat, lon) or self._pair("y", "x", lat, lon):
                return pair, False
            raise self._error(f"needs both --lat-column and --lon-column. {self.columns()}")
        if self._source.geometry in self._sample:
            return [self._source.geometry], False
        if holds_shapes(self._values.get("geometry", [])) and self._source.unit == "feature":
            return ["geometry"], False
        if (planar or (self._source.crs and not is_wgs84(self._source.crs))) and (pair := self._pair("y", "x")):
            return pair, True
        if pair := self._pair("lat", "lon"):
            return self._against_rivals(pair)
        return self._without_degrees()

    def _against_rivals(self, pair: list[str]) -> tuple[list[str], bool]:
        """Latitude and longitude, unless other columns place the rows elsewhere, or only those can be used."""
        grid = [title for axis in "yx" for title in next(filter(None, ranked(axis, self._free)), [])[:1]]
        own = self._numbers(pair)
        # Breite and Länge are also a width and a length, which have few decimals.
        are_sizes = "breite" in key_of(pair[0]).split() and np.allclose(own, own.round(2), 0, 1e-9, equal_nan=True)
        rivals = [title for title in self._holding() if title not in pair] if are_sizes else []
        if len(grid) == 2:
            other = self._numbers(grid)
            if self._choices.crs and (are_sizes or not in_degrees(own).any()):
                return self._pair("y", "x"), True
            both = in_degrees(own) & in_degrees(other) & (other != other.round()).all(axis=1)
            apart = np.abs(np.sort(own[both]) - np.sort(other[both])).max(axis=1) > _SAME
            if are_sizes or apart.sum() > len(apart) / 2:
                rivals = grid
        if rivals:
            raise self._error(
                f"has positions in {listed(map(quoted, pair))} and others in {listed(map(quoted, rivals))}. "
                "Choose with --lat-column and --lon-column, or --position-column."
            )
        return pair, False

    def _numbers(self, pair: list[str]) -> Any:
        return coordinates([self._sample[title] for title in pair], degrees=True)

    def _holding(self) -> list[str]:
        return [title for title in self._free if holds_positions(self._values[title])]

    def _without_degrees(self) -> tuple[list[str], bool]:
        # Whoever names a projection means the projected columns.
        if self._choices.crs and not is_wgs84(self._choices.crs) and (pair := self._pair("y", "x")):
            return pair, True
        holding = self._holding()
        shapes = [title for title in holding if holds_shapes(self._values[title])]
        if single := self._only("position", [*ranked("position", holding), shapes]):
            return single, False
        if pair := self._pair("y", "x"):
            return pair, True
        self._free = list(self._sample)
        if pair := self._pair("lat", "lon"):
            return pair, False
        raise self._error(
            f"has no positions. Name their columns with --lat-column and --lon-column, or --position-column. "
            f"{self.columns()}"
        )

    def _pair(
        self, north: str, east: str, first: list[str] | None = None, second: list[str] | None = None
    ) -> list[str]:
        northward, eastward = (
            [first] if first else ranked(north, self._free),
            [second] if second else ranked(east, self._free),
        )
        if not (any(northward) and any(eastward)):
            return []
        return self._only(north, northward, "lat") + self._only(east, eastward, "lon")

    def _id(self, is_osm: bool) -> list[str]:
        if (named := self._named("id")) is not None:
            return named
        if typed := osm_export.id_columns(self._free) if is_osm else []:
            return typed
        plain, *others = ranked("id", self._free)
        unique = (title for rank in others for title in rank if self._is_unique(title))
        return self._only("id", [["id"] if "id" in plain and "id (2)" not in plain else plain]) or [*unique][:1]

    def _is_unique(self, title: str) -> bool:
        return len(set(map(text_of, self._sample[title])) - {""}) == len(self._sample[title])

    def _name(self, is_osm: bool) -> list[str]:
        if (named := self._named("name")) is not None:
            return named
        plain, *others = ranked("name", self._free)
        # In French, a "nombre" is a number.
        return self._only("name", [plain, *(list(filter(self._has_words, rank)) for rank in others if not is_osm)])

    def _keywords(self, free: list[str]) -> list[str]:
        """Every column of categories, since a type refines a category, and then those of keywords."""
        plain, *others = (
            [title for title in rank if key_of(title) in ("keywords", "keyword") or self._has_words(title)]
            for rank in ranked("keywords", free)
        )
        return next(filter(None, others), []) + plain

    def _has_words(self, title: str) -> bool:
        values = self._values[title]
        return not (values and all(_NO_KIND.fullmatch(text_of(value)) for value in values))
