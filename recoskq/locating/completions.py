"""Completes what someone has begun to type as their position."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from recoskq.data import gazetteer
from recoskq.data.addresses import spelled_out, split_address, words_of
from recoskq.data.gazetteer import ADDRESSES, TOWNS
from recoskq.data.names import names_of
from recoskq.errors import QueryError
from recoskq.locating.describing import written
from recoskq.locating.directory import Directory
from recoskq.locating.finder import Choices, Finder
from recoskq.locating.spot import KINDS, Rank, spot_of_place
from recoskq.text import fold

_MOST, _MOST_NAMESAKES = 8, 5

# How many names with the typed letters are looked at. Towns are few, and the largest must not be missed.
_TRIED, _TOWNS_TRIED = 100, 2000


class Completion(NamedTuple):
    """`at` means just this one: it is the name if that is enough, and else the position."""

    name: str
    about: str
    at: str


def complete(finder: Finder, text: str) -> list[Completion]:
    """Names with a word that begins as the last one typed does, and with the words before that."""
    typed = re.findall(r"\w+", fold(text))
    if not any(map(str.isalpha, text)) or not typed:
        return []
    last, before = typed[-1], words_of(" ".join(typed[:-1]))

    def fits(name: str) -> bool:
        words = words_of(name)
        return set(before) <= set(words) and any(word.startswith(last) for word in (*words, *fold(name).split()))

    searches = [f"\0{fold(text)}"], [*spelled_out(before), last]
    ranked = [each for pieces in searches for each in _names(finder.directory, pieces, fits)]
    ranked.sort(key=lambda each: (each[0] == Rank.FIXTURE, not fold(each[1]).startswith(fold(text)), -each[0], each[1]))
    found: dict[str, Completion] = {}
    if split_address(text).number or "," in text:
        found.update(_meanings(finder, text.strip(), False))
    if "," in text and not found:
        namesakes = _meanings(finder, text.partition(",")[0], False)
        found.update((position, each) for position, each in namesakes if f" {last}" in f" {fold(each.about)}")
    for name in dict.fromkeys(name for _, name in ranked[: 4 * _MOST]):
        if len(found) < _MOST:
            found |= {position: each for position, each in _meanings(finder, name, True) if position not in found}
    return list(found.values())[:_MOST]


def _names(directory: Directory, pieces: list[str], fits: Callable[[str], bool]) -> Iterator[tuple[Rank, str]]:
    for kind, most in ((TOWNS, _TOWNS_TRIED), (ADDRESSES, _TRIED)):
        for own in (book.gazetteer for book in directory.books(kind)):
            for number in np.unique(own.keys.containing(pieces, most).rows).tolist():
                first = gazetteer.KINDS[own.kinds[own.starts[number]]]
                for name in filter(fits, own.spellings(number)):
                    yield KINDS[first].rank, split_address(name).street if first == "address" else name
                    break
    for row in directory.rows_having(pieces, fits, _TRIED):
        place = directory.places[row]
        yield (
            spot_of_place(directory.places, row).rank,
            next(filter(fits, names_of(place.name, place.attributes, False))),
        )


def _meanings(finder: Finder, name: str, is_spelling: bool) -> list[tuple[str, Completion]]:
    try:
        spots, is_enough = [finder.find(name).spot], True
    except Choices as choices:
        spots, is_enough = choices.spots[:_MOST_NAMESAKES], False
    except QueryError:
        return []
    found = []
    for spot in spots:
        # A name in another language is shown as it was typed, with the usual one below it.
        is_other = is_spelling and fold(spot.name) != fold(name)
        shown = (name, finder.describer.title(spot)) if is_other else (spot.name, finder.describer.where(spot))
        at = name if is_enough else written(spot)
        found.append((written(spot), Completion(*shown, at)))
    return found
