"""The kinds of place that an OpenStreetMap object's tags make it.

The kinds are those of the tourism ontology: a tag that is added there is loaded, wherever the object has a name. This
module says only which tags need less than a name, and which need more.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from recoskq_ontologies import tourism_notations

Tags = Mapping[str, str]

BRIDGE = "man_made=bridge"
NAME_KEYS = "name", "bridge:name"

# Every value of these keys makes a place, even a value that the ontology does not list.
ANY_VALUE = "amenity", "tourism", "shop", "leisure", "historic", "craft", "healthcare", "information"

# No other tag can change what these keys say.
_PLAIN = set(ANY_VALUE) - {"tourism", "information"}

# These keys say more about a place, and make none by themselves. The same holds for any key with the value `yes`.
_QUALIFIERS = {"cuisine", "sport", "artwork_type", "memorial", "station"}

# Each of the ontology's notations, as its tags. Conditions on the name are for the search to test.
_NOTATIONS = [[tag for tag in each.split("+") if not re.match("name[=~]", tag)] for each in tourism_notations()]


def key_of(term: str) -> str:
    return term.partition("=")[0]


def _terms(**values: str) -> set[str]:
    return {f"{key}={value}" for key, text in values.items() for value in text.split()}


_ONTOLOGY_KEYS = {key_of(tag) for tags in _NOTATIONS for tag in tags}
_QUALIFIERS |= {key_of(tags[0]) for tags in _NOTATIONS if tags[0].endswith("=yes")}
_LISTED = [tags for tags in _NOTATIONS if key_of(tags[0]) not in {*_QUALIFIERS, *ANY_VALUE} and "*" not in tags[0]]

# The tags that make a place if it has a name.
_IF_NAMED = {tags[0] for tags in _LISTED if len(tags) == 1}

# Two tags that together need no name, such as those of a tap whose water is for drinking.
_PAIRS = {(tags[0], tags[1]) for tags in _LISTED if len(tags) == 2}

# These need no name either. They are few, and each one is worth finding.
_EVEN_UNNAMED = _terms(
    railway="station halt tram_stop subway_entrance",
    highway="bus_stop trailhead rest_area services",
    public_transport="station platform",
    aeroway="aerodrome terminal",
    aerialway="station",
    place="square",
    natural="beach peak volcano cave_entrance hot_spring geyser spring",
    waterway="waterfall",
    man_made="lighthouse observatory windmill watermill obelisk",
    building="cathedral",
    landuse="cemetery winter_sports",
    boundary="national_park",
    office="diplomatic travel_agent",
    emergency="defibrillator",
)

# A name is not enough for these: trees are named after their species, and a coast's name is on each of its segments.
_IF_NOTABLE = _terms(natural="tree tree_row tree_stump shrub scrub grassland coastline")
_NOTABLE = "wikidata", "wikipedia", "heritage"

# With any of these other tags, a kind is not what a visitor means by it: a sewage basin is no lake.
_UNLESS = {
    "natural=water": _terms(
        water="river stream canal ditch drain lock basin wastewater fountain",
        amenity="fountain",
        leisure="swimming_pool",
    ),
    "man_made=tower": _terms(**{"tower:type": "communication lighting cooling radar monitoring siren"}),
}
_INFORMATION = {tags[0] for tags in _NOTATIONS if key_of(tags[0]) == "information"}
_OFFICES = _terms(information="office visitor_centre visitor_center yes")

HOUSES_OF_WORSHIP = _terms(building="cathedral church chapel mosque synagogue temple")

# A building's type says what it was built as. With one of these keys, it is now something else.
_NEW_USES = "amenity", "shop", "leisure", "office", "craft", "disused:amenity", "abandoned:amenity", "was:amenity"
_OLD_USES = "place_of_worship", "monastery"
_SIGHTS_IN_ANY_USE = _terms(building="cathedral castle palace")

# Most bridges are drawn only as the way that crosses them. Its name may be the bridge's, or the whole road's.
_BRIDGE_WAYS = _terms(bridge="yes viaduct aqueduct cantilever covered movable trestle")
_BRIDGE_NAME = re.compile(
    r"^(pont|ponte|puente|passerelle|most|podul|jembatan|cầu) "
    r"|(bridge|brücke|brug|bron|broen|silta| most| híd|köprüsü|мост|橋|桥)$",
    re.IGNORECASE,
)

# Values that say that the thing is not there.
_ABSENT = {"", "no", "false", "none", "unknown", "vacant", "closed", "disused", "abandoned", "construction", "proposed"}

KINDS = (*ANY_VALUE, *dict.fromkeys(key_of(tags[0]) for tags in _LISTED))

# The keys whose tags add terms to a place: all the ontology's other keys, and a few that it does not list.
_FOUND_BY_WORDS = "denomination", "theatre:genre", "attraction", "diplomatic", "ice_cream"
DETAIL_KEYS = _ONTOLOGY_KEYS - set(KINDS) | set(_FOUND_BY_WORDS)

# Besides a key of ANY_VALUE, a place has one of the first tags, or a name and one of the second.
SIGNS = _EVEN_UNNAMED | {second for _, second in _PAIRS}
SIGNS_IF_NAMED = _IF_NAMED - _EVEN_UNNAMED | _BRIDGE_WAYS

_KIND_TERMS = _IF_NAMED | {first for first, _ in _PAIRS}


@lru_cache(1 << 14)
def is_kind(term: str) -> bool:
    """Whether the term says what a place is, as `amenity=cafe` does and `cuisine=sushi` does not."""
    return term in _KIND_TERMS or key_of(term) in ANY_VALUE


@lru_cache(1 << 14)
def terms_of(key: str, text: str) -> list[str]:
    # Lists are meant to use semicolons, but mappers also type commas.
    values = map(str.strip, text.replace(",", ";").split(";"))
    return [f"{key}={value}" for value in values if value.lower() not in _ABSENT]


def kinds_of(tags: Tags, keys: Sequence[str]) -> list[str]:
    """The object's kinds, whether or not it is still in use. `keys` are those of KINDS that it has."""
    kinds = [term for key in keys for term in terms_of(key, tags[key]) if key in _PLAIN or _counts(term, tags)]
    if "bridge" in tags and BRIDGE not in kinds and _is_named_bridge(tags):
        kinds.append(BRIDGE)
    for kind in kinds:
        if "name" in tags or key_of(kind) in ANY_VALUE or kind in _EVEN_UNNAMED or _is_paired(kind, tags):
            return kinds
    return kinds if "bridge:name" in tags and BRIDGE in kinds else []


