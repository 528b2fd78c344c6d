"""The saved index: places and their annexes, with all that is derived from them, in one container.

The columns, the annexes and the header's facts are the format, which every later release must read. The arrays under
`derived/` only save time: a release that derives them differently has another DERIVATION, and makes its own.
"""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from recoskq.data.annex import Annex
from recoskq.data.columns import Array, Attributes, Lists, Texts
from recoskq.data.container import check_target, damaged, read_container, write_container
from recoskq.data.editions import Editions
from recoskq.data.names import NameList
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places
from recoskq.data.report import Report, Skipped
from recoskq.kernels.layout import NODE, POINT, Block
from recoskq.kernels.soundness import is_sound
from recoskq.progress import progress_bar

# Raise this with any change to the trees' layout, to `embed`, to `fold` or to `Texts.by_hash`.
DERIVATION = 1

_NAME_LISTS = ("name_list", "brand_list")


def save_index(
    places: Places, path: str | os.PathLike[str], derived: bool = True, *, editions: Editions | None = None
) -> None:
    """Without `derived`, the file is a fraction of the size, and opening it takes time in proportion.

    `editions` is what the writer has read and written so far, if it does not leave that to the places to remember.
    """
    check_target(path)
    positions, terms, ids, names, attributes = places.columns
    arrays = {"positions": positions, **_of_lists("terms", terms), **_of_texts("ids", ids), **_of_texts("names", names)}
    if attributes:
        arrays |= _of_lists("keys", attributes.keys) | _of_texts("values", attributes.values)
    for number, annex in enumerate(places.annexes):
        arrays |= {f"annex/{number}/{name}": array for name, array in annex.arrays.items()}
    if derived:
        arrays |= {f"derived/{name}": array for name, array in _derived(places).items()}
    facts = {
        "planar": places.planar,
        "numbered": places.numbered,
        "credit": places.credit,
        "reports": [dataclasses.asdict(report.without_folder()) for report in places.reports],
        "annexes": [annex.kind for annex in places.annexes],
        "derivation": DERIVATION if derived else None,
    }
    write_container(path, facts, arrays, places.editions if editions is None else editions)


def _of_texts(name: str, texts: Texts | None) -> dict[str, Array]:
    return {} if texts is None else {f"{name}/data": texts.data, f"{name}/offsets": texts.offsets}


def _of_lists(name: str, lists: Lists) -> dict[str, Array]:
    words = _of_texts(f"{name}/words", Texts.of(lists.words))
    return {**words, f"{name}/offsets": lists.offsets, f"{name}/numbers": lists.numbers}


def _derived(places: Places) -> dict[str, Array]:
    with progress_bar("Indexing", total=4, unit="step", unit_scale=False) as bar:
        arrays = {"space": places.space, "extent": places.extent, "ids/hashes": places.ids.by_hash}
        bar.update()
        for name in _NAME_LISTS:
            texts, rows = getattr(places, name)
            arrays |= {**_of_texts(name, texts), f"{name}/hashes": texts.by_hash, f"{name}/rows": rows}
        bar.update()
        arrays["term_rows"], arrays["term_starts"] = places.by_term
        bar.update()
        arrays["points"], arrays["nodes"] = places.block
    return arrays


def open_index(path: str | os.PathLike[str]) -> Places:
    facts, arrays = read_container(path, editions := Editions())
    try:
        places = _places(facts, _Shelf(arrays))
        if facts["derivation"] == DERIVATION:
            _restore_derived(places, _Shelf(arrays).under("derived"))
        else:
            places.check_positions()
    except (AttributeError, LookupError, TypeError, ValueError):
        raise damaged(path, "is corrupt") from None
    places.editions = editions
    return places


class _Shelf(dict[str, Array]):
    def under(self, folder: str) -> "_Shelf":
        return _Shelf({name[len(folder) + 1 :]: array for name, array in self.items() if name.startswith(f"{folder}/")})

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


def _places(facts: Mapping[str, Any], shelf: _Shelf) -> Places:
    positions, terms, ids = shelf["positions"], shelf.lists("terms"), shelf.texts("ids")
    names = shelf.texts("names") if "names/data" in shelf else None
    attributes = Attributes(shelf.lists("keys"), shelf.texts("values")) if "values/data" in shelf else None
    _require(positions.dtype == np.float64 and positions.shape == (len(ids), 2))
    _require(len(ids) == len(terms.offsets) - 1 == len(names or ids) == len(attributes or ids))
    annexes = tuple(Annex(kind, shelf.under(f"annex/{number}")) for number, kind in enumerate(facts["annexes"]))
    reports = tuple(
        Report(**report | {"skipped": {reason: Skipped(**rows) for reason, rows in report["skipped"].items()}})
        for report in facts["reports"]
    )
    columns = Columns(positions, terms, ids, names, attributes)
    places = Places.of_columns(columns, facts["planar"], facts["credit"], annexes, reports)
    places.numbered = facts["numbered"]
    return places


def _restore_derived(places: Places, shelf: _Shelf) -> None:
    places.space, places.extent, places.ids.by_hash = shelf["space"], shelf["extent"], shelf["ids/hashes"]
    for name in _NAME_LISTS:
        texts = shelf.texts(name)
        texts.by_hash = shelf[f"{name}/hashes"]
        setattr(places, name, NameList(texts, shelf[f"{name}/rows"]))
    places.by_term = shelf["term_rows"], shelf["term_starts"]
    places.block = Block(shelf["points"].view(POINT), shelf["nodes"].view(NODE))
    # Not even a file that was made to pass its checksums may lead a kernel astray.
    _require(places.space.dtype == np.float64 and places.space.shape == (len(places), 3))
    _require(is_sound(places.block, len(places), len(places.vocabulary)))
