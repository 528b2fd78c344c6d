"""Chooses what each column is for, from the user's word, its title and its first values."""

import re
from dataclasses import dataclass
from typing import Any

from recoskq import DataError, listed, quoted
from recoskq_tables import osm_export
from recoskq_tables.cells import filled, text_of
from recoskq_tables.choices import Choices
from recoskq_tables.crs import is_wgs84
from recoskq_tables.positions import holds_positions, holds_shapes
from recoskq_tables.source import Source
from recoskq_tables.titles import key_of, ranked

# Codes, answers and the format's own words, which say nothing about a kind of place.
_NO_KIND = re.compile(r"[\d\W]*|yes|no|true|false|feature|point|(multi)?polygon|node|way|relation|place", re.IGNORECASE)


@dataclass
class Roles:
    """`position` is one column, or two with the northward axis first. `grid` says that the two are called x and y."""

    position: list[str]
    grid: bool
    id: list[str]
    name: list[str]
    keywords: list[str]
    text: list[str]
    is_osm: bool

    @property
    def used(self) -> dict[str, list[str]]:
        roles = {"position": self.position, "id": self.id, "name": self.name, "terms": self.keywords}
        return {role: titles for role, titles in (roles | {"words": self.text}).items() if titles}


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
        if not (any(map(self._values.get, keywords)) or text or is_osm):
            text = name + [title for title in self._free if title == "folder"]
        return Roles(position, grid, ids, name, keywords, text, is_osm)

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
        # Whoever names a projection means the projected columns, unless there are none.
        crs = self._choices.crs or self._source.crs
        if (planar or (crs and not is_wgs84(crs))) and (pair := self._pair("y", "x")):
            return pair, True
        if pair := self._pair("lat", "lon"):
            return pair, False
        holding = [title for title in self._free if holds_positions(self._values[title])]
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
        """The plain table's column, or else every column of categories: a type refines a category."""
        plain, *others = ranked("keywords", free)
        return plain or next(filter(None, ([title for title in rank if self._has_words(title)] for rank in others)), [])

    def _has_words(self, title: str) -> bool:
        values = self._values[title]
        return not (values and all(_NO_KIND.fullmatch(text_of(value)) for value in values))
