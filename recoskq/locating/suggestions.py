"""What a name that means nothing may be a misspelling or a part of."""

from rapidfuzz import fuzz

from recoskq.data.addresses import spelled_out, split_address, words_of
from recoskq.data.gazetteer import ADDRESSES, TOWNS
from recoskq.locating import meanings
from recoskq.locating.directory import Directory
from recoskq.locating.spot import Rank, Spot, spot_of_place
from recoskq.text import fold

_MOST, _TRIED = 5, 30


def suggestions(directory: Directory, text: str) -> list[Spot]:
    """The likeliest first, and each name once. A bus stop or a bicycle rack is offered only for want of all else."""
    name, number, _ = split_address(text)
    words, places = words_of(name), directory.places
    spots = [spot_of_place(places, row) for row in places.named_like(name, _TRIED).tolist()]
    for kind in (TOWNS, ADDRESSES):
        for own in (book.gazetteer for book in directory.books(kind)):
            for label in dict.fromkeys(own.spellings(other)[0] for other in own.keys.like(fold(name), _MOST)):
                spots += directory.called(label, kind) or meanings.street(directory, split_address(label).street).spots
    if pieces := spelled_out(words):
        spots += directory.having(pieces, lambda other: set(words) <= set(words_of(other)), _TRIED)
    if number:
        streets = dict.fromkeys(spot.name for spot in spots if spot.kind == "street")
        spots = [spot for each in streets for spot in meanings.house(directory, f"{each} {number}").spots] or spots

    def unlikeliness(spot: Spot) -> tuple[bool, bool, int, int]:
        is_misspelt, is_part = fuzz.ratio(fold(name), fold(spot.name)) > 80, set(words) <= set(words_of(spot.name))
        return not is_misspelt, not is_part, -spot.rank, len(spot.name)

    by_name: dict[str, Spot] = {}
    for spot in sorted([spot for spot in spots if spot.rank > Rank.FIXTURE] or spots, key=unlikeliness):
        by_name.setdefault(spot.name, spot)
    return list(by_name.values())[:_MOST]
