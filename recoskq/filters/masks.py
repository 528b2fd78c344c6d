"""From filters to the mask of the places that they hide."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.errors import QueryError, listed, quoted
from recoskq.filters.columns import columns_of, missing_attribute, not_numbers, yes_or_no_keys
from recoskq.kernels.layout import frozen
from recoskq.live.layers import Stack
from recoskq.query.options import Filters


class Mask(NamedTuple):
    """`hidden` is 1 for each place that is removed or filtered out. It may be empty if there is none."""

    hidden: Array
    warnings: tuple[str, ...]


def mask_of(stack: Stack, filters: Filters) -> Mask:
    places, warnings = stack.places, []
    by_place = filters._replace(exclude=None, exclude_terms=None)
    yes_or_no = yes_or_no_keys(stack, filters)
    hidden = np.concatenate([~columns.passing(by_place, yes_or_no) for columns in columns_of(stack)])
    if filters.area and hidden.all() and not filters.area.holds(places.positions, places.planar).any():
        order = "" if places.planar else " A box has latitudes first, and GeoJSON and WKT have longitudes first."
        warnings.append(f"No place is in the area.{order}")
    warnings += _attribute_warnings(stack, filters, bool(hidden.all()))
    ids = places.rows_of(filters.exclude or ())
    hidden[list(ids.values())] = True
    for name in (name for name in filters.exclude or () if name not in ids):
        hidden[rows := places.named(name, brands=True)] = True
        warnings += [] if len(rows) else [f"No place has the id or name {quoted(name)}, so it excludes nothing."]
    for label in filters.exclude_terms or ():
        for term in (terms := places.vocabulary.spelled(label)):
            hidden[places.having(term)] = True
        if not terms:
            advice = "".join(f" Try {quoted(other)}." for other in places.vocabulary.look_alikes(label, 1))
            warnings.append(f"No place has the term {quoted(label)}, so it excludes nothing.{advice}")
    mask = hidden.view(np.uint8)
    return Mask(frozen(mask if stack.removed is None else mask | stack.removed), tuple(warnings))


def _attribute_warnings(stack: Stack, filters: Filters, hides_all: bool) -> Iterator[str]:
    for condition in filters.where or ():
        key, (plain, _, limits) = condition.key, condition.parted()
        if missing := missing_attribute(stack, key):
            yield missing
            continue
        is_text, texts = not_numbers(stack, key) if limits and not plain else (False, None)
        if is_text and hides_all:
            raise QueryError(f"where cannot compare with a number: {texts}. Give the values that it may have instead.")
        if texts:
            yield f"{texts}. Those places fail the comparison."
        if hides_all and (values := columns_of(stack)[0].attribute(key).values):
            yield f"No place passes the filters. The values of {quoted(key)} are: {listed(map(quoted, values), 8)}."
    if filters.open_at:
        from recoskq.hours import HOURS

        yield from filter(None, [missing_attribute(stack, HOURS)])
