"""One thing that a name may mean, and how likely each kind of thing is to be meant."""

from enum import IntEnum
from typing import NamedTuple

from recoskq.data.address_columns import address_of
from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.text import Label


class Rank(IntEnum):
    """Of two things with one name, the higher is meant: the lower ones are named after it."""

    FIXTURE = 1
    LOCALITY = 2
    BUILDING = 3
    STREET = 4
    PLACE = 5
    HAMLET = 6
    STATION = 7
    SIGHT = 8
    SQUARE = 9
    LISTED = 10
    DISTRICT = 11
    VILLAGE = 12
    TOWN = 13
    CITY = 14


class Kind(NamedTuple):
    rank: Rank
    link: float  # entries with one name are one thing if steps of this many metres link them
    radius: float  # how far from it something may be said to be in it, or on it


KINDS = {
    "city": Kind(Rank.CITY, 8000, 15_000),
    "town": Kind(Rank.TOWN, 3000, 6000),
    "village": Kind(Rank.VILLAGE, 2000, 4000),
    "district": Kind(Rank.DISTRICT, 1000, 2000),
    "neighbourhood": Kind(Rank.HAMLET, 500, 1000),
    "hamlet": Kind(Rank.HAMLET, 500, 1000),
    "locality": Kind(Rank.LOCALITY, 300, 500),
    "street": Kind(Rank.STREET, 700, 250),
    "building": Kind(Rank.BUILDING, 200, 200),
    "address": Kind(Rank.STREET, 200, 100),
    "listed town": Kind(Rank.LISTED, 40_000, 10_000),
    "listed district": Kind(Rank.HAMLET, 3000, 500),
    # A street that is known only by some addresses on it.
    "listed street": Kind(Rank.STREET, 2000, 250),
}

# How near places of one name must be to count as one position. A stop's platforms lie further apart than shops do.
PLACE_LINKS = {Rank.FIXTURE: 300, Rank.PLACE: 50, Rank.SIGHT: 150, Rank.STATION: 300, Rank.SQUARE: 200}

_RANK_OF_LABEL = {
    label: rank
    for rank, labels in {
        Rank.SQUARE: "square, plaza, public plaza",
        Rank.STATION: "station, halt, train station, railway station, bus station, ferry terminal, aerodrome, airport",
        Rank.FIXTURE: "bus stop, tram stop, platform, subway entrance, bicycle rental, bicycle parking, parking, "
        "parking entrance, motorcycle parking, taxi, car sharing, charging station, shelter, bench, board, map, "
        "guidepost, post box, vending machine, toilets, atm",
    }.items()
    for label in labels.split(", ")
}


class Spot(NamedTuple):
    name: str
    kind: str
    rank: Rank
    position: tuple[float, float]
    points: Array  # in space: one point, or those of a street's or a town's parts
    radius: float
    street: str = ""  # a place's own address
    town: str = ""
    id: str = ""  # if it is a place
    weight: float = 1.0  # a street's metres, or a listed town's places


def spot_of_place(places: Places, row: int) -> Spot:
    place = places[row]
    labels = [Label.of(term).lower() for term in place.terms[:3]]
    ranks = [_RANK_OF_LABEL.get(label) for label in labels]
    # A chain's link to Wikipedia says nothing about one of its branches.
    is_known = not place.attributes.keys().isdisjoint(("wikipedia", "wikidata")) and "brand" not in place.attributes
    rank = max(filter(None, ranks), default=Rank.PLACE)
    # Toilets or parking among a place's further terms do not make it a fixture.
    if rank == Rank.PLACE or (rank == Rank.FIXTURE and not ranks[0]):
        rank = Rank.SIGHT if is_known else Rank.PLACE
    kind = labels[ranks.index(rank)] if rank in ranks else "".join(labels[:1])
    first, second = places.positions[row].tolist()
    point = places.space[row : row + 1]
    return Spot(place.name or "", kind, rank, (first, second), point, 300, *address_of(place.attributes), place.id)
