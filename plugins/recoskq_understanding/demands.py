"""Turns counts, conditions and preferences into the fields of wishes, as far as the data can check them."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from recoskq import Places, fold
from recoskq.toolkit import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, MAX_QUALITIES
from recoskq_understanding.draft import Draft, Stop
from recoskq_understanding.spans import Span

DECIMAL = re.compile(r"\d[.,]\d")

_YES = ["yes", "only"]

# For each condition: the attributes that may tell, and the values that satisfy it.
_CONDITIONS = {
    "wheelchair": (("wheelchair", "wheelchair_accessible", "accessible"), ["yes", "designated"]),
    "outdoor": (("outdoor_seating", "terrace"), [*_YES, "terrace", "garden", "patio", "sidewalk", "rooftop", "summer"]),
    "wifi": (("internet_access", "wifi"), ["wlan", "wifi", "yes", "free"]),
    "dogs": (("dog", "dogs", "dog_friendly", "dogs_allowed", "pets"), ["yes", "leashed", "unleashed"]),
    "free": (("fee", "price"), ["no", "0", "free", "donation"]),
    "cards": (("payment:cards", "payment:credit_cards", "payment:debit_cards", "payment:visa"), _YES),
    "takeaway": (("takeaway",), _YES),
    "changing": (("changing_table",), _YES),
    "vegan": (("diet:vegan", "vegan"), _YES),
    "vegetarian": (("diet:vegetarian", "vegetarian"), _YES),
    "glutenfree": (("diet:gluten_free", "gluten_free"), _YES),
    "halal": (("diet:halal", "halal"), _YES),
}

# For each preference: the numeric attributes that may tell, with a minus if less is better.
_PREFERENCES = {
    "cheap": ("-price", "-price_level", "-price_range", "-average_price", "-cost", "-prix", "-precio", "-preis"),
    "best": ("rating", "average_rating", "score", "note", "valoracion", "puntuacion", "bewertung", "stars"),
    "famous": ("popularity",),
}
_SIGNS_OF_FAME = ("fame", "wikipedia", "wikidata", "heritage")

# Who asks for the best or the cheapest will walk further for it than equal weights allow.
_CHOOSY = (1, 1, 4)


def apply_count(draft: Draft, span: Span) -> None:
    for stop in draft.pointed_at(span):
        stop.fields["count"] = int(min(max(span.number, 1), MAX_KEYWORDS))


def apply_condition(draft: Draft, span: Span) -> None:
    keys, values = _CONDITIONS.get(span.role.partition(":")[2], ((), []))

    def require(stop: Stop, rows: NDArray[np.int32]) -> bool:
        counts = {key: _count_having(draft.context.places, key, rows) for key in keys}
        if is_checked := any(counts.values()):
            stop.fields.setdefault("where", {})[max(counts, key=counts.__getitem__)] = values
            if _is_askable(stop, span, "or_described") and draft.context.places.has_descriptions:
                stop.fields.setdefault("or_described", []).append(span.text)
        return is_checked

    _for_each_stop(draft, span, require)


def apply_preference(draft: Draft, span: Span) -> None:
    places, kind = draft.context.places, span.role.partition(":")[2]

    def prefer(stop: Stop, rows: NDArray[np.int32]) -> bool:
        usable = [key for key in _PREFERENCES[kind] if _count_having(places, key.lstrip("-"), rows, numeric=True)]
        if not usable and kind != "cheap" and any(_count_having(places, key, rows) for key in _SIGNS_OF_FAME):
            usable = ["fame"]
        # A wish has one preference, so a second goes unchecked.
        if is_used := bool(usable) and stop.fields.setdefault("prefer", usable[0]) == usable[0]:
            draft.options["weights"] = _CHOOSY
        return is_used

    _for_each_stop(draft, span, prefer)


def _for_each_stop(draft: Draft, span: Span, apply: Callable[[Stop, NDArray[np.int32]], bool]) -> None:
    for stop in draft.pointed_at(span):
        if len(rows := draft.rows_of(stop)) and not (apply(stop, rows) or _ask_descriptions(draft, span, stop, rows)):
            draft.unchecked.append(f'"{span.text}" for "{stop.keyword}"')


def _ask_descriptions(draft: Draft, span: Span, stop: Stop, rows: NDArray[np.int32]) -> bool:
    """Make the demand a quality of the wish, if descriptions tell. They all praise their place, so none is the best."""
    is_askable = span.role != "p:best" and _is_askable(stop, span, "qualities")
    if is_told := is_askable and draft.context.relevance([span.text], rows) is not None:
        stop.fields["qualities"] = [*stop.fields.get("qualities", ()), span.text]
    return is_told


def _is_askable(stop: Stop, span: Span, field: str) -> bool:
    """A vector cannot compare numbers, so descriptions are not asked about "at least 4.5"."""
    has_room = len(stop.fields.get(field, ())) < MAX_QUALITIES and len(span.text) <= MAX_KEYWORD_LENGTH
    return has_room and not DECIMAL.search(span.text)


def _count_having(places: Places, key: str, rows: NDArray[np.int32], numeric: bool = False) -> int:
    """How many of these places have the attribute, or a term with that key. `numeric` asks for mostly numbers."""
    having, values = places.values_of(key)
    is_number = [any(map(str.isdigit, value)) or fold(value) == "free" for value in values[:200]]
    if numeric and 2 * sum(is_number) <= len(is_number):
        return 0
    terms = (
        ()
        if numeric
        else (
            n
            for n, term in enumerate(places.vocabulary.terms)
            if "=" in term and fold(term.partition("=")[0]) == fold(key)
        )
    )
    return int(np.isin(rows, np.concatenate([having, *map(places.having, terms)])).sum())
