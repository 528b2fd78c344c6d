"""The limit on how deeply a shape may be nested."""

import itertools
import re

_DEEPEST_SHAPE = 100
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


def is_too_deep(shape: str) -> bool:
    """Whether a shape in WKT or GeoJSON is nested past the limit. GEOS would run out of stack, and end the process."""
    # Only collections and curves hold other shapes to any depth, and each names its kind.
    if len(shape) <= _DEEPEST_SHAPE or sum(map(shape.lower().count, ("collection", "curve", "surface"))) < 2:
        return False
    steps = map(_BRACKETS.__getitem__, re.findall(r"[][()]", shape))
    return max(itertools.accumulate(steps), default=0) > _DEEPEST_SHAPE
