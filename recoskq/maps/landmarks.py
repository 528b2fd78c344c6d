"""The places that people find their way by, such as stations, cathedrals and parks."""

import re
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array, spans
from recoskq.data.places import Places

KINDS = ("sight", "park", "water", "station")

# Terms by their last part, without case or spaces: `leisure=park`, `schema.org/Park` and `Park` are all `park`. Each
# has a kind and a weight.
_TERMS = {
    ("sight", 4): "cathedral castle palace chateau",
    ("sight", 3): "museum abbey monastery basilica stadium zoo lighthouse townhall cityhall square",
    (
        "sight",
        2,
    ): "attraction touristattraction themepark church mosque synagogue temple placeofworship theatre theater "
    "university marketplace monument fort bridge tower peak hospital",
    ("park", 3): "park nationalpark parkandgarden",
    ("park", 2): "garden cemetery naturereserve forest wood beach island",
    ("water", 3): "lake bay strait",
    ("water", 1): "water marina",
    ("station", 3): "station trainstation railwaystation aerodrome airport",
    ("station", 2): "busstation ferryterminal",
}
_OF_TERM = {term: (KINDS.index(kind), weight) for (kind, weight), terms in _TERMS.items() for term in terms.split()}
_BEFORE_LAST_PART, _SPACES = re.compile(r".*[=#/]"), str.maketrans("âÂ", "aa", " _-")

# A place with an entry in an encyclopedia is a landmark whatever its kind, and each of these keys adds a weight.
_FAME = {"wikidata": 1.0, "wikipedia": 1.0, "heritage": 0.5}
_WEIGHT_OF_TRANSLATION = 0.25


class Landmarks(NamedTuple):
    rows: Array
    kinds: Array
    weights: Array


def landmarks_of(places: Places) -> Landmarks:
    """The named places that may be landmarks. One is better known the more languages it has a name in."""
    if places.names is None:
        return Landmarks(np.empty(0, np.intp), np.empty(0, np.uint8), np.empty(0))
    found = [(_famous(places), 0, 0)]
    for number, term in enumerate(places.vocabulary.terms):
        if known := _OF_TERM.get(_BEFORE_LAST_PART.sub("", term).translate(_SPACES).lower()):
            found.append((places.having(number), *known))
    # A place with several such terms goes by the weightiest.
    owned, kinds, weights = zip(*sorted(found, key=lambda each: -each[2]), strict=True)
    rows, first = np.unique(np.concatenate(owned), return_index=True)
    is_named = places.names.offsets[rows + 1] - places.names.offsets[rows] > 1
    rows, of_row = rows[is_named], np.arange(len(owned)).repeat(list(map(len, owned)))[first[is_named]]
    return Landmarks(rows, np.array(kinds, np.uint8)[of_row], np.array(weights)[of_row] + _fame(places, rows))


def _famous(places: Places) -> Array:
    if places.attributes is None:
        return np.empty(0, np.intp)
    keys = places.attributes.keys
    entries = np.flatnonzero(np.array([key in _FAME for key in keys.words], bool)[keys.numbers])
    return np.asarray(keys.offsets.searchsorted(entries, "right") - 1)


def _fame(places: Places, rows: Array) -> Array:
    if places.attributes is None:
        return np.zeros(len(rows))
    keys = places.attributes.keys
    of_key = np.array([_FAME.get(key, _WEIGHT_OF_TRANSLATION * key.startswith("name:")) for key in keys.words])
    entries, offsets = spans(keys.offsets[rows], keys.offsets[rows + 1])
    return np.bincount(np.arange(len(rows)).repeat(np.diff(offsets)), of_key[keys.numbers[entries]], len(rows))
