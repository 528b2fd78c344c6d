"""Counts a data set's places, terms and attributes, for `Places.info`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.descriptions import is_description
from recoskq.data.place_columns import Columns
from recoskq.space import arguments_of


def overview(columns: Columns, planar: bool, extent: Array, most_terms: int) -> dict[str, Any]:
    positions, terms, _, names, attributes = columns
    keys = attributes.keys if attributes else None
    counts = _commonest(keys.words, keys.numbers, len(keys.words)) if keys else {}
    return {
        "places": len(positions),
        "named": int(np.count_nonzero(np.diff(names.offsets) > 1)) if names else 0,
        "without_terms": int(np.count_nonzero(np.diff(terms.offsets) == 0)),
        "terms": len(terms.words),
        "planar": planar,
        "extent": dict(zip(arguments_of(planar), extent.T.tolist(), strict=True)),
        "commonest_terms": _commonest(terms.words, terms.numbers, most_terms),
        "attributes": counts,
        "descriptions": {key: count for key, count in counts.items() if is_description(key)},
    }


def _commonest(words: Sequence[str], numbers: Array, most: int) -> dict[str, int]:
    counts = np.bincount(numbers, minlength=len(words))
    return {
        words[number]: int(counts[number]) for number in np.argsort(-counts, kind="stable")[:most] if counts[number]
    }
