"""Opens a saved index as `Places`. `saved` writes the format, and describes it."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from recoskq.data.annex import Annex
from recoskq.data.columns import Array, Attributes, Lists, Texts
from recoskq.data.container import damaged, read_container
from recoskq.data.editions import Editions
from recoskq.data.names import NameList
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places
from recoskq.data.report import Report, Skipped
from recoskq.data.saved import DERIVATION, NAME_LISTS
from recoskq.kernels.layout import NODE, POINT, Block
from recoskq.kernels.soundness import is_sound


def open_index(path: str | os.PathLike[str]) -> Places:
    """The places of a saved index, with its trees and name lists ready for use. A damaged file raises DataError."""
    facts, arrays = read_container(path, editions := Editions())
    try:
        places = _places(facts, _Arrays(arrays))
        if facts["derivation"] == DERIVATION:
            _restore_derived(places, _Arrays(arrays).under("derived"))
        else:
            places.check_positions()
    except (AttributeError, LookupError, TypeError, ValueError):
        raise damaged(path, "is corrupt") from None
    places.editions = editions
    return places


class _Arrays(dict[str, Array]):
    def under(self, folder: str) -> "_Arrays":
        return _Arrays(
            {name[len(folder) + 1 :]: array for name, array in self.items() if name.startswith(f"{folder}/")}
        )

    def texts(self, name: str) -> Texts:
        texts = Texts(self[f"{name}/data"], self[f"{name}/offsets"])
        _require(texts.offsets[-1] == len(texts.data))
        return texts

    def lists(self, name: str) -> Lists:
        lists = Lists(list(self.texts(f"{name}/words")), self[f"{name}/offsets"], self[f"{name}/numbers"])
        _require(lists.offsets[-1] == len(lists.numbers))
        return lists


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _places(facts: Mapping[str, Any], arrays: _Arrays) -> Places:
    positions, terms, ids = arrays["positions"], arrays.lists("terms"), arrays.texts("ids")
    names = arrays.texts("names") if "names/data" in arrays else None
    attributes = Attributes(arrays.lists("keys"), arrays.texts("values")) if "values/data" in arrays else None
    _require(positions.dtype == np.float64 and positions.shape == (len(ids), 2))
    _require(len(ids) == len(terms.offsets) - 1 == len(names or ids) == len(attributes or ids))
    annexes = tuple(Annex(kind, arrays.under(f"annex/{number}")) for number, kind in enumerate(facts["annexes"]))
    reports = tuple(
        Report(**report | {"skipped": {reason: Skipped(**rows) for reason, rows in report["skipped"].items()}})
        for report in facts["reports"]
    )
    columns = Columns(positions, terms, ids, names, attributes)
    places = Places.of_columns(columns, facts["planar"], facts["credit"], annexes, reports)
    places.numbered = facts["numbered"]
    return places


def _restore_derived(places: Places, arrays: _Arrays) -> None:
    places.space, places.extent, places.ids.by_hash = arrays["space"], arrays["extent"], arrays["ids/hashes"]
    for name in NAME_LISTS:
        texts = arrays.texts(name)
        texts.by_hash = arrays[f"{name}/hashes"]
        setattr(places, name, NameList(texts, arrays[f"{name}/rows"]))
    if "joined_ids/rows" in arrays:
        ids = arrays.texts("joined_ids")
        ids.by_hash, places.joined_ids = arrays["joined_ids/hashes"], (arrays["joined_ids/rows"], ids)
    # An index that lacks these makes them from its attributes, when a name is first looked up.
    places.own_gazetteers = tuple(
        Annex(own.kind, saved) if (saved := arrays.under(own.kind)) else own for own in places.own_gazetteers
    )
    places.by_term = arrays["term_rows"], arrays["term_starts"]
    places.trees = Block(arrays["points"].view(POINT), arrays["nodes"].view(NODE))
    # Kernels check no index, so a file that was forged to pass its checksums could otherwise crash them.
    _require(places.space.dtype == np.float64 and places.space.shape == (len(places), 3))
    _require(is_sound(places.trees, len(places), len(places.vocabulary)))
