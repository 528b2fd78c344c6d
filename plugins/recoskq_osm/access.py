"""Who may use an OpenStreetMap way, in which direction and how fast, and who may pass a node.

A specific access key overrides a general one: `motorcar`, `motor_vehicle`, `vehicle`, `access`. Without any, the kind
of way decides. Conditions (`*:conditional`) and turn restrictions are not read.
Where OpenStreetMap's wiki leaves a case open, the rules follow OSRM and GraphHopper.
"""

import re
from collections.abc import Mapping

from recoskq_streets import BACKWARD, BOTH, FORWARD, NO_STOP

Tags = Mapping[str, str]

_WALK, _BIKE, _DRIVE = range(3)
_KEYS = (("foot",), ("bicycle", "vehicle"), ("motorcar", "motor_vehicle", "vehicle"))

# The tags, besides `highway`, that make a way a street.
OTHER_STREETS = (
    ("route", "ferry"),
    ("railway", "platform"),
    ("public_transport", "platform"),
    ("man_made", "pier"),
)

# The keys that the rules read.
KEYS = (
    r"highway|route|railway|public_transport|man_made|junction|motorroad|service|tunnel|conveying|maxspeed"
    r"|impassable|status|disused|abandoned|(?:oneway|cycleway|sidewalk)(?::\w+)*"
    r"|(?:access|foot|bicycle|vehicle|motor_vehicle|motorcar)(?::forward|:backward)?"
)

# The usual speed of a car in town, in km/h, on each kind of road that is open to one.
_ROADS = {
    "motorway": 100,
    "trunk": 70,
    "primary": 50,
    "secondary": 45,
    "tertiary": 40,
    **dict.fromkeys(("motorway_link", "trunk_link"), 50),
    **dict.fromkeys(("primary_link", "secondary_link", "tertiary_link", "unclassified", "residential", "road"), 30),
    "service": 15,
    "living_street": 10,
}
_MOTORWAYS = {"motorway", "motorway_link"}
_FOR_BIKES = {"cycleway", "path", "track"}
_FOR_FEET = {"footway", "pedestrian", "steps", "corridor", "platform", "elevator", "bridleway", "crossing", "pier"}
# Any other kind, such as a busway, is open only to the modes that its tags name. These are not, even then.
_NO_WAYS = set(
    "construction proposed planned abandoned disused razed demolished no raceway via_ferrata rest_area services".split()
)

_OPEN = set(
    "yes designated official permissive public destination customers dismount discouraged optional_sidepath".split()
)
_UNSAID = {"", "unknown"}
_ONE_WAY = {
    **dict.fromkeys(("yes", "true", "1"), FORWARD),
    **dict.fromkeys(("-1", "reverse"), BACKWARD),
    **dict.fromkeys(("no", "false", "0", "alternating"), BOTH),
    # Its direction depends on the hour.
    "reversible": 0,
}

# The modes that a barrier stops unless its tags say otherwise. Any that is not listed stops cars, as a bollard does.
_BARRIERS = {
    **dict.fromkeys("yes wall fence hedge retaining_wall city_wall ditch".split(), (_WALK, _BIKE, _DRIVE)),
    **dict.fromkeys("stile turnstile full-height_turnstile kissing_gate".split(), (_BIKE, _DRIVE)),
    **dict.fromkeys(
        "no gate lift_gate swing_gate sliding_gate sliding_beam bump_gate hampshire_gate entrance arch sally_port kerb "
        "cattle_grid toll_booth border_control checkpoint height_restrictor spikes".split(),
        (),
    ),
}

_FERRY_SPEED, _WALKING_SPEED, _STEPS_SPEED, _OFF_ROAD_SPEED = 20, 5, 3, 15
_SPEED_LIMIT = re.compile(r"(\d{1,3})(?:\.\d+)? ?(mph|km/h)?")


def passes(tags: Tags) -> int:
    """The way's `Network.passes`, or 0 if nobody can use it."""
    kind = _kind(tags)
    is_closed = any(tags.get(key, "no") != "no" for key in ("disused", "abandoned", "impassable"))
    if kind is None or is_closed or tags.get("status") == "impassable":
        return 0
    bits = sum(_directions(tags, kind, mode) << 2 * mode for mode in (_WALK, _BIKE, _DRIVE))
    is_sealed = kind == "ferry" or kind in _MOTORWAYS or (kind in _ROADS and tags.get("tunnel") == "yes")
    return bits | NO_STOP if bits and is_sealed else bits


