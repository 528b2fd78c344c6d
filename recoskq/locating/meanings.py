"""What a written name may mean, from the surest reading to the loosest."""

import functools
import math
import re
from typing import NamedTuple

import numpy as np

from recoskq.data.addresses import houses_in, spelled_out, split_address, without_street_type, words_of
from recoskq.data.gazetteer import ADDRESSES, TOWNS
from recoskq.locating.clusters import clusters, middle
from recoskq.locating.directory import Directory, Entry
from recoskq.locating.kind_words import kinds_and_rests
from recoskq.locating.spot import KINDS, Rank, Spot, spot_of_place
from recoskq.space import in_space, straight_lines
from recoskq.text import Label

# A house that the data lacks is put at one whose number differs by no more than this, or else on a street this short.
_NEAR_NUMBER, _SHORT_STREET = 12, 1000

# The places that are named after a town lie within this many metres of it.
_AROUND_TOWN = 8000


class Meanings(NamedTuple):
    """`is_guess` says that none has just the name that was given. `fault` says why none of them will do."""

    spots: list[Spot]
    is_guess: bool = False
    fault: str = ""


def exact(directory: Directory, name: str) -> Meanings:
    spots = directory.called(name, TOWNS) + directory.places_called(name)
    # An extract's streets take time to read, so they are left alone while the name has a better meaning.
    if any(spot.rank > Rank.STREET for spot in spots) and not _names_a_street(name):
        return Meanings(spots)
    if streets := directory.called(name, ADDRESSES):
        # One street's own name may be another's old or second one.
        streets = [spot for spot in streets if words_of(spot.name) == words_of(name)] or streets
        is_street = _names_a_street(name) and any(spot.kind == "street" for spot in streets)
        return Meanings([spot for spot in spots if not (is_street and spot.rank == Rank.PLACE)] + streets)
    return Meanings(spots)


def _names_a_street(name: str) -> bool:
    return without_street_type(words_of(name)) != words_of(name)


def street(directory: Directory, name: str) -> Meanings:
    """A street by an abbreviation, or one that is known only by its addresses."""
    # "Paris" alone is not the Rue de Paris.
    entries = directory.on_street(name, loosely=len(words_of(name)) > 1) if not split_address(name).rest else []
    spots = _streets(directory, entries)
    return Meanings(spots, any(words_of(spot.name) != words_of(name) for spot in spots))


def _streets(directory: Directory, entries: list[Entry]) -> list[Spot]:
    drawn = [entry for entry in entries if entry.kind == "street"]
    return directory.spots(drawn) or directory.spots(entries, "listed street")


def house(directory: Directory, text: str) -> Meanings:
    """The houses with the number, or else the nearest thing to one on each street of the name."""
    name, number, rest = split_address(text)
    if rest or not number or not (entries := directory.on_street(name, loosely=True)):
        return Meanings([])
    wanted, _, letter = houses_in(number)[0]
    points = in_space(np.array([entry.position for entry in entries]), directory.places.planar)
    link = KINDS["street" if any(entry.kind == "street" for entry in entries) else "listed street"].link
    streets = clusters(points, math.inf if directory.places.planar else link)
    spots = [spot for own in streets for spot in _house_on(directory, [entries[n] for n in own], wanted, letter)]
    if spots:
        return Meanings(spots)
    fault = f"The data has no number {number} on {entries[0].name}, and none close to it."
    return Meanings(_streets(directory, entries), False, fault)


def _house_on(directory: Directory, entries: list[Entry], wanted: int, letter: str) -> list[Spot]:
    """On one street, the houses that fit best. What only stands in for the house has a low rank."""
    misses = [_miss(entry.number, wanted, letter) for entry in entries]
    if (least := min(misses)) <= 2 * _NEAR_NUMBER:
        spots = directory.spots(
            [entry for entry, miss in zip(entries, misses, strict=True) if miss == least], "address"
        )
    else:
        drawn = directory.spots([entry for entry in entries if entry.kind == "street"])
        spots = [spot for spot in drawn if spot.weight <= _SHORT_STREET]
    return spots if least < 1 else [spot._replace(rank=Rank.LOCALITY) for spot in spots]


@functools.lru_cache(1 << 12)
def _miss(number: str, wanted: int, letter: str) -> float:
    """How badly a house's number fits. Below 1, it is that house. The street's other side counts as further."""
    misses = (
        2 * max(first - wanted, wanted - last, 0)
        + 3 * ((first - wanted) % 2 and (last - wanted) % 2)
        + (own != letter) / 2
        for first, last, own in houses_in(number)
    )
    return min(misses, default=math.inf)


