"""Of the things that share a name, the one that is meant, or those that someone must choose between."""

import numpy as np

from recoskq.data.addresses import words_of
from recoskq.locating.clusters import clusters, middle
from recoskq.locating.spot import PLACE_LINKS, Rank, Spot
from recoskq.space import straight_lines

# A listed town with this many times the places of its namesakes is the one that is meant.
_DOMINANT = 10

# A listed town with fewer places than this is no likelier to be meant than a place of its name.
_WELL_KNOWN = 3


def pairs_within(spots: list[Spot], larger: list[Spot]) -> list[tuple[Spot, Spot]]:
    """Each of the spots with each of the larger ones in whose radius it lies, at least in part."""
    if not larger:
        return []
    points = np.concatenate([each.points for each in larger])
    owners = np.repeat(np.arange(len(larger)), [len(each.points) for each in larger])
    radii = np.array([each.radius for each in larger])
    # Sorted along the Earth's axis, only a band of the points need be measured for each spot.
    order = points[:, 2].argsort()
    points, owners, pairs = points[order], owners[order], []
    heights, reach = points[:, 2].copy(), radii.max()
    for spot in spots:
        some = spot.points[:: 1 + len(spot.points) // 50]
        band = slice(
            heights.searchsorted(some[:, 2].min() - reach), heights.searchsorted(some[:, 2].max() + reach, "right")
        )
        is_in = straight_lines(some, points[band]).min(axis=0) <= radii[owners[band]]
        pairs += [(spot, larger[owner]) for owner in sorted(set(owners[band][is_in].tolist()))]
    return pairs


def says(spot: Spot, words: str) -> bool:
    """Whether its own address has these words."""
    wanted = set(words_of(words))
    return any(wanted <= set(words_of(text)) for text in (spot.town, spot.street))


def best(spots: list[Spot], planar: bool) -> tuple[list[Spot], list[Spot]]:
    """Those of the highest rank, each position once. Then the others, less those that are named after them."""
    top = max(spot.rank for spot in spots)
    firsts = _each_once([spot for spot in spots if spot.rank == top], planar)
    if top == Rank.LISTED and len(firsts) > 1:
        firsts = firsts[:1] if firsts[0].weight >= _DOMINANT * sum(spot.weight for spot in firsts[1:]) else firsts
    if len(firsts) > 1:
        return firsts, []
    (first,) = firsts
    around = first._replace(radius=0 if planar else max(first.radius, 500))
    others = [spot for spot in spots if spot is not first and spot.rank > Rank.FIXTURE]
    inside = {id(spot) for spot, _ in pairs_within(others, [around])}
    # A table only says which places are in a town. If one of them has the town's name, that is a better centre.
    own = [spot for spot in others if id(spot) in inside and spot.id]
    if len(own) == 1 and not first.id and top in (Rank.LISTED, Rank.HAMLET):
        firsts = own
    elsewhere = [spot for spot in others if id(spot) not in inside]
    if top == Rank.LISTED and first.weight < _WELL_KNOWN:
        return firsts + [spot for spot in elsewhere if spot.id], elsewhere
    return firsts, elsewhere


def _each_once(spots: list[Spot], planar: bool) -> list[Spot]:
    """Places of one name that stand together are one position."""
    if len(spots) == 1:
        return spots
    places = [spot for spot in spots if spot.id]
    others = sorted((spot for spot in spots if not spot.id), key=lambda spot: (-spot.weight, spot.position))
    if not places:
        return others
    points = np.concatenate([spot.points for spot in places])
    groups = clusters(points, 0 if planar else PLACE_LINKS[places[0].rank])
    return [places[own[middle(points[own], np.ones(len(own)))]] for own in sorted(groups, key=min)] + others
