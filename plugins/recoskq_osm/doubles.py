"""Finds the places that are drawn twice: as a node and an outline around it, or as the parts of a bridge."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely

from recoskq import fold
from recoskq_osm.kinds import BRIDGE, HOUSES_OF_WORSHIP, is_kind
from recoskq_osm.shapes import LonLat
from recoskq_osm.tags import Description, is_name

# A node this many degrees outside an outline, about two metres, is at it: an entrance, or a careless click.
_AT = 2e-5

# Parts of one bridge lie within this many degrees of each other, about two kilometres.
_SPAN = 0.02

# Without the same name, two places that disagree on one of these are different.
_TELLING = ("brand", "operator", "level", "wikidata", "addr:housenumber", "cuisine", "sport", "religion")


class Drawn(NamedTuple):
    place: Description
    point: LonLat
    area: shapely.Geometry | None = None


def doubles(found: Mapping[str, Drawn]) -> dict[str, list[str]]:
    """The outline that each node repeats, as the nodes of each such outline."""
    claims: dict[str, tuple[bool, float, str]] = {}
    for outline, inside in _alike_inside(found).items():
        place, _, area = found[outline]
        names = _names(place)
        named = [node for node in inside if names & _names(found[node].place)]
        # Without names to go by, only a lone node can be the outline's own: two cafés may share a building.
        lone = inside if len(inside) == 1 and _may_be(place, found[inside[0]].place) else []
        for node in named or lone:
            claim = not named, float(shapely.area(area)), outline
            claims[node] = min(claim, claims.get(node, claim))
    nodes = defaultdict(list)
    for node, (_, _, outline) in claims.items():
        nodes[outline].append(node)
    return nodes


def bridge_parts(found: Mapping[str, Drawn]) -> list[list[str]]:
    """The parts of each bridge that has several, such as its outline and its lanes. An outline comes first."""
    bridges = [id_ for id_, (place, _, _) in found.items() if place.name and BRIDGE in place.terms]
    by_name: dict[str, list[list[str]]] = defaultdict(list)
    for id_ in sorted(bridges, key=lambda id_: found[id_].area is None):
        place, point, _ = found[id_]
        namesakes = by_name[fold(place.name or "")]
        if parts := next((parts for parts in namesakes if math.dist(found[parts[0]].point, point) < _SPAN), None):
            parts.append(id_)
        else:
            namesakes.append([id_])
    return [parts for namesakes in by_name.values() for parts in namesakes if len(parts) > 1]


def merged(places: Sequence[Description]) -> Description:
    """Where they disagree, the first is right."""
    name = next((place.name for place in places if place.name), None)
    attributes = {key: value for place in reversed(places) for key, value in place.attributes.items()}
    if others := [place.name for place in places if place.name and fold(place.name) != fold(name or "")]:
        known = filter(None, attributes.get("alt_name", "").split(";"))
        attributes["alt_name"] = ";".join(dict.fromkeys([*known, *others]))
    terms = dict.fromkeys(term for place in places for term in place.terms)
    return Description(name, list(terms), dict(sorted(attributes.items())))


def _alike_inside(found: Mapping[str, Drawn]) -> dict[str, list[str]]:
    """The nodes in or at each outline that share a kind with it."""
    nodes: dict[str, list[int]] = defaultdict(list)
    outlines: dict[str, list[int]] = defaultdict(list)
    for row, (id_, (place, _, area)) in enumerate(found.items()):
        if area is not None or id_.startswith("node/"):
            for kind in _kinds(place):
                (nodes if area is None else outlines)[kind].append(row)
    ids, areas = list(found), np.fromiter((drawn.area for drawn in found.values()), object)
    points = np.fromiter(chain.from_iterable(drawn.point for drawn in found.values()), float).reshape(-1, 2)
    inside: dict[str, dict[str, None]] = defaultdict(dict)
    for kind in sorted(nodes.keys() & outlines.keys()):
        tree = shapely.STRtree(shapely.points(points[nodes[kind]]))
        for outline, node in sorted(tree.query(areas[outlines[kind]], "dwithin", _AT).T.tolist()):
            inside[ids[outlines[kind][outline]]][ids[nodes[kind][node]]] = None
    return {outline: list(nodes) for outline, nodes in inside.items()}


def _kinds(place: Description) -> set[str]:
    """A church is often drawn as a building, with a node for the place of worship inside it."""
    return {"amenity=place_of_worship" if term in HOUSES_OF_WORSHIP else term for term in place.terms if is_kind(term)}


def _names(place: Description) -> set[str]:
    others = (name for key, names in place.attributes.items() if is_name(key) for name in names.split(";"))
    return {fold(name) for name in (place.name or "", *others)} - {""}


def _may_be(one: Description, other: Description) -> bool:
    """Whether one of them has no name, and nothing else tells them apart."""
    kinds, other_kinds = _kinds(one), _kinds(other)
    if (_names(one) and _names(other)) or not (kinds <= other_kinds or other_kinds <= kinds):
        return False
    values = ((set(_values(one, key)), set(_values(other, key))) for key in _TELLING)
    return not any(first and second and first.isdisjoint(second) for first, second in values)


def _values(place: Description, key: str) -> Iterator[str]:
    yield from (term for term in place.terms if term.startswith(f"{key}="))
    if key in place.attributes:
        yield fold(place.attributes[key])
