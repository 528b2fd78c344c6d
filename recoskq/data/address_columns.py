"""Finds the towns and the addresses among places' attributes, whatever their source calls them."""

import functools
import re
from collections.abc import Mapping

import numpy as np

from recoskq.data.addresses import without_postcode
from recoskq.data.columns import Array, Attributes, numbered
from recoskq.data.gazetteer import ADDRESSES, Gazetteer
from recoskq.space import in_space
from recoskq.text import fold

_OF = "(addr|address|adresse|location|postal|physical|site|visiting|contact|nom|nombre|nome|lib|libelle|de|la|du)"

# For each part of an address, the titles of its column. The earlier pattern is preferred.
_TITLES = {
    "street": ("street|strasse|rue|voie|calle|via|vial|rua|logradouro|straat|katu|thoroughfare|road",),
    "address": (
        "street address",
        "address|addr|addr full|full address|formatted address|address line|adresse|adresse postale|anschrift"
        "|direccion|domicilio|endereco|morada|indirizzo|adres|adress|osoite|katuosoite|freeform",
    ),
    "type": ("(clase|tipo|type)( de)? (via|vial|voie|logradouro)|street type",),
    "number": (
        "house ?(number|no|nr)|(street|building) (number|no)|haus ?(nummer|nr)|huisnummer|(numero )?civico"
        "|locator designator|(numero|num|no)( de)? (voie|rue|via)",
        "num|numero",
    ),
    "town": (
        "city|town|locality|village|ville|commune|localidad|ciudad|poblacion|ort|stadt|cidade|localidade|citta"
        "|plaats|woonplaats|kaupunki|post name|city town|town city",
        "municipality|municipio|gemeinde|comune|gemeente|concelho|kunta|kommun",
    ),
    "district": ("neighbou?rhood|suburb|barrio|bairro|quartier|stadtteil|ortsteil|quartiere|wijk|kaupunginosa",),
    "borough": ("district|borough|distrito|bezirk|arrondissement",),
    "region": ("state|province|provincia|region|county|departement|bundesland|estado",),
}
_PATTERNS = {
    part: [re.compile(rf"({_OF} )*({titles})( (name|label|1))?") for titles in patterns]
    for part, patterns in _TITLES.items()
}
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z\d])|[:./]")

# In a whole address, the town follows a postcode, or else is the first part that has a name before it.
_TOWN_IN_ADDRESS = re.compile(
    r".*[,\s]\d{4,6} ([^,\d]{2,})(?:,|$)|[^,]*[^\W\d][^,]*(?:, ?\d[^,]*)?,([^,\d]{2,})(?:,|$|\d{4})"
)
_DIGIT = re.compile(r"\d")

# A town's places are counted in cells of this many metres, so that a million of them give few entries.
_CELL = 400.0


@functools.lru_cache(1 << 12)
def _role(key: str) -> tuple[str, int] | None:
    title = fold(_WORD_START.sub(" ", key[:100]))
    ranks = ((part, rank) for part, own in _PATTERNS.items() for rank, each in enumerate(own) if each.fullmatch(title))
    return next(ranks, None)


