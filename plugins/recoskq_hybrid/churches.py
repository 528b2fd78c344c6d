"""Tells a church from a congregation's rooms. OpenStreetMap tags both as Christian places of worship."""

import re

import numpy as np
from numpy.typing import NDArray

from recoskq import Places, fold

CHRISTIAN = "religion=christian"

# The score of a place with no sign of being a church. At the default weights, a church up to 600 m further off wins.
MEETING_ROOMS = 0.4

# These denominations nearly always worship in a church.
_SURE_TERMS = (
    "building=church building=chapel building=cathedral tourism=attraction historic=church denomination=catholic "
    "denomination=roman_catholic denomination=anglican denomination=orthodox denomination=greek_orthodox "
    "denomination=russian_orthodox"
).split()

_SURE_NAME = re.compile(
    r"church|kirche|kirk|kyrk|kerk|eglise|iglesia|igreja|chiesa|esglesia|biserica|kosciol|kostel|templom|crkva|церк|храм"
    r"|собор|parroqu|paroqu|(?<!\w)(st|ste|saint|sainte|san|santa|santo|sao|sankt|notre)(?!\w)"
)


def are_churches(places: Places, rows: NDArray[np.int32]) -> NDArray[np.bool_]:
    """For each Christian place of worship, whether its terms or its name show a church."""
    numbers = places.vocabulary.numbers
    is_church = np.zeros(len(rows), bool)
    for term in filter(numbers.__contains__, _SURE_TERMS):
        is_church |= np.isin(rows, places.having(numbers[term]))
    for first, layer in places.layers:
        own = np.flatnonzero(~is_church & (rows >= first) & (rows < first + len(layer)))
        if (names := layer.columns.names) and len(own):
            is_church[own] = [bool(_SURE_NAME.search(fold(name))) for name in names.take(rows[own] - first)]
    return is_church