def _has(tags: Tags, term: str) -> bool:
    key, _, value = term.partition("=")
    return tags.get(key) == value


def _is_paired(kind: str, tags: Tags) -> bool:
    return kind in _KIND_TERMS and any(first == kind and _has(tags, second) for first, second in _PAIRS)


def _counts(term: str, tags: Tags) -> bool:
    if term == "tourism=information":
        # A sign has its own kind, such as `information=board`, so that it is never taken for a tourist office.
        signs = terms_of("information", tags.get("information", ""))
        return not signs or not _OFFICES.isdisjoint(signs)
    if key_of(term) == "information":
        # A table's own column may have this title.
        return tags.get("tourism") == "information" or term in _INFORMATION
    if key_of(term) in ANY_VALUE:
        return True
    if term not in _IF_NAMED:
        return _is_paired(term, tags)
    if term in _IF_NOTABLE:
        return any(key in tags for key in _NOTABLE) or tags.get("denotation") in ("natural_monument", "landmark")
    if key_of(term) == "building" and term not in _SIGHTS_IN_ANY_USE:
        return tags.get("amenity") in _OLD_USES or not any(key in tags for key in _NEW_USES)
    return not any(_has(tags, other) for other in _UNLESS.get(term, ()))


def _is_named_bridge(tags: Tags) -> bool:
    is_named = "bridge:name" in tags or _BRIDGE_NAME.search(tags.get("name", ""))
    return bool(is_named) and f"bridge={tags['bridge']}" in _BRIDGE_WAYS
