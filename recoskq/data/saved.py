"""Writes the saved index: places and their annexes, with all that is derived from them, in one container.

The columns, the annexes and the header's facts are the format, which every later release must read. The arrays under
`derived/` only save time: a release that derives them differently has another DERIVATION, and makes its own.
"""

import dataclasses
import os
from typing import TYPE_CHECKING, Protocol

from recoskq.data.annex import Annex
from recoskq.data.columns import Array, Lists, Texts
from recoskq.data.container import check_target, write_container
from recoskq.data.editions import Editions
from recoskq.data.place_columns import Columns
from recoskq.data.report import Report
from recoskq.parts.registry import Registry
from recoskq.progress import progress_bar

if TYPE_CHECKING:
    from recoskq.kernels.layout import Block

# Raise this with any change to the trees' layout, to `in_space`, to `fold` or to `Texts.by_hash`.
DERIVATION = 1

# The index part whose trees the format holds, whichever index an engine searches with.
_SAVED_INDEX = "irtree"

NAME_LISTS = ("name_list", "brand_list")


class Savable(Protocol):
    """What saving reads of `Places`, whose `save` method calls this module."""

    planar: bool
    numbered: bool
    credit: str | None
    annexes: tuple[Annex, ...]
    reports: tuple[Report, ...]
    ids: Texts
    trees: "Block | None"

    @property
    def columns(self) -> Columns: ...
    @property
    def editions(self) -> Editions: ...
    @property
    def space(self) -> Array: ...
    @property
    def extent(self) -> Array: ...
    @property
    def joined_ids(self) -> tuple[Array, Texts]: ...
    @property
    def by_term(self) -> tuple[Array, Array]: ...
    @property
    def own_gazetteers(self) -> tuple[Annex, ...]: ...


def save_index(
    places: Savable, path: str | os.PathLike[str], derived: bool = True, *, editions: Editions | None = None
) -> None:
    """Write `Places` to one file, with the trees and name lists that make it quick to open.

    With `derived=False` those are left out: the file is a fraction of the size, and they are made again after opening.
    `editions` records which version of the file the writer last saw, so that a newer one is not overwritten. It
    defaults to the places' own record.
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


def _derived(places: Savable) -> dict[str, Array]:
    with progress_bar("Indexing", total=4, unit="step", unit_scale=False) as bar:
        arrays = {"space": places.space, "extent": places.extent, "ids/hashes": places.ids.by_hash}
        rows, ids = places.joined_ids
        if len(rows):
            arrays |= {**_of_texts("joined_ids", ids), "joined_ids/hashes": ids.by_hash, "joined_ids/rows": rows}
        bar.update()
        for name in NAME_LISTS:
            texts, rows = getattr(places, name)
            arrays |= {**_of_texts(name, texts), f"{name}/hashes": texts.by_hash, f"{name}/rows": rows}
        for annex in places.own_gazetteers:
            arrays |= {f"{annex.kind}/{name}": array for name, array in annex.arrays.items()}
        bar.update()
        arrays["term_rows"], arrays["term_starts"] = places.by_term
        bar.update()
        arrays["points"], arrays["nodes"] = places.trees or Registry().create("index", _SAVED_INDEX).build(places).block
    return arrays
