"""Finds the simpler phrases inside a label, such as "park" and "garden" in "park and garden"."""

import re

from recoskq import fold
from recoskq.toolkit import is_negation

_ASIDE = re.compile(r"\(.*?\)")
_OR = re.compile(r",\s| [-/] | (?:or|ou|oder) ", re.IGNORECASE)
_MARKS = re.compile(f"{_ASIDE.pattern}|{_OR.pattern}", re.IGNORECASE)
_AND = re.compile(r" (?:and|&|et|und|y) ")
_SHARED_SHOP = re.compile(r"(?!fish )(\S+) (?:and|&) (\S+) (shop|store)s?")
_ONE_THING = re.compile(r"bed \S+ breakfast|park \S+ ride|fish \S+ chips|cash \S+ carry|rock \S+ roll|pitch \S+ putt")

# Words around a label that add nothing, as in "vegan cuisine", "cuisine végétarienne" and "in the forest".
_WRAPPING = re.compile(r"^(cuisine|cocina|style|in the|en|a la) | (cuisine|style|touring)$")
# A place that is "near a station or airport" is neither a station nor an airport.
_NEARBY = re.compile(r"(near|close to|next to|by|pres|proche|a proximite|cerca|junto|nahe) ")


def shorter_names(label: str) -> list[str]:
    """Folded phrases that the label stands for, other than itself: "wine" for "Oenology, wine"."""
    if label.isalpha():
        return []
    whole = fold(label)
    has_parts = _MARKS.search(label) or _WRAPPING.search(whole) or _AND.search(whole)
    if not has_parts or is_negated(whole) or is_nearby(whole):
        return []
    parts = [part for listed in _OR.split(_ASIDE.sub("", label)) for part in _conjuncts(fold(listed))]
    names = (name for part in parts for name in (part, _WRAPPING.sub("", part)))
    return [name for name in dict.fromkeys(names) if name != whole and len(name) > 2]


def is_nearby(phrase: str) -> bool:
    """Whether a folded phrase says what a place is near, and not what it is."""
    return bool(_NEARBY.match(phrase))


def is_negated(phrase: str) -> bool:
    """Whether a folded phrase holds a negation, as "no dogs" does."""
    return any(word == "anti" or is_negation(word) for word in phrase.split())


def _conjuncts(phrase: str) -> list[str]:
    """The things that "and" joins, if they are equally long. "Hotel and restaurant supplies" stays whole."""
    parts = _AND.split(phrase)
    if shared := _SHARED_SHOP.fullmatch(phrase):
        return [f"{goods} {shared[3]}" for goods in shared.group(1, 2)]
    return parts if len({part.count(" ") for part in parts}) == 1 and not _ONE_THING.search(phrase) else [phrase]
