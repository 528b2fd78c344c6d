"""Finds the unnamed places that may be private, where a named public one can serve instead.

Garden pools and tennis courts are traced from aerial images, which show neither a name nor who may enter. A cost
cannot weigh that doubt against a walk, so such a place is loaded only if there is nothing surer around.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import shapely

from recoskq import Places
from recoskq.toolkit import EARTH_RADIUS
from recoskq_osm.doubles import Drawn
from recoskq_osm.kinds import is_kind, key_of
from recoskq_osm.status import is_public
from recoskq_osm.tags import Description

PERHAPS_PRIVATE = "unnamed and perhaps private, with a named one near"

Id = TypeVar("Id")

_POOL, _PITCH = "leisure=swimming_pool", "leisure=pitch"

# How many metres away the named place may be. It is further for the kinds that are more often private.
_WITHIN = {
    **dict.fromkeys((_POOL, "leisure=sauna", "leisure=hot_tub"), 10_000),
    **dict.fromkeys((_PITCH, "leisure=garden", "leisure=horse_riding", "leisure=fitness_centre"), 2_000),
    "leisure=playground": 1_000,
    # With no name and no `information` tag, it is far more often a sign than an office.
    "tourism=information": 2_000,
}

# What lies in a named one of these is open to its visitors.
_GROUNDS = {"leisure=park", "leisure=sports_centre", "landuse=recreation_ground", "landuse=village_green"}

# Only a place with one of these terms matters here.
_RIVALS = {*_WITHIN, *_GROUNDS, "leisure=sports_hall", "leisure=water_park", "amenity=public_bath", "club=sport"}

# Somebody has found out that visitors come to a place with one of these attributes.
_RUN_FOR_VISITORS = "opening_hours", "fee", "website", "contact:website", "wikidata"

_METRES_A_DEGREE = math.radians(EARTH_RADIUS)


def perhaps_private(found: Mapping[Id, Drawn]) -> list[Id]:
    """The doubtful places that have a named public place near for everything that they offer."""
    rivals = {id_: drawn for id_, drawn in found.items() if not _RIVALS.isdisjoint(drawn.place.terms)}
    doubtful = [id_ for id_, drawn in rivals.items() if _is_doubtful(drawn.place)]
    named = [drawn for drawn in rivals.values() if drawn.place.name and is_public(_access(drawn.place) or "yes")]
    if not (doubtful and named):
        return []
    points = np.array([found[id_].point for id_ in doubtful])
    limits = np.array([min(_WITHIN[kind] for kind in _kinds(found[id_].place)) for id_ in doubtful])
    offering, wanting = defaultdict(list), defaultdict(list)
    for place, point, _ in named:
        for offer in {*place.terms, *_offers(place)}:
            offering[offer].append(point)
    for row, id_ in enumerate(doubtful):
        for offer in _offers(found[id_].place):
            wanting[offer].append(row)
    is_needed = np.zeros(len(doubtful), bool)
    for offer, rows in wanting.items():
        is_needed[rows] |= _metres_to_nearest(points[rows], np.array(offering[offer])) > limits[rows]
    grounds = shapely.STRtree([area for place, _, area in named if not _GROUNDS.isdisjoint(place.terms)])
    is_needed[grounds.query(shapely.points(points), "within")[0]] = True
    return [id_ for id_, needed in zip(doubtful, is_needed, strict=True) if not needed]


def without_perhaps_private(places: Places) -> Places:
    """The same rule for the places of one table, which have no outlines. Their report gains the skips."""
    numbers = places.vocabulary.numbers
    rows = {row for term in _RIVALS if term in numbers for row in places.having(numbers[term]).tolist()}
    rivals = {
        row: Drawn(Description(place.name, place.terms, place.attributes), (place.lon, place.lat))
        for row in sorted(rows)
        if (place := places[row]).lon is not None and place.lat is not None
    }
    if not (doubtful := perhaps_private(rivals)):
        return places
    (report,) = places.reports
    report.skip(PERHAPS_PRIVATE, *(places.ids[row] for row in doubtful))
    report.places -= len(doubtful)
    kept = places.columns.take(np.delete(np.arange(len(places)), doubtful))
    return Places.of_columns(kept, places.planar, places.credit, places.annexes, places.reports)


def _access(place: Description) -> str:
    return place.attributes.get("access", "").replace("unknown", "")


def _kinds(place: Description) -> list[str]:
    return list(filter(is_kind, place.terms))


def _is_doubtful(place: Description) -> bool:
    if place.name or not all(kind in _WITHIN for kind in _kinds(place)):
        return False
    if access := _access(place):
        return not is_public(access)
    return not any(key in place.attributes for key in _RUN_FOR_VISITORS)


def _offers(place: Description) -> list[str]:
    """A sports centre for tennis stands in for a tennis court, and one for swimming for a pool."""
    sports = [term for term in place.terms if key_of(term) == "sport"]
    meant = {_POOL: ["sport=swimming"], _PITCH: sports or [_PITCH]}
    return [offer for kind in _kinds(place) for offer in meant.get(kind, [kind])]


def _metres_to_nearest(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Both hold longitude and latitude. Over a few kilometres, the Earth is flat enough."""
    if not len(others):
        return np.full(len(points), np.inf)
    narrowing = np.cos(np.radians(points[:, 1]))
    scale = narrowing.mean(), 1.0
    nearest = shapely.STRtree(shapely.points(others * scale)).nearest(shapely.points(points * scale))
    east, north = (points - others[nearest]).T
    metres: np.ndarray = np.hypot(east * narrowing, north) * _METRES_A_DEGREE
    return metres
