"""Whether a visitor can use a place today, by its lifecycle and access tags.

Such tags are on the whole object, but seldom mean all of it. A disused mine may be a museum, and an abandoned castle
is still a sight. So each rule says which of the object's kinds it leaves.
"""

import datetime
import re
from collections.abc import Iterator

from recoskq_osm.kinds import Tags, key_of

DISUSED, GONE, UNBUILT, PRIVATE = "disused or closed", "demolished or ended", "not open yet", "private"
BROKEN, UNDRINKABLE = "out of order", "not drinking water"

_FLAGS = {
    GONE: ("demolished", "razed", "destroyed", "removed", "dismantled"),
    UNBUILT: ("construction", "proposed", "planned"),
    DISUSED: ("disused", "abandoned", "closed"),
}

# A mapper moves a kind to a key such as `disused:shop` when the place closes, or while it is being built.
_MAIN_KEYS = "amenity", "shop", "tourism", "leisure"
_STAGES = {stage: reason for reason, stages in _FLAGS.items() for stage in stages} | {"was": DISUSED}
_PREFIXES = "disused", "abandoned", "was", "demolished", "razed", "construction", "proposed"
FORMER_KEYS = {f"{stage}:{key}": _STAGES[stage] for stage in _PREFIXES for key in _MAIN_KEYS}

_ACCESS_KEYS = "access", "foot", "motorcar", "motor_vehicle", "vehicle", "garden:type"
_STATUS_KEYS = "operational_status", "status"
_STATUSES = {
    **dict.fromkeys("broken out_of_order out_of_service non_operational non_functional".split(), BROKEN),
    **dict.fromkeys("closed temporarily_closed permanently_closed disused abandoned".split(), DISUSED),
    **dict.fromkeys("construction under_construction proposed planned".split(), UNBUILT),
}

# Most objects have none of these keys and are no such building, and so need none of the rules.
_KEYS = {
    *_STAGES,
    *_STATUS_KEYS,
    *"end_date opening_date start_date landuse ruins ruined drinking_water drinkable".split(),
    *_ACCESS_KEYS,
}
_BUILDING_STATES = "ruins", "construction", "proposed"

_YES, _NO = {"yes", "true", "1"}, {"no", "false", "0"}
_NEVER_OPEN = re.compile(r'((24/7|Mo-Su)\s+)?(closed|off)\s*("[^"]*")?\s*;?', re.IGNORECASE)
_DATE = re.compile(r"(?<!\d)\d{4}(?:-\d\d(?!\d)){0,2}(?!\d)")

_RESTRICTED = set(
    "private no false employees staff residents members students military permit license delivery emergency "
    "agricultural forestry".split()
)

# Anyone can ask for a permit to enter these.
_BY_PERMIT = re.compile(r"(natural|boundary|historic)=.*|leisure=(nature_reserve|fishing)|tourism=.*")
_FOR_CARS = re.compile(r"amenity=(parking(_entrance|_space)?|fuel|charging_station|car_wash)")
_SEEN_FROM_OUTSIDE = re.compile(r"historic=(monument|memorial)|man_made=(lighthouse|windmill|obelisk)")

# What is still worth seeing when it is no longer in use, and what is left even of a thing that was pulled down.
_RELICS = re.compile(
    r"(historic|natural|place|waterway)=.*|man_made=(lighthouse|windmill|watermill|tower|bridge|obelisk)"
    r"|building=(cathedral|castle|palace)|landuse=cemetery|amenity=grave_yard"
)
_REMAINS = re.compile(r"historic=(ruins|archaeological_site|battlefield|wreck)")
_RUINS = "historic=ruins"
_RUINED_SIGHTS = "amenity=place_of_worship", "amenity=monastery", "tourism=attraction"
_PUT_UP = "historic=memorial", "historic=monument"
_SIGHTS = "tourism=attraction", "tourism=viewpoint", "tourism=artwork", "tourism=yes"

# With one of these, it is the works, the fort or the railway that is disused, and not the museum in it.
_WORKS_KEYS = "man_made", "military", "railway", "industrial", "power", "aeroway"
_MERE_BUILDINGS = None, "yes", "building", "house", "manor"


def usable(kinds: list[str], tags: Tags) -> tuple[list[str], str | None]:
    """The kinds that a visitor can use, and the reason if any other is lost."""
    if _NEVER_OPEN.fullmatch(tags.get("opening_hours", "")):
        return [], DISUSED
    reason = None
    if _KEYS.isdisjoint(tags) and tags.get("building") not in _BUILDING_STATES:
        return kinds, reason
    kinds = _with_ruins(kinds, tags)
    for why, left in _limits(kinds, tags):
        kinds, reason = [kind for kind in kinds if kind in left], why
        if not kinds:
            break
    return kinds, reason


def why_no_kind(tags: Tags) -> str | None:
    """Why an object has no kind, if its tags say that it had one or will have one."""
    values = (_STAGES.get(tags.get(key, "").replace("vacant", "disused")) for key in _MAIN_KEYS)
    return next(filter(None, (*values, *map(FORMER_KEYS.get, tags))), None)


