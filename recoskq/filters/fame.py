"""The built-in `fame`: how widely a place is known, as far as its own attributes show."""

import re

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Places

FAME = "fame"

# A chain's own links, such as `brand:wikidata`, say nothing about one of its branches.
_POINTS = {"wikipedia": 2.0, "wikidata": 1.0, "heritage": 1.0}
_TRANSLATED_NAME = re.compile(r"name:[a-z]{2,3}([-_][A-Za-z]+)?")


def fame_of(places: Places) -> Array:
    """Points for a Wikipedia article, a Wikidata item and listed heritage, and one for each doubling of the names."""
    fame = np.zeros(len(places))
    if not (attributes := places.attributes):
        return fame
    keys = attributes.keys.words
    for sign, points in _POINTS.items():
        rows, values = attributes.column(
            *(key for key in keys if re.fullmatch(rf"{sign}(:[a-z]{{2,3}})?", key.lower()))
        )
        fame[rows[np.array([value != "no" for value in values], bool)]] += points
    rows, _ = attributes.column(*filter(_TRANSLATED_NAME.fullmatch, keys))
    return fame + np.log2(1 + np.bincount(rows, minlength=len(places)))
