"""Which OpenStreetMap objects are places, and what their tags say about them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

_ANY = None

# The tags that make an object a place, with the values that count.
KINDS: dict[str, set[str] | None] = {
    "amenity": _ANY,
    "tourism": _ANY,
    "shop": _ANY,
    "leisure": _ANY,
    "historic": _ANY,
    "craft": _ANY,
    "healthcare": _ANY,
    "railway": {"station", "halt", "tram_stop", "subway_entrance"},
    "highway": {"bus_stop", "trailhead", "rest_area", "services"},
    "public_transport": {"station", "platform"},
    "aeroway": {"aerodrome", "terminal"},
    "aerialway": {"station"},
    "place": {"square"},
    "natural": {"beach", "peak", "volcano", "cave_entrance", "hot_spring", "geyser"},
    "waterway": {"waterfall"},
    "man_made": {"lighthouse", "observatory", "windmill", "watermill"},
    "landuse": {"cemetery"},
    "boundary": {"national_park"},
    "office": {"diplomatic"},
    "emergency": {"defibrillator"},
}

# The tags that add terms to a place.
_DETAILS = re.compile(
    r"cuisine|diet:\w+|sport|religion|denomination|internet_access|healthcare:speciality|museum|artwork_type"
    r"|theatre:genre|castle_type|memorial|zoo|attraction|vending|clothes|station|diplomatic"
    r"|atm|drinking_water|outdoor_seating|takeaway|breakfast|brunch|ice_cream|karaoke|live_music|microbrewery|second_hand"
)

_NAMES = re.compile(r"name:[a-z]{2,3}([-_]\w+)?|(alt|int|loc|official|short)_name(:.+)?")

_ATTRIBUTES = re.compile(
    rf"{_NAMES.pattern}|addr:(street|housenumber|postcode|city)"
    r"|brand|operator|opening_hours|wheelchair|fee|access|description|stars|ele|level|wikidata|wikipedia"
    r"|(contact:)?(website|phone)"
)

# Values that say that the thing is not there.
_ABSENT = {
    "",
    "no",
    "none",
    "unknown",
    "vacant",
    "closed",
    "disused",
    "abandoned",
    "construction",
    "proposed",
}


class Description(NamedTuple):
    name: str | None
    terms: list[str]
    attributes: dict[str, str]


def describe(tags: Mapping[str, str]) -> Description | None:
    """The place that the tags describe, or None if a visitor cannot use one here."""
    kind_keys, detail_keys, attribute_keys = _roles(tuple(tags))
    kinds = [term for key in kind_keys for term in _terms(key, tags[key])]
    if not kinds or obstacle(tags):
        return None
    details = [term for key in detail_keys for term in _terms(key, tags[key])]
    return Description(tags.get("name"), kinds + details, {key: tags[key] for key in attribute_keys})


@lru_cache(1 << 14)
def _roles(keys: tuple[str, ...]) -> tuple[list[str], ...]:
    """Those that give kinds, further terms, and attributes."""
    kinds = [key for key in KINDS if key in keys]
    return kinds, sorted(filter(_DETAILS.fullmatch, keys)), sorted(filter(_ATTRIBUTES.fullmatch, keys))


def obstacle(tags: Mapping[str, str]) -> str | None:
    """Why a visitor cannot use what the tags describe, if that is so."""
    return "private" if _is_private(tags) else "disused or closed" if _is_disused(tags) else None


def is_kind(term: str) -> bool:
    return term.partition("=")[0] in KINDS


def is_name(key: str) -> bool:
    return bool(_NAMES.fullmatch(key))


@lru_cache(1 << 14)
def _terms(key: str, text: str) -> list[str]:
    # Lists are meant to use semicolons, but mappers also type commas.
    values = (value.strip() for value in re.split("[;,]", text))
    allowed = KINDS.get(key, _ANY)
    return [
        f"{key}={value}" for value in values if value.lower() not in _ABSENT and (allowed is _ANY or value in allowed)
    ]


def _is_private(tags: Mapping[str, str]) -> bool:
    return tags.get("access") in ("private", "no") and tags.get("foot") not in (
        "yes",
        "designated",
        "permissive",
    )


def _is_disused(tags: Mapping[str, str]) -> bool:
    """A prefixed tag such as `disused:shop` needs no check: it is not among the kinds."""
    closed = tags.get("opening_hours") in ("closed", "off") or tags.get("shop") == "vacant"
    return closed or tags.get("disused", "no") != "no" or tags.get("abandoned", "no") != "no"
