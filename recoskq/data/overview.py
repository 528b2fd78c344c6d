"""A data set at a glance."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.space import arguments_of


def overview(places: Places, terms: int) -> dict[str, Any]:
    keys = places.attributes.keys if places.attributes else None
    return {
        "places": len(places),
        "named": int(np.count_nonzero(np.diff(places.names.offsets) > 1)) if places.names else 0,
        "without_terms": int(np.count_nonzero(np.diff(places.term_offsets) == 0)),
        "terms": len(places.vocabulary),
        "planar": places.planar,
        "extent": dict(zip(arguments_of(places.planar), places.extent.T.tolist(), strict=True)),
        "commonest_terms": _commonest(places.vocabulary.terms, places.term_numbers, terms),
        "attributes": _commonest(keys.words, keys.numbers, len(keys.words)) if keys else {},
        "annexes": sorted({annex.kind for annex in places.annexes}),
        "credit": places.credit,
        "reports": list(map(dataclasses.asdict, places.reports)),
    }


def _commonest(words: Sequence[str], numbers: Array, most: int) -> dict[str, int]:
    counts = np.bincount(numbers, minlength=len(words))
    return {
        words[number]: int(counts[number]) for number in np.argsort(-counts, kind="stable")[:most] if counts[number]
    }
