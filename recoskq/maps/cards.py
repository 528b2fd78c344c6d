"""What a visitor needs in order to find a place and get in, whatever the data calls those attributes."""

import datetime
import re
from collections.abc import Iterable, Mapping
from typing import Any

from recoskq.data.address_columns import address_of
from recoskq.data.places import Place
from recoskq.hours import CLOSED, OPEN, UNKNOWN, Changes, changes_of
from recoskq.hours_syntax.states import DAY, HOUR, state_at

# Each attribute's titles, in lower case and with only their letters. The earlier one is preferred.
_TITLES = {
    "floor": ("addrfloor", "floor", "level", "etage", "planta"),
    "website": ("website", "contactwebsite", "url", "homepage", "web", "weburl", "siteweb", "websites"),
    "phone": ("phone", "contactphone", "telephone", "tel", "telefono", "telefon", "phones"),
    "wheelchair": ("wheelchair", "wheelchairaccessible", "accessible"),
}
_ACCESS = {
    **dict.fromkeys(("yes", "designated", "true", "1"), "yes"),
    **dict.fromkeys(("no", "false", "0"), "no"),
    "limited": "limited",
}
_STATES = {OPEN: "open", CLOSED: "closed", UNKNOWN: "unknown"}

# Only web addresses become links, since another scheme could run a script.
_WEB_ADDRESS = re.compile(r"(https?://)?([\w-]+\.)+[^\W\d_]{2,}(:\d+)?([/?#]\S*)?", re.IGNORECASE)
_ONE_DAY = datetime.timedelta(days=1)


def card_of(place: Place) -> dict[str, str | None]:
    """The place's `address`, `floor`, `website`, `phone` and `wheelchair` access. Each may be None."""
    attributes = place.attributes
    found = {fact: attributes.get(key_for(fact, attributes) or "", "").strip() for fact in _TITLES}
    street, town = address_of(attributes)
    link = _WEB_ADDRESS.fullmatch(re.split(r"[;\s]", found["website"][:2000])[0])
    return {
        "address": ", ".join(filter(None, [street, "" if town in street else town])) or None,
        "floor": found["floor"] or None,
        "website": link[0] if link and link[1] else link and f"https://{link[0]}",
        "phone": found["phone"].partition(";")[0] or None,
        "wheelchair": _ACCESS.get(found["wheelchair"].lower()),
    }


def key_for(fact: str, keys: Iterable[str]) -> str | None:
    """Which of these attributes holds the fact."""
    titles = {re.sub("[^a-z0-9]", "", key.lower()): key for key in keys}
    return next((titles[title] for title in _TITLES[fact] if title in titles), None)


def wheelchair_condition(keys: Iterable[str]) -> Mapping[str, list[str]] | None:
    """The `where` that leaves the places that a wheelchair can enter, if these attributes tell."""
    key = key_for("wheelchair", keys)
    return {key: ["designated", "yes"]} if key else None


def hours_at(place: Place, time: datetime.datetime) -> dict[str, Any] | None:
    """The place's `state` at a local time, and the minutes between which it is `open` on that `day`. None if unknown.

    A night belongs to the day on which it begins, so a span may end after minute 1,440.
    """
    day, minute = time.date(), time.hour * HOUR + time.minute
    today = changes_of(place, day)
    spans = _open_spans(today)
    if not spans and any(state == UNKNOWN for _, state in today):
        return None
    if spans and spans[0][0] == 0 and spans[0][1] <= minute and changes_of(place, day - _ONE_DAY)[-1][1] == OPEN:
        del spans[0]
    if spans and spans[-1][0] > 0 and spans[-1][1] == DAY:
        spans[-1][1] += sum(end for start, end in _open_spans(changes_of(place, day + _ONE_DAY)) if not start) % DAY
    return {"day": day.isoformat(), "open": spans, "state": _STATES[state_at(today, minute)]}


def _open_spans(changes: Changes) -> list[list[int]]:
    ends = [*(minute for minute, _ in changes[1:]), DAY]
    return [[start, end] for (start, state), end in zip(changes, ends, strict=True) if state == OPEN]