def is_public(access: str) -> bool:
    """Whether the value of an access tag lets in more than customers."""
    return not _is_restricted(access) and access != "customers"


def _with_ruins(kinds: list[str], tags: Tags) -> list[str]:
    """A ruined church or castle is also found as ruins."""
    if not _is_ruin(tags) or _RUINS in kinds:
        return kinds
    is_sight = any(key_of(kind) in ("historic", "building") or kind in _RUINED_SIGHTS for kind in kinds)
    return [*kinds, _RUINS] if is_sight else kinds


def _limits(kinds: list[str], tags: Tags) -> Iterator[tuple[str, list[str]]]:
    """Each rule that applies, as its reason and the kinds that it leaves."""
    if _is_flagged(GONE, kinds, tags):
        yield GONE, _relics(kinds) if _is_ruin(tags) or any(map(_REMAINS.fullmatch, kinds)) else []
    if "end_date" in tags and _compared_with_today(tags["end_date"]) < 0:
        yield GONE, [kind for kind in _outlasting(kinds, tags) if kind not in _PUT_UP]
    if _is_unbuilt(kinds, tags):
        yield UNBUILT, []
    if _is_flagged(DISUSED, kinds, tags):
        yield DISUSED, _outlasting(kinds, tags)
    if _is_ruin(tags):
        # A historic ruin may well house a museum or a café, but no longer a congregation.
        housed = [kind for kind in kinds if "historic" in tags and kind != "amenity=place_of_worship"]
        yield DISUSED, housed + _relics(kinds)
    for key in _STATUS_KEYS:
        if key in tags and (reason := _STATUSES.get(re.sub("[ -]", "_", tags[key].lower()))):
            yield reason, _outlasting(kinds, tags) if tags[key] in ("disused", "abandoned") else []
    if tags.get("drinking_water", tags.get("drinkable", "")).lower() in _NO:
        yield UNDRINKABLE, [kind for kind in kinds if kind not in ("amenity=drinking_water", "amenity=water_point")]
    if not tags.keys().isdisjoint(_ACCESS_KEYS) and (left := [kind for kind in kinds if _admits(kind, tags)]) != kinds:
        yield PRIVATE, left


def _is_flagged(reason: str, kinds: list[str], tags: Tags) -> bool:
    """A flag says `yes`, or names the kind, as `construction=hotel` does. `construction=minor` closes nothing."""
    values = (tags[key].lower() for key in _FLAGS[reason] if key in tags)
    return any(value in _YES or any(value in kind.split("=") for kind in kinds) for value in values)


def _is_ruin(tags: Tags) -> bool:
    return tags.get("building") == "ruins" or any(tags.get(key, "").lower() in _YES for key in ("ruins", "ruined"))


def _is_unbuilt(kinds: list[str], tags: Tags) -> bool:
    # "2031" is not known to have come until that year is over.
    opening = tags.get("opening_date", "")
    if _compared_with_today(opening, within=1 if len(opening) < len("2031-01-01") else 0) > 0:
        return True
    is_site = tags.get("building") in ("construction", "proposed") or tags.get("landuse") == "construction"
    return is_site or _is_flagged(UNBUILT, kinds, tags) or _compared_with_today(tags.get("start_date", "")) > 0


def _compared_with_today(text: str, within: int = 0) -> int:
    """-1 if the last date in the text is past and 1 if it is to come, `within` if it holds today, and 0 for no date."""
    if not (dates := text and _DATE.findall(text)):
        return 0
    date = dates[-1]
    today = datetime.date.today().isoformat()[: len(date)]
    return within if date == today else 1 if date > today else -1


def _relics(kinds: list[str]) -> list[str]:
    """The relics among the kinds. Where there is one, it is still an attraction or a viewpoint too."""
    relics = list(filter(_RELICS.fullmatch, kinds))
    return relics and [*relics, *_SIGHTS]


def _outlasting(kinds: list[str], tags: Tags) -> list[str]:
    """The kinds that are left when the object's first use has ended."""
    was_works = tags.get("historic") not in _MERE_BUILDINGS or any(key in tags for key in _WORKS_KEYS)
    return _relics(kinds) + (["tourism=museum", *_SIGHTS] if was_works else [])


def _admits(kind: str, tags: Tags) -> bool:
    if kind == "leisure=garden" and tags.get("garden:type") in ("private", "residential") and "access" not in tags:
        return False
    keys = ("motorcar", "motor_vehicle", "vehicle", "access") if _FOR_CARS.fullmatch(kind) else ("foot", "access")
    # The most specific key decides.
    access = next((tags[key] for key in keys if tags.get(key, "unknown") != "unknown"), "yes")
    if not _is_restricted(access) or (access == "permit" and _BY_PERMIT.fullmatch(kind)):
        return True
    return "name" in tags and bool(_SEEN_FROM_OUTSIDE.fullmatch(kind))


def _is_restricted(access: str) -> bool:
    return all(value.strip() in _RESTRICTED for value in access.lower().split(";"))
