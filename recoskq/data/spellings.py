"""The ways to spell one name: Römerhaus, Roemerhaus and Romerhaus, and how close each is to what was typed.

Names are indexed by their folded form, which has "o" for "ö". So a look-up tries each folded form that the typed name
may have in the index, and then compares the real spellings of what it found.
"""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import TypeVar

from recoskq.text import fold

Key = TypeVar("Key")

# Letters that are written as two where a keyboard lacks them. Folding already does this for ß, æ and œ.
_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_SECOND_LETTER = re.compile("((?<=[aou])e|(?<=a)a)")

# In the form of a name with such a letter, this character marks the second letter as optional.
_OPTIONAL = "\1"
_MARKED = {letter: pair + _OPTIONAL for letter, pair in _TWO_LETTERS.items()}
_MARKED_LETTER = re.compile(f"(.){_OPTIONAL}")

# Each optional letter doubles the number of forms. Past this many, the rest are all kept or all left out.
_MOST_CHOICES = 4

_SAME, _WRITTEN_OUT, _UNACCENTED, _DIFFERENT = range(4)


@functools.lru_cache(maxsize=1 << 12)
def folded_forms(typed: str) -> frozenset[str]:
    """The folded forms of all the names that the typed one may be a spelling of."""
    return frozenset((fold(typed), *_with_and_without(_SECOND_LETTER.split(_written_out(typed)))))


def closest_spelled(typed: str, names: Mapping[Key, Iterable[str]], partly: bool = False) -> list[Key]:
    """The keys whose names come closest to the typed spelling. With `partly`, it may be some words of a name.

    The same letters come first, in any case. Next is "oe" for "ö" or the reverse, and last "o" for "ö". A name with a
    plain "o" is no spelling of one with "oe", so "Poet" does not find "Pot".
    """
    ranks = {key: min(_rank(typed, name, partly) for name in own) for key, own in names.items()}
    best = min(ranks.values(), default=_DIFFERENT)
    return [key for key, rank in ranks.items() if rank == best != _DIFFERENT]


@functools.lru_cache(maxsize=1 << 12)
def _rank(typed: str, name: str, partly: bool) -> int:
    def agree(wanted: str, found: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", found)) if partly else wanted == found

    if agree(_letters(typed), _letters(name)):
        return _SAME
    if agree(_written_out(typed), _written_out(name)):
        return _WRITTEN_OUT
    pairs = itertools.product(_own_forms(typed), _own_forms(name))
    return _UNACCENTED if any(itertools.starmap(agree, pairs)) else _DIFFERENT


def _lowered(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _letters(text: str) -> str:
    """The text as `fold` gives it, except that its letters keep their accents."""
    if text.isascii():
        return fold(text)
    kept = (each if each.isalnum() else fold(f"a{each}a")[1:-1] for each in _lowered(text))
    return " ".join("".join(kept).split())


def _written_out(text: str) -> str:
    return fold(text if text.isascii() else _lowered(text).translate(_TWO_LETTERS))


def _own_forms(text: str) -> set[str]:
    """The folded text, with each letter such as "ö" as one letter and as two."""
    return _with_and_without(_MARKED_LETTER.split(fold(_lowered(text).translate(_MARKED))))


def _with_and_without(pieces: list[str]) -> set[str]:
    """The texts that the pieces make when every second piece is optional."""
    if not (count := len(pieces) // 2):
        return set(pieces)
    texts = set()
    for choices in itertools.product((False, True), repeat=min(count, _MOST_CHOICES)):
        is_kept = [*choices, *choices[-1:] * (count - len(choices))]
        texts.add("".join(piece for at, piece in enumerate(pieces) if at % 2 == 0 or is_kept[at // 2]))
    return texts
