"""Places from an OpenStreetMap file."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from osmium.filter import EmptyTagFilter, InvertFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from recoskq import Annex, DataError, Intake, Places, Report
from recoskq.toolkit import Gazetteer
from recoskq_osm import kinds
from recoskq_osm.doubles import Drawn, bridge_parts, doubles, merged
from recoskq_osm.file import OsmFile, opened, tags_of
from recoskq_osm.gazetteers import read_addresses, read_towns
from recoskq_osm.locating import located
from recoskq_osm.status import FORMER_KEYS
from recoskq_osm.streets import read_streets
from recoskq_osm.tags import CREDIT, Description, describe
from recoskq_osm.unnamed import PERHAPS_PRIVATE, perhaps_private
from recoskq_streets import ANNEX, Array, Network

_TYPES = {"n": "node", "w": "way", "r": "relation"}


def read_osm(path: str, file_format: str) -> Places:
    """`file_format` is an ending that osmium knows, such as `pbf` or `osm.gz`."""
    intake = Intake(path, unit="object")
    with opened(path, Path(path).expanduser().absolute(), file_format) as file:
        found, towns = _drawn(file, intake.report), read_towns(file)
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
    addresses = _when_needed("addresses", read_addresses, path, file_format)
    return intake.finish(
        credit=CREDIT, annexes=[street_annex(path, file_format), Annex("towns", towns.to_arrays()), addresses]
    )


def street_annex(path: str, file_format: str) -> Annex:
    return _when_needed(ANNEX, read_streets, path, file_format)


def _when_needed(kind: str, read: Callable[[OsmFile], Network | Gazetteer], path: str, file_format: str) -> Annex:
    """An annex for which the file is read again, if its arrays are ever asked for."""
    absolute = Path(path).expanduser().absolute()

    def arrays() -> dict[str, Array]:
        with opened(path, absolute, file_format) as file:
            return read(file).to_arrays()

    return Annex(kind, arrays)


def _merge(found: dict[str, Drawn], ids: list[str], report: Report) -> None:
    """Makes these one place, with the id and the position of the first."""
    first, *others = ids
    found[first] = found[first]._replace(place=merged([found[id_].place for id_ in ids]))
    for id_ in others:
        del found[id_]
        report.skip("drawn twice, and merged", f"{id_} into {first}")


def _drawn(file: OsmFile, report: Report) -> dict[str, Drawn]:
    found: dict[str, Drawn] = {}
    for id_, place, point, area in located(file, _described(file, report)):
        if point:
            found[id_] = Drawn(place, point, area)
        else:
            report.skip("no position" if id_.startswith("node") else "no nodes in the file", id_)
    return found


def _described(file: OsmFile, report: Report) -> Iterator[tuple[str, Any, Description]]:
    """Each place with its id and its object. Houses, roads, and trees and woods with no name never reach Python."""
    candidates = _any_of(
        [KeyFilter(*kinds.ANY_VALUE, *FORMER_KEYS)],
        [_having(kinds.SIGNS)],
        [KeyFilter(*kinds.NAME_KEYS), _having(kinds.SIGNS_IF_NAMED)],
    )
    # The pass over the nodes indexes them all, before the ways need their positions.
    items = itertools.chain(
        file.read(NODE | RELATION, file.locations, EmptyTagFilter(), candidates),
        file.read(WAY, candidates, file.locations),
    )
    seen = set()
    for item in items:
        id_ = f"{_TYPES[item.type_str()]}/{item.id}"
        if id_ not in seen:
            seen.add(id_)
            outcome = describe(tags_of(item))
            if isinstance(outcome, Description):
                yield id_, item, outcome
            elif outcome:
                report.skip(outcome, id_)


def _any_of(*chains: list[Any]) -> Any:
    """A filter for the objects that pass every filter of some chain: those that do not fail all the chains."""
    return InvertFilter(*(InvertFilter(*chain) for chain in chains))


def _having(terms: set[str]) -> Any:
    """A filter for the objects with any of these tags. Testing a key once is quicker than testing it for each value."""
    by_key = defaultdict(list)
    for key, _, value in (term.partition("=") for term in terms):
        by_key[key].append((key, value))
    return _any_of(*([KeyFilter(key), TagFilter(*tags)] for key, tags in by_key.items()))
