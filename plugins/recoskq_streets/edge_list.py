"""A weighted edge list: a CSV file with a straight edge in each row, between two places or two positions."""

import itertools
import math
import re
from collections.abc import Hashable

import numpy as np
from rapidfuzz import fuzz

from recoskq import DataError, Places, fold
from recoskq.toolkit import Delimited, TextFile, listed, quoted, read_coordinate
from recoskq_streets.network import BACKWARD, BOTH, EVERY_MODE, FORWARD, LARGEST, Network, plain_network

_FROM, _TO = "from|source|start|u", "to|target|end|v"
_AXES = {"x": "x", "y": "y", "lat": "lat|latitude", "lon": "lon|lng|long|longitude"}
# Each role's titles, folded and without spaces.
_TITLES = {
    "from": _FROM,
    "to": _TO,
    "weight": "weight|length|distance|cost",
    "id": "id",
    "name": "name",
    "oneway": "(is)?(oneway|directed|unidirectional)\\??",
    **{
        f"{end}_{axis}": f"({ends})({axes})|({axes})({ends}|{number})"
        for number, (end, ends) in enumerate((("from", _FROM), ("to", _TO)), 1)
        for axis, axes in _AXES.items()
    },
}
_ONE_WAY = {
    **dict.fromkeys(("", "no", "n", "false", "0"), BOTH),
    **dict.fromkeys(("yes", "y", "true", "1"), FORWARD),
    "-1": BACKWARD,
}

_Position = tuple[float, float]


def read_edge_list(file: str, places: Places) -> Network:
    table = Delimited(TextFile(file), _fit)
    columns, nodes = _columns(table, places.planar), _Nodes(places)
    ends, weights, passes, labels = list[int](), [], [], []
    roles = ("from", "to", *_position_roles(places.planar), "weight", "oneway", "id", "name")
    for lines, cells, faults in table.batches(2048):
        given = (cells[columns[role]] if role in columns else [""] * len(lines) for role in roles)
        for line, start, end, *at, weight, oneway, id_, name in zip(lines, *given, strict=True):
            try:
                if line in faults:
                    raise DataError(f"{faults[line]}. Quote any value that holds {table.header.delimiter!r}")
                ends += nodes.number("from", start, *at[:2]), nodes.number("to", end, *at[2:])
                weights.append(_weight(weight))
                passes.append(_directions(oneway) * EVERY_MODE)
            except DataError as error:
                raise table.error(line, str(error)) from None
            id_ = id_ or (f"{start}-{end}" if start and end else str(len(passes)))
            labels.append((id_, name) if name else (id_,))
    positions, offsets = np.array(nodes.positions).reshape(-1, 2), np.arange(0, len(ends) + 1, 2)
    network = plain_network(positions, offsets, np.array(ends, np.intp), np.array(passes), labels, places.planar)
    return network._replace(weights=np.array(weights)).tidied()


def _role(title: str) -> str | None:
    # A unit in brackets is no part of the title.
    word = fold(title[:80].partition("(")[0]).replace(" ", "")
    return next((role for role, pattern in _TITLES.items() if re.fullmatch(pattern, word)), None)


def _fit(titles: list[str]) -> int:
    roles = set(map(_role, titles)) - {None}
    return len(roles) if len(roles) > 1 else 0


