"""Places from an OpenStreetMap file."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from osmium.filter import EmptyTagFilter, KeyFilter
from osmium.osm import NODE, RELATION, WAY

from recoskq import Annex, DataError, Intake, Places, Report
from recoskq.toolkit import Gazetteer, Scenery, annexes_ahead
from recoskq_osm import kinds, opl
from recoskq_osm.doubles import Drawn, bridge_parts, doubles, merged
from recoskq_osm.file import OsmFile, Source, any_of, having
from recoskq_osm.gazetteers import TOWN_KEYS, read_addresses, read_towns
from recoskq_osm.locating import located
from recoskq_osm.scenery import read_scenery
from recoskq_osm.status import FORMER_KEYS
from recoskq_osm.streets import read_streets
from recoskq_osm.tags import CREDIT, Description, describe
from recoskq_osm.unnamed import PERHAPS_PRIVATE, perhaps_private
from recoskq_streets import ANNEX, Array, Network

_Read = Callable[[OsmFile], Network | Gazetteer | Scenery]

# In bytes. The annexes of a smaller file are made sooner than a second process is of use.
_LARGE = 1 << 19


def read_osm(path: str, file_format: str) -> Places:
    intake, source = Intake(path, unit="object"), Source(path, file_format)
    readers: dict[str, _Read] = {ANNEX: read_streets, "addresses": read_addresses, "scenery": read_scenery}
    makers = {kind: partial(_read_again, read, source) for kind, read in readers.items()}
    with source.opened() as file:
        # By now XML has been converted, so a second process gets the copy.
        is_large = source.path.stat().st_size > _LARGE
        streets, addresses, scenery = annexes_ahead(makers) if is_large else itertools.starmap(Annex, makers.items())
        settlements: list[opl.Item] = []
        found = _drawn(file, intake.report, settlements)
        towns = read_towns(file, settlements)
    for outline, nodes in doubles(found).items():
        _merge(found, [*nodes, outline], intake.report)
    for parts in bridge_parts(found):
        _merge(found, parts, intake.report)
    for id_ in perhaps_private(found):
        del found[id_]
        intake.report.skip(PERHAPS_PRIVATE, id_)
    if not found:
        advice = "Use an extract that keeps amenities, shops and the like."
        raise DataError(" ".join([f"{path!r} has no places.", advice, *intake.report.losses()]))
    places = [drawn.place for drawn in found.values()]
    intake.add(
        [drawn.point[::-1] for drawn in found.values()],
        [place.terms for place in places],
        ids=found,
        names=[place.name for place in places],
        attributes=[place.attributes for place in places],
    )
    annexes = [streets, Annex("towns", towns.to_arrays()), addresses, scenery]
    if file.date:
        annexes.append(Annex("date", {"day": np.array([file.date], "datetime64[D]").astype(np.int64)}))
    return intake.finish(credit=CREDIT, annexes=annexes)


def street_annex(path: str, file_format: str) -> Annex:
    return Annex(ANNEX, partial(_read_again, read_streets, Source(path, file_format)))


def _read_again(read: _Read, source: Source) -> dict[str, Array]:
    """An annex's arrays. They are made only if they are asked for."""
    with source.opened() as file:
        return read(file).to_arrays()


def _merge(found: dict[str, Drawn], ids: list[str], report: Report) -> None:
    """Makes these one place, with the id and the position of the first."""
    first, *others = ids
    found[first] = found[first]._replace(place=merged([found[id_].place for id_ in ids]))
    for id_ in others:
        del found[id_]
        report.skip("drawn twice, and merged", f"{id_} into {first}")


def _drawn(file: OsmFile, report: Report, settlements: list[opl.Item]) -> dict[str, Drawn]:
    found: dict[str, Drawn] = {}
    for id_, place, point, area in located(file, _described(file, report, settlements)):
        if point:
            found[id_] = Drawn(place, point, area)
        else:
            report.skip("no position" if id_.startswith("node") else "no nodes in the file", id_)
    return found


def _described(file: OsmFile, report: Report, settlements: list[opl.Item]) -> Iterator[tuple[str, str, Description]]:
    """Each place with its id and its shape. Houses, roads, and trees and woods with no name never reach Python.

    The objects that may be towns are added to `settlements`, which saves two passes over the file.
    """
    candidates = any_of(
        [KeyFilter(*kinds.ANY_VALUE, *FORMER_KEYS)],
        [having(kinds.SIGNS)],
        [KeyFilter(*kinds.NAME_KEYS), any_of([having(kinds.SIGNS_IF_NAMED)], [KeyFilter(*TOWN_KEYS)])],
    )
    # The pass over the nodes indexes them all, before the ways need their positions.
    items = itertools.chain(
        opl.items(file, NODE | RELATION, file.locations, EmptyTagFilter(), candidates),
        opl.items(file, WAY, candidates, file.locations),
    )
    for item in items:
        id_, tags, time, shape = item
        if "name" in tags and not tags.keys().isdisjoint(TOWN_KEYS):
            settlements.append(item)
        file.note_edit(time)
        outcome = describe(tags)
        if isinstance(outcome, Description):
            yield id_, shape, outcome
        elif outcome:
            report.skip(outcome, id_)
