"""From conditions to the mask of the places that they hide."""

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from recoskq.data.columns import Array, numbered
from recoskq.data.places import Places
from recoskq.errors import listed, quoted
from recoskq.filters.conditions import ANY_VALUE, HOURS, Conditions, plain_value
from recoskq.kernels.layout import frozen
from recoskq.text import fold

if TYPE_CHECKING:
    from recoskq.hours import Hours
    from recoskq.live.layers import Stack


class Sifted(NamedTuple):
    hidden: Array
    warnings: tuple[str, ...]


class Sieve:
    """The conditions over places that never change, with the slow ones remembered."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self.column = functools.lru_cache(maxsize=16)(functools.partial(_column, places))
        hours = functools.cache(functools.partial(_hours, places))
        self.passing = functools.lru_cache(maxsize=8)(functools.partial(_passing, places, self.column, hours))

    @functools.cached_property
    def keys(self) -> dict[str, str]:
        """The keys of the attributes, and of terms like `diet:vegan=yes`, by their folded form."""
        tags = (term.partition("=")[0] for term in self._places.vocabulary.terms if "=" in term)
        attributes = self._places.attributes.keys.words if self._places.attributes else ()
        return {fold(key): key for key in (*attributes, *tags)}


def sift(stack: "Stack", conditions: Conditions) -> Sifted:
    places, warnings = stack.places, []
    by_place = conditions._replace(exclude=(), exclude_terms=())
    hidden = np.concatenate([~layer.sieve.passing(by_place) for layer in stack.layers])
    if conditions.area and hidden.all() and not conditions.area.holds(places.positions, places.planar).any():
        order = "" if places.planar else " A box has latitudes first, and GeoJSON and WKT have longitudes first."
        warnings.append(f"No place is in the area.{order}")
    warnings += _attribute_warnings(stack, conditions, bool(hidden.all()))
    ids = places.rows_of(conditions.exclude)
    hidden[list(ids.values())] = True
    for name in (name for name in conditions.exclude if name not in ids):
        hidden[rows := places.named(name, brands=True)] = True
        warnings += [] if len(rows) else [f"No place has the id or name {quoted(name)}, so it excludes nothing."]
    for label in conditions.exclude_terms:
        for term in (terms := places.vocabulary.spelled(label)):
            hidden[places.having(term)] = True
        if not terms:
            advice = "".join(f" Try {quoted(other)}." for other in places.vocabulary.look_alikes(label, 1))
            warnings.append(f"No place has the term {quoted(label)}, so it excludes nothing.{advice}")
    mask = hidden.view(np.uint8)
    return Sifted(frozen(mask if stack.removed is None else mask | stack.removed), tuple(warnings))


def _attribute_warnings(stack: "Stack", conditions: Conditions, hides_all: bool) -> Iterator[str]:
    sieves = [layer.sieve for layer in stack.layers] if conditions.where or conditions.open_at else []
    keys = {folded: key for sieve in sieves for folded, key in sieve.keys.items()}
    for key in [key for key, _ in conditions.where] + [HOURS] * bool(conditions.open_at):
        if fold(key) not in keys:
            yield f"No place has the attribute {quoted(key)}. There are: {listed(keys.values()) or 'none'}."
        elif hides_all and key != HOURS and (values := sieves[0].column(key).values):
            yield f"No place passes the filters. The values of {quoted(key)} are: {listed(map(quoted, values), 8)}."


class _Column(NamedTuple):
    """An attribute: its distinct values, and for each row that has one, that value's number."""

    rows: Array
    values: list[str]
    codes: Array


def _column(places: Places, key: str) -> _Column:
    if not (attributes := places.attributes):
        return _Column(np.empty(0, np.intp), [], np.empty(0, np.intp))
    rows, values = attributes.column(*(other for other in attributes.keys.words if fold(other) == fold(key)))
    return _Column(rows, *numbered(values))


def _hours(places: Places) -> "Hours":
    from recoskq.hours import Hours

    return Hours(places)


def _passing(
    places: Places,
    column_of: Callable[[str], _Column],
    hours: Callable[[], "Hours"],
    conditions: Conditions,
) -> Array:
    area, where, _, _, open_at, keep_unknown = conditions
    passing = area.holds(places.positions, places.planar) if area else np.ones(len(places), bool)
    for key, wanted in where:
        passing &= _having(places, column_of(key), fold(key), wanted)
    if open_at:
        from recoskq.hours import CLOSED, OPEN

        states = hours().states(open_at)
        passing &= states != CLOSED if keep_unknown else states == OPEN
    return passing


def _having(places: Places, column: _Column, key: str, wanted: frozenset[str]) -> Array:
    """Whether each place has one of these values, in its attribute or in a term."""

    def is_wanted(value: str) -> bool:
        return ANY_VALUE in wanted or not wanted.isdisjoint(map(plain_value, (value, *value.split(";"))))

    having = np.zeros(len(places), bool)
    having[column.rows[np.fromiter(map(is_wanted, column.values), bool)[column.codes]]] = True
    for number, term in enumerate(places.vocabulary.terms):
        of_term, equals, value = term.partition("=")
        if equals and fold(of_term) == key and is_wanted(value):
            having[places.having(number)] = True
    return having