def _keys_by_part(keys: tuple[str, ...]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for (part, _), key in sorted((role, key) for key in keys if (role := _role(key))):
        parts.setdefault(part, []).append(key)
    return parts


def address_of(attributes: Mapping[str, str]) -> tuple[str, str]:
    """One place's street with its number, and its town with its region. Either may be empty."""
    parts = {part: attributes[keys[0]] for part, keys in _keys_by_part(tuple(attributes)).items()}
    street = " ".join(filter(None, map(parts.get, ("type", "street", "number")))) if "street" in parts else ""
    return parts.get("address", street), _with_region(parts.get("town", ""), parts.get("region", ""))


def _with_region(town: str, region: str) -> str:
    return f"{town}, {region}" if town and region and town != region else town or region


class _Parts:
    """The parts of many places' addresses. Each is an array of strings, with an empty one where a place has none."""

    def __init__(self, attributes: Attributes) -> None:
        self._attributes, self.keys = attributes, _keys_by_part(tuple(attributes.keys.words))

    def __getitem__(self, part: str) -> Array:
        cells = np.full(len(self._attributes), "", object)
        for key in reversed(self.keys.get(part, [])):
            rows, values = self._attributes.column(key)
            cells[rows] = [cell for chunk in values.chunks() for cell in chunk.replace("\n", ", ").split("\0")]
        return cells

    def towns(self) -> Array:
        towns = self["town"]
        if "address" in self.keys and len(rows := np.flatnonzero(towns == "")):
            found = (_TOWN_IN_ADDRESS.match(text) if "," in text else None for text in self["address"][rows])
            towns[rows] = [(town[1] or town[2]).strip() if town else "" for town in found]
        return towns


def gazetteer_arrays(kind: str, positions: Array, attributes: Attributes | None, planar: bool) -> dict[str, Array]:
    """The arrays of the gazetteer of `towns` or of `addresses`. There are none if the attributes have no such thing."""
    if not attributes:
        return {}
    parts = _Parts(attributes)
    if kind == ADDRESSES:
        return _addresses(parts, positions).to_arrays() if parts.keys.keys() & {"street", "address"} else {}
    has_towns = parts.keys.keys() & {"town", "district", "borough", "address"}
    return _towns(parts, positions, planar).to_arrays() if has_towns else {}


def _addresses(parts: _Parts, positions: Array) -> Gazetteer:
    """A place that was joined from two sources may have both a street and a whole address. Each gives an entry."""
    streets, wholes = parts["street"], parts["address"]
    if "type" in parts.keys:
        types = parts["type"]
        streets = np.where((types == "") | (streets == ""), streets, types + " " + streets)
    by_street, by_whole = np.flatnonzero(streets != ""), np.flatnonzero(wholes != "")
    rows, names = np.concatenate([by_street, by_whole]), np.concatenate([streets[by_street], wholes[by_whole]])
    towns, numbers = parts["town"][rows], None
    if "region" in parts.keys:
        towns = map(functools.cache(_with_region), towns, parts["region"][rows])
    if "number" in parts.keys:
        numbers = parts["number"][rows]
        numbers[len(by_street) :][[bool(_DIGIT.search(whole)) for whole in wholes[by_whole]]] = ""
    return Gazetteer.of(names, "address", positions[rows], numbers=numbers, towns=towns, owners=rows)


def _towns(parts: _Parts, positions: Array, planar: bool) -> Gazetteer:
    towns, cells = parts.towns(), _cells(positions, planar)
    lists = [("listed town", towns, parts["region"])]
    lists += [("listed district", parts[part], towns) for part in ("district", "borough") if part in parts.keys]
    names, kinds, within, rows, counts = list[str](), list[str](), list[str](), [], []
    for kind, column, larger in lists:
        distinct, of_row = numbered(column)
        distinct = [name if any(map(str.isalpha, name)) else "" for name in map(without_postcode, distinct)]
        own = np.flatnonzero(np.array(list(map(bool, distinct)))[of_row])
        _, first, count = np.unique(cells[own] + of_row[own], return_index=True, return_counts=True)
        rows.append(own[first])
        counts.append(count)
        names += map(distinct.__getitem__, of_row[rows[-1]].tolist())
        kinds += [kind] * len(first)
        within += larger[rows[-1]].tolist()
    kept, weights = np.concatenate(rows), np.concatenate(counts)
    return Gazetteer.of(
        names, kinds, positions[kept], towns=within, weights=weights, owners=np.where(weights == 1, kept, -1)
    )


def _cells(positions: Array, planar: bool) -> Array:
    """A number for each position's cell, with room below it for a town's. A plane has no metres, so nothing shares."""
    if planar:
        return np.arange(len(positions)) << 32
    corners = np.floor(in_space(positions, False) / _CELL).astype(np.int64)
    return np.unique(corners @ (1 << 40, 1 << 20, 1), return_inverse=True)[1] << 32