def _columns(table: Delimited, planar: bool) -> dict[str, int]:
    titles = table.header.titles
    roles = list(map(_role, titles))
    columns = {role: column for column, role in enumerate(roles) if role}
    for role in columns:
        if roles.count(role) > 1:
            same = [quoted(title) for title in titles if _role(title) == role]
            raise DataError(f"{table.shown} has several columns for {role}: {listed(same)}. Rename all but one.")
    wanted = _position_roles(planar)
    is_given = {"from": columns.keys() >= set(wanted[:2]), "to": columns.keys() >= set(wanted[2:])}
    # Positions that cannot be used must not be passed over in silence.
    has_strays = not any(is_given.values()) and any("_" in role for role in columns)
    if has_strays or not all(given or end in columns for end, given in is_given.items()):
        raise DataError(
            f"{table.shown} {table.beginning}. An edge list of {'planar' if planar else 'geographic'} places needs a "
            f"header with the columns from and to, which name places, or {listed(wanted)}. It may add weight."
        )
    if "weight" not in columns and (unknown := [title for title in titles if title and not _role(title)]):
        raise DataError(
            f"{table.shown} has no column weight, but has {listed(map(quoted, unknown))}. Rename the one that holds "
            "the weights, or add an empty column weight to use the straight lengths."
        )
    for title in titles if "oneway" not in columns else ():
        if (
            max(fuzz.partial_ratio(word, fold(title).replace(" ", "")) for word in ("oneway", "direct")) > 80
            and len(title) > 4
        ):
            raise DataError(
                f"{table.shown} has the column {quoted(title)}. If that marks one-way edges, call it oneway, with yes, "
                "no or -1. If not, add an empty column oneway."
            )
    return columns


def _axes(planar: bool) -> tuple[str, str]:
    return ("x", "y") if planar else ("lat", "lon")


def _position_roles(planar: bool) -> list[str]:
    return [f"{end}_{axis}" for end, axis in itertools.product(("from", "to"), _axes(planar))]


class _Nodes:
    """A node is known by its name if it has one, and otherwise by its position."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self.positions: list[_Position] = []
        self._numbers: dict[Hashable, int] = {}
        self._standing: dict[_Position, tuple[int, str]] = {}

    def number(self, end: str, name: str, *texts: str) -> int:
        if any(texts):
            position = self._position(texts)
            number = self._add(name or position, position)
            if self.positions[number] != position:
                raise DataError(f"{quoted(name)} is at {position}, but earlier at {self.positions[number]}. Keep one")
            return number
        if name not in self._numbers:
            self._numbers[name] = self._of_place(name, end)
        return self._numbers[name]

    def _add(self, key: Hashable, position: _Position) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.positions)
            self.positions.append(position)
        return self._numbers[key]

    def _position(self, texts: tuple[str, ...]) -> _Position:
        planar = self._places.planar
        first, second = read_coordinate(texts[0], degrees=not planar), read_coordinate(texts[1], degrees=not planar)
        limits = (LARGEST, LARGEST) if planar else (90, 180)
        if first is None or second is None or not (abs(first) <= limits[0] and abs(second) <= limits[1]):
            example = "3.5, 4" if planar else "60.1699, 24.9384"
            raise DataError(f"{listed(map(quoted, texts))} is not a position. Write it like {example}")
        return first, second

    def _of_place(self, name: str, end: str) -> int:
        rows = [*self._places.rows_of([name]).values()] or (self._places.named(name).tolist() if name else [])
        if len(rows) != 1:
            columns = " and ".join(f"{end}_{axis}" for axis in _axes(self._places.planar))
            problem = f"{len(rows)} places have the name" if rows else "no place has the id or name"
            raise DataError(f"{problem} {quoted(name)}. Give a place's id, or this end's position as {columns}")
        first, second = self._places.positions[rows[0]].tolist()
        row, other = self._standing.setdefault((first, second), (rows[0], name))
        if row != rows[0]:
            raise DataError(
                f"{quoted(name)} and {quoted(other)} are at one position, so no distance can tell them apart. "
                "Move one a little"
            )
        return self._add((first, second), (first, second))


def _weight(text: str) -> float:
    weight = read_coordinate(text, degrees=False) if text else math.nan
    if text and (weight is None or not 0.0 <= weight <= LARGEST):
        raise DataError(f"the weight {quoted(text)} is not a number from 0 up. Leave it empty for the straight length")
    return math.nan if weight is None else weight


def _directions(text: str) -> int:
    if (directions := _ONE_WAY.get(text.lower())) is None:
        raise DataError(f"oneway is {quoted(text)}. Write yes, no or -1")
    return directions
