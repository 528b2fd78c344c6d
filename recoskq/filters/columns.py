"""What filters and preferences read of each layer of places. It is worked out once, since a layer never changes."""

import datetime
import functools
from collections import defaultdict
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.errors import listed, quoted
from recoskq.filters.attributes import Attribute, asks_yes_or_no
from recoskq.filters.fame import fame_of
from recoskq.kernels.layout import frozen
from recoskq.live.layers import Layer, Stack
from recoskq.query.options import Filters
from recoskq.text import fold

if TYPE_CHECKING:
    from recoskq.hours import Hours


class LayerColumns:
    """The attributes, hours and fame of one layer's places, and the results of the latest filters on them."""

    def __init__(self, places: Places) -> None:
        self._places = places
        # The keys of the attributes and of terms like `diet:vegan=yes`, by their folded form.
        self.keys = {fold(key): key for key in (places.attributes.keys.words if places.attributes else ())}
        terms = defaultdict(list)
        for number, term in enumerate(places.vocabulary.terms):
            key, equals, _ = term.partition("=")
            if equals:
                self.keys[fold(key)] = key
                terms[fold(key)].append(number)
        self.attribute = functools.lru_cache(maxsize=16)(lambda key: Attribute(places, key, terms.get(fold(key), [])))
        self.passing = functools.lru_cache(maxsize=8)(self._passing)

    @functools.cached_property
    def fame(self) -> Array:
        return fame_of(self._places)

    @functools.cached_property
    def hours(self) -> "Hours":
        from recoskq.hours import Hours

        return Hours(self._places)

    def _passing(self, filters: Filters, yes_or_no: frozenset[str]) -> Array:
        """Whether each place passes the area, the conditions and the opening time."""
        places = self._places
        passing = filters.area.holds(places.positions, places.planar) if filters.area else np.ones(len(places), bool)
        for condition in filters.where or ():
            passing &= self.attribute(condition.key).passing(condition, condition.key in yes_or_no)
        if filters.open_at:
            from recoskq.hours import CLOSED, OPEN

            states = self.hours.states(filters.open_at)
            passing &= states != CLOSED if filters.keep_unknown else states == OPEN
        return passing


_columns = WeakKeyDictionary[Layer, LayerColumns]()


def columns_of(stack: Stack) -> list[LayerColumns]:
    return [_columns.get(layer) or _columns.setdefault(layer, LayerColumns(layer.places)) for layer in stack.layers]


def open_spans(
    stack: Stack, rows: Array, day: datetime.date, latest: int, keeps_unknown: bool
) -> tuple[Array, Array, Array]:
    """`Hours.spans`, for rows of any layer."""
    if len(columns := columns_of(stack)) == 1:
        return columns[0].hours.spans(rows, day, latest, keeps_unknown)
    starts, stops, spans = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32), np.empty((0, 2))
    for layer, own in zip(stack.layers, columns, strict=True):
        inside = (layer.first <= rows) & (rows < layer.first + len(layer.places))
        first, last, more = own.hours.spans(rows[inside] - layer.first, day, latest, keeps_unknown)
        starts[inside], stops[inside], spans = first + len(spans), last + len(spans), np.concatenate([spans, more])
    return starts, stops, frozen(spans)


def yes_or_no_keys(stack: Stack, filters: Filters) -> frozenset[str]:
    """The keys that are asked for a yes or a no, and hold such answers. One layer's values are too few to tell."""
    keys = [condition.key for condition in filters.where or () if asks_yes_or_no(condition)]
    return frozenset(key for key in keys if all(each.attribute(key).is_yes_or_no for each in columns_of(stack)))


def rows_having(stack: Stack, key: str) -> Array:
    """The places that have a value for the key, as an attribute or in a term such as `wheelchair=no`."""
    layers = zip(stack.layers, columns_of(stack), strict=True)
    return np.concatenate([layer.first + columns.attribute(key).rows for layer, columns in layers])


def missing_attribute(stack: Stack, key: str) -> str | None:
    """A sentence that says so, if no place has the attribute."""
    columns = columns_of(stack)
    if any(fold(key) in each.keys for each in columns):
        return None
    keys = {folded: other for each in columns for folded, other in each.keys.items()}
    return f"No place has the attribute {quoted(key)}. There are: {listed(keys.values()) or 'none'}."


def not_numbers(stack: Stack, key: str) -> tuple[bool, str | None]:
    """Whether most of the attribute's values are not numbers, and if any are not, words that say so."""
    attributes = [each.attribute(key) for each in columns_of(stack)]
    counts, examples = zip(*(attribute.texts for attribute in attributes), strict=True)
    total, shown = sum(len(attribute.rows) for attribute in attributes), [text for some in examples for text in some]
    words = (
        f"{sum(counts):,} of the {total:,} values of {quoted(key)} are not numbers, such as {quoted(shown[0])}"
        if shown
        else None
    )
    return 2 * sum(counts) > total, words
