"""Finds the opening hours among the attributes, so that data with no hours need not import their parser."""

import functools
from collections.abc import Callable

import numpy as np

from recoskq.data.columns import Array, numbered
from recoskq.data.places import Places
from recoskq.text import fold

HOURS = "opening_hours"


@functools.lru_cache(maxsize=1 << 10)
def is_hours(key: str) -> bool:
    return fold(key) == fold(HOURS)


def distinct_values(places: Places, is_wanted: Callable[[str], bool]) -> tuple[Array, list[str], Array]:
    """Find the attributes whose keys are wanted.

    Returns the row of each such entry, the distinct values, and each entry's index among those values.
    """
    if not (attributes := places.attributes):
        return np.empty(0, np.intp), [], np.empty(0, np.int32)
    rows, values = attributes.column(*filter(is_wanted, attributes.keys.words))
    return rows, *numbered(values)
