"""Tables with a column for each OpenStreetMap tag, as OSMnx, Overpass and QuackOSM give."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from recoskq_osm import KINDS, Description, describe, is_kind
from recoskq_tables.cells import values_of
from recoskq_tables.dates import year_first
from recoskq_tables.positions import Mask
from recoskq_tables.sparse import converted, has_sparse, records_of
from recoskq_tables.titles import key_of, ranked

_MAIN_KEYS = ("amenity", "shop", "tourism", "leisure", "historic")
_TRADES = ("craft", "healthcare")
_OTHER_KEYS = set(KINDS) - {*_MAIN_KEYS, *_TRADES, "information"}
_TYPES = {"node", "way", "relation"}
_MARKS = ("osmid", "osm_id", "osm_type", "@id", "element", "element_type")
_DATES = ("start_date", "opening_date", "end_date")
_TAG_VALUE = re.compile(r"[a-z0-9_;:]+")


def is_export(titles: Sequence[str], values: Mapping[str, list[Any]]) -> bool:
    """Whether the columns are tags. A spreadsheet's own "amenity" or "shop" holds other things than tags do."""
    keys = set(map(key_of, titles))
    # Other keys, such as `building` and `natural`, are usual titles too. They count only with the values of places.
    sights = [is_kind(f"{key}={value}") for key in _OTHER_KEYS if key in titles for value in values[key]]
    if keys & {"keywords", "keyword"} or not (any(sights) or {*_MAIN_KEYS, *_TRADES} & set(titles)):
        return False
    has_categories = bool(set().union(*ranked("keywords", titles)[:2]) - {"type", "cuisine", "amenity"})
    if set(_MARKS) & set(titles) or (values.get("type") and set(map(str, values["type"])) <= _TYPES):
        return bool(set(_MAIN_KEYS) & set(titles)) or not has_categories
    kinds = [str(value) for key in _MAIN_KEYS if key in titles for value in values[key]]
    tag_like = sum(bool(_TAG_VALUE.fullmatch(kind)) and kind not in ("yes", "no") for kind in kinds)
    return (tag_like > len(kinds) / 2 if kinds else bool(sights) and all(sights)) and not has_categories


def id_columns(titles: Sequence[str]) -> list[str]:
    """A node and a way may have one number, so an id needs both the kind of object and the number."""
    for pair in (("element_type", "osmid"), ("element_ty", "osmid"), ("element", "id"), ("osm_type", "osm_id")):
        if set(pair) <= set(titles):
            return list(pair)
    return []


def described(columns: Mapping[str, Any]) -> tuple[list[Description | None], dict[str, Mask]]:
    """Each row's place, and the rows that have none, by reason."""
    outcomes = [describe(tags) or "no kind of place" for tags in _tags(columns)]
    reasons = [each if isinstance(each, str) else "" for each in outcomes]
    unusable = {reason: np.array([each == reason for each in reasons]) for reason in dict.fromkeys(reasons) if reason}
    return [None if isinstance(each, str) else each for each in outcomes], unusable


def _tags(columns: Mapping[str, Any]) -> Iterable[dict[str, str]]:
    """The filled cells of each row."""
    cells = {title: converted(column, values_of) for title, column in columns.items()}
    for title in cells.keys() & _DATES:
        cells[title] = converted(cells[title], lambda dates: list(map(year_first, dates)))
    if has_sparse(cells.values()):
        return records_of(cells, len(next(iter(cells.values()))))
    return (dict(itertools.compress(zip(cells, row, strict=True), row)) for row in zip(*cells.values(), strict=True))