def similar(directory: Directory, name: str) -> Meanings:
    """Names with the same words, or with more where that leaves no doubt: "Central [Railway] Station"."""
    words = words_of(name)
    if not (pieces := spelled_out(words)):
        return Meanings([])
    if same := directory.having(pieces, lambda other: sorted(words_of(other)) == sorted(words)):
        return Meanings(same, True)
    if len(words) < 2:
        return Meanings([])

    def shortens(other: str) -> bool:
        return set(words) < set(own := words_of(other)) and 2 * len(words) > len(own)

    def keeps_ends(other: str) -> bool:
        return shortens(other) and (words[0], words[-1]) == (words_of(other)[0], words_of(other)[-1])

    # "New York" is not the New York Pizza, though "Senate Square" is the Helsinki Senate Square.
    landmarks = [spot for spot in directory.having(pieces, shortens) if spot.rank >= Rank.HAMLET]
    others = [spot for spot in directory.having(pieces, keeps_ends) if Rank.FIXTURE < spot.rank < Rank.HAMLET]
    return Meanings(landmarks + others, True)


def _called_by_kind(directory: Directory, name: str) -> list[Spot]:
    """The landmarks that the name is the kind of, if their own names have it too."""
    words = words_of(name)
    kinds = (labels for labels, rest in kinds_and_rests(words, directory.places.vocabulary) if not rest)
    return [spot for labels in kinds for spot in _of_kind(directory, labels, words) if spot.rank >= Rank.STATION]


def famous_first(directory: Directory, name: str, found: Meanings) -> Meanings:
    """Of the meanings of "Casino", the one famous casino comes before a supermarket of just that name."""
    famous = _called_by_kind(directory, name) if all(spot.rank <= Rank.PLACE for spot in found.spots) else []
    return Meanings(famous + found.spots, True) if len(famous) == 1 else found


def with_kind(directory: Directory, name: str) -> Meanings:
    """Part of a name with the place's kind, as in "Monaco station". The only cathedral needs no name."""
    for labels, rest in kinds_and_rests(words_of(name), directory.places.vocabulary):
        found = _of_kind(directory, labels, rest)
        # Any other place must begin so, since the "Little Italy" is not the "Italy restaurant".
        if spots := [spot for spot in found if spot.rank >= Rank.STATION or words_of(spot.name)[: len(rest)] == rest]:
            return Meanings(spots, True)
    places = directory.places
    is_unique = sum(len(places.having(term)) for term in places.vocabulary.spelled(" ".join(words_of(name)))) == 1
    return Meanings(_called_by_kind(directory, name) if is_unique else [], True)


def _of_kind(directory: Directory, labels: set[str], words: tuple[str, ...]) -> list[Spot]:
    """The places that have all the words in a name, and a term with one of the labels."""
    places, pieces = directory.places, spelled_out(words)
    rows = directory.rows_having(pieces, lambda other: set(words) <= set(words_of(other))) if pieces else []
    rows = [row for row in rows if any(Label.of(term).lower() in labels for term in places[row].terms)]
    return [spot_of_place(places, row) for row in rows]


def namesakes(directory: Directory, name: str) -> Meanings:
    """In data that names no town, the one that several places are named after, as in "Château d'Amboise"."""
    words, places = words_of(name), directory.places
    if places.planar or directory.books(TOWNS) or not spelled_out(words) or re.search(r"\d", name):
        return Meanings([])
    phrase = f" {' '.join(words)} "
    rows = directory.rows_having(spelled_out(words), lambda other: phrase in f" {' '.join(words_of(other))} ")
    points = places.space[rows]
    if len(np.unique(points, axis=0)) < 3:
        return Meanings([])
    centre = middle(points, np.ones(len(rows)))
    here = points[centre : centre + 1]
    near = straight_lines(here, points)[0] <= _AROUND_TOWN
    # Where most of the data is that near, the places of any name are.
    usual = (straight_lines(here, places.space[:: 1 + len(places) // 10_000]) <= _AROUND_TOWN).mean()
    if near.sum() < 3 or near.mean() < 0.6 or usual > 0.25:
        return Meanings([])
    first, second = places.positions[rows[centre]].tolist()
    kind = f"the middle of {near.sum()} places with that in their names"
    return Meanings([Spot(name, kind, Rank.LISTED, (first, second), points[near], 2000)], True)
