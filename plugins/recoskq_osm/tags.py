"""What an OpenStreetMap object's tags say about it as a place: its name, its terms and its attributes."""

import re
from functools import lru_cache
from typing import NamedTuple

from recoskq_osm.kinds import BRIDGE, DETAIL_KEYS, KINDS, Tags, kinds_of, terms_of
from recoskq_osm.status import is_public, usable, why_no_kind

CREDIT = "© OpenStreetMap contributors, ODbL"

_NAMES = re.compile(r"name:[a-z]{2,3}([-_]\w+)?|(alt|int|loc|official|short)_name(:.+)?")

_ATTRIBUTES = re.compile(
    rf"{_NAMES.pattern}|addr:(street|housenumber|postcode|city|state|province)"
    r"|brand|operator|opening_hours|wheelchair|fee|access|description(:[a-z]{2,3})?|stars|ele|level|wikidata|wikipedia"
    r"|toilets:wheelchair|(contact:)?(website|phone)"
)

# A place may keep these for some people only, as `toilets:access=customers` says. In lodgings, they are the guests'.
_FACILITIES = {"toilets", "shower", "changing_table"}
_LODGINGS = set("hotel motel hostel guest_house apartment chalet camp_site caravan_site camp_pitch".split())

# These describe a building or a site, and so stay true when the business in it has closed.
_LASTING = {"castle_type", "memorial", "artwork_type", "museum", "religion", "denomination", "tower:type", "water"}


class Description(NamedTuple):
    name: str | None
    terms: list[str]
    attributes: dict[str, str]


def describe(tags: Tags) -> Description | str | None:
    """The place that the tags describe, or the reason why a visitor cannot use it, or None if they describe none."""
    kind_keys, detail_keys, attribute_keys = _roles(tuple(tags))
    if not (kinds := kinds_of(tags, kind_keys)):
        return why_no_kind(tags)
    left, reason = usable(kinds, tags)
    if not left:
        return reason
    if reason and not set(left).issuperset(kinds):
        detail_keys = [key for key in detail_keys if key in _LASTING]
    details = [
        term
        for key in detail_keys
        if key not in _FACILITIES or _is_for_all(key, tags)
        for term in terms_of(key, tags[key])
        if term not in left
    ]
    attributes = {key: tags[key] for key in attribute_keys}
    if "bridge:name" in tags and left == [BRIDGE]:
        # The other names and attributes are the road's.
        return Description(tags["bridge:name"], left, {})
    return Description(tags.get("name"), left + details, attributes)


@lru_cache(1 << 14)
def _roles(keys: tuple[str, ...]) -> tuple[list[str], ...]:
    """Those that give kinds, further terms, and attributes."""
    kinds = [key for key in KINDS if key in keys]
    details = sorted(key for key in keys if key in DETAIL_KEYS or key.startswith("diet:"))
    return kinds, details, sorted(filter(_ATTRIBUTES.fullmatch, keys))


def _is_for_all(facility: str, tags: Tags) -> bool:
    if access := tags.get(f"{facility}:access"):
        return is_public(access)
    return is_public(tags[facility]) and tags.get("tourism") not in _LODGINGS


@lru_cache(1 << 12)
def is_name(key: str) -> bool:
    return bool(_NAMES.fullmatch(key))
