"""Which OpenStreetMap objects are places, and what their tags say about them."""

import re
from collections.abc import Mapping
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
    kinds = [
        f"{key}={value}"
        for key, allowed in KINDS.items()
        if key in tags
        for value in _values(tags[key])
        if allowed is _ANY or value in allowed
    ]
    if not kinds or obstacle(tags):
        return None
    details = [f"{key}={value}" for key in sorted(filter(_DETAILS.fullmatch, tags)) for value in _values(tags[key])]
    attributes = {key: tags[key] for key in sorted(filter(_ATTRIBUTES.fullmatch, tags))}
    return Description(tags.get("name"), kinds + details, attributes)


def obstacle(tags: Mapping[str, str]) -> str | None:
    """Why a visitor cannot use what the tags describe, if that is so."""
    return "private" if _is_private(tags) else "disused or closed" if _is_disused(tags) else None


def is_kind(term: str) -> bool:
    return term.partition("=")[0] in KINDS


def is_name(key: str) -> bool:
    return bool(_NAMES.fullmatch(key))


def _values(text: str) -> list[str]:
    # Lists are meant to use semicolons, but mappers also type commas.
    values = (value.strip() for value in re.split("[;,]", text))
    return [value for value in values if value.lower() not in _ABSENT]


def _is_private(tags: Mapping[str, str]) -> bool:
    return tags.get("access") in ("private", "no") and tags.get("foot") not in (
        "yes",
        "designated",
        "permissive",
    )


def _is_disused(tags: Mapping[str, str]) -> bool:
    """A prefixed tag such as `disused:shop` needs no check: it is not among the kinds."""
    closed = tags.get("opening_hours") in ("closed", "off") or tags.get("shop") == "vacant"
    return closed or any(tags.get(key, "no") != "no" for key in ("disused", "abandoned"))