def speeds(tags: Tags) -> tuple[int, int, int]:
    """In km/h, for each mode; 0 stands for its usual speed."""
    kind = _kind(tags) or ""
    if kind == "ferry":
        return _FERRY_SPEED, _FERRY_SPEED, _FERRY_SPEED
    if kind == "steps":
        return _STEPS_SPEED, _STEPS_SPEED, 0
    drive = _ROADS.get(kind, _OFF_ROAD_SPEED)
    if limit := _SPEED_LIMIT.fullmatch(tags.get("maxspeed", "")):
        drive = min(round(int(limit[1]) * (1.609 if limit[2] == "mph" else 1)), 255) or drive
    return 0, _WALKING_SPEED if tags.get("bicycle") == "dismount" else 0, drive


def barred(tags: Tags) -> int:
    """The node's `Network.barriers`."""
    bits = 0
    for mode, keys in enumerate(_KEYS):
        allowed = _allows(tags, (*keys, "access"))
        if allowed is None:
            allowed = mode not in _BARRIERS.get(tags.get("barrier", "no"), (_DRIVE,)) and tags.get("locked") != "yes"
        bits |= (not allowed) << mode
    return bits


def _kind(tags: Tags) -> str | None:
    """None for what is no street, or not yet or no longer one, such as `highway=construction`."""
    if (kind := tags.get("highway")) is None:
        return next((value for key, value in OTHER_STREETS if tags.get(key) == value), None)
    return None if kind in _NO_WAYS else kind


def _allows(tags: Tags, keys: tuple[str, ...]) -> bool | None:
    """What the first of these keys that the way has says."""
    for key in keys:
        if (value := tags.get(key, "")) not in _UNSAID:
            return not _OPEN.isdisjoint(map(str.strip, value.split(";")))
    return None


def _is_for_motors(tags: Tags, kind: str) -> bool:
    return kind in _MOTORWAYS or tags.get("motorroad") == "yes"


def _has_sidewalk(tags: Tags) -> bool:
    sides = ("sidewalk", "sidewalk:both", "sidewalk:left", "sidewalk:right")
    return any(tags.get(side) in ("yes", "both", "left", "right") for side in sides)


def _is_usual(tags: Tags, kind: str, mode: int) -> bool:
    if mode == _DRIVE:
        if kind == "ferry":
            # One that names its passengers, and not cars, takes none.
            return "foot" not in tags and "bicycle" not in tags
        if kind == "track":
            return bool(_allows(tags, ("access",)))
        return kind in _ROADS and tags.get("service") != "emergency_access"
    if _is_for_motors(tags, kind):
        return mode == _WALK and _has_sidewalk(tags)
    return kind in _ROADS or kind in _FOR_BIKES or kind == "ferry" or (mode == _WALK and kind in _FOR_FEET)


def _directions(tags: Tags, kind: str, mode: int) -> int:
    if mode == _DRIVE and kind == "steps":
        return 0
    keys, usual = _KEYS[mode], _is_usual(tags, kind, mode)
    flow, directions = _flow(tags, kind, mode), 0
    for way, suffix in ((FORWARD, ":forward"), (BACKWARD, ":backward")):
        allowed = _allows(tags, tuple(name for key in keys for name in (key + suffix, key)))
        if allowed is None:
            # `access=yes` opens no footway to cars.
            allowed = usual and _allows(tags, ("access" + suffix, "access")) is not False
        elif mode == _BIKE and _is_for_motors(tags, kind):
            allowed = bool(_allows(tags, ("bicycle",)))
        if allowed and (flow & way or _allows(tags, tuple(key + suffix for key in keys))):
            directions |= way
    return directions


def _flow(tags: Tags, kind: str, mode: int) -> int:
    """The directions that one-way tagging leaves to the mode."""
    for key in _KEYS[mode]:
        if (own := _ONE_WAY.get(tags.get(f"oneway:{key}", ""))) is not None:
            return own
    if mode == _WALK or (mode == _BIKE and tags.get("bicycle") == "dismount"):
        # `oneway` is about vehicles, except where there are none, or all are aboard one.
        flow = _ONE_WAY.get(tags.get("oneway", ""), BOTH) if kind in ("steps", "ferry") else BOTH
        return {"forward": FORWARD, "backward": BACKWARD}.get(tags.get("conveying", ""), flow or BOTH)
    is_implied = kind == "motorway" or tags.get("junction") in ("roundabout", "circular")
    flow = _ONE_WAY.get(tags.get("oneway", ""), FORWARD if is_implied else BOTH)
    if mode == _BIKE:
        if tags.get("cycleway:both") in ("lane", "track") and "cycleway:both:oneway" not in tags:
            return BOTH
        for side in ("cycleway", "cycleway:left", "cycleway:right", "cycleway:both"):
            if tags.get(side, "").startswith("opposite"):
                return BOTH
            if tags.get(side) not in ("no", "separate"):
                flow |= _ONE_WAY.get(tags.get(f"{side}:oneway", ""), 0)
    return flow
