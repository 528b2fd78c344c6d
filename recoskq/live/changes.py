"""A batch of changes to a running engine, and its net effect on the places and the streets."""

import itertools
import math
import numbers
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple, Self

from recoskq.data.columns import Array
from recoskq.data.intake import NAME_WORDS
from recoskq.data.joined_ids import JOINED_IDS, as_attribute, ids_in
from recoskq.data.place_columns import Columns
from recoskq.data.places import Place, Places
from recoskq.errors import DataError, QueryError, quoted
from recoskq.geometry.origin import checked_position
from recoskq.geometry.street_change import StreetChange
from recoskq.live.turns import short_turns
from recoskq.space import arguments_of

_ID = re.compile("[^\0\ud800-\udfff]+")


class Effect(NamedTuple):
    gone: list[int]
    gone_terms: Counter[str]
    added: Places | None


class _JoinedIds:
    """Follows the ids of joined places through a batch. `own_ids` maps each id to its place's own.

    Removing a place and adding it again is how it is edited, so it keeps the ids that the batch gives no other place.
    """

    def __init__(self, own_ids: dict[str, str], steps: Iterable[tuple[str, str, Any]]) -> None:
        self.own_ids, self._new_ids = own_ids, {id_ for verb, id_, _ in steps if verb == "add"}
        self._former_ids: dict[str, tuple[str, ...]] = {}

    def removed(self, place: Place) -> None:
        if further := ids_in(place.attributes):
            ids = [id_ for id_ in (place.id, *further) if self.own_ids.get(id_, place.id) == place.id]
            self.own_ids |= {id_: id_ for id_ in ids}
            self._former_ids |= dict.fromkeys(ids, tuple(ids))

    def added(self, place: Place) -> Place:
        if former := self._former_ids.get(place.id):
            further = [id_ for id_ in former if id_ not in self._new_ids and self.own_ids[id_] == id_]
            place.attributes[JOINED_IDS] = as_attribute(further)
            self.own_ids |= dict.fromkeys(further, place.id)
        return place


class Changes:
    """A batch of changes to places and streets, from `Engine.changes`.

    They are made in order and all together. If one is faulty, none is made.
    """

    def __init__(self, planar: bool, make: Callable[["Changes"], None]) -> None:
        self._planar, self._axes = planar, arguments_of(planar)
        self._steps: list[tuple[str, str, Any]] = []
        self._streets: list[StreetChange] = []
        self._make, self._is_open = make, False

    def __enter__(self) -> Self:
        self._steps, self._streets, self._is_open = [], [], True
        short_turns.begin()
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self._is_open = False
        try:
            if failure is None:
                self._make(self)
        finally:
            short_turns.end()

    def add(
        self,
        id: str,
        terms: Iterable[str],
        *,
        lat: float | None = None,
        lon: float | None = None,
        x: float | None = None,
        y: float | None = None,
        name: str | None = None,
        attributes: Mapping[str, object] | None = None,
    ) -> None:
        """Add a new place, under an id that no place has."""
        position = dict(zip(self._axes, self._position(id, lat, lon, x, y), strict=True))
        if attributes is not None and not isinstance(attributes, Mapping):
            raise DataError(f"The attributes of {quoted(id)} must be a dictionary, not {quoted(attributes)}.")
        described: dict[str, Any] = {**position, "attributes": dict(attributes or {})}
        self._step("add", id, Place(str(id), name, _terms(id, terms), **described))

    def move(
        self,
        id: str,
        *,
        lat: float | None = None,
        lon: float | None = None,
        x: float | None = None,
        y: float | None = None,
    ) -> None:
        """Move a place to a new position."""
        self._step("move", id, self._position(id, lat, lon, x, y))

    def retag(self, id: str, terms: Iterable[str]) -> None:
        """Replace a place's terms."""
        self._step("retag", id, _terms(id, terms))

    def remove(self, id: str) -> None:
        """Remove a place."""
        self._step("remove", id, None)

    def reweight_street(self, street: str, factor: float) -> None:
        """Count a street, given by its id or name, as `factor` times its own length. 1 restores it."""
        self._refuse_if_closed()
        if not (isinstance(street, str) or hasattr(street, "__index__")):
            raise QueryError(f"{quoted(street)} is not a street. Give its id or its name.")
        if not isinstance(factor, numbers.Real) or not (0 < factor < 1e300 or factor == math.inf):
            raise QueryError(
                f"Cannot reweight {quoted(street)} by {quoted(factor)}. Give a number above 0, below 1e300."
            )
        self._streets.append(StreetChange(str(street), float(factor)))

    def close_street(self, street: str) -> None:
        """Close a street, given by its id or name."""
        self.reweight_street(street, math.inf)

    def _position(self, id_: object, lat: Any, lon: Any, x: Any, y: Any) -> tuple[float, float]:
        try:
            return checked_position(self._planar, lat, lon, x, y)
        except QueryError as error:
            raise DataError(f"The place {quoted(id_)} cannot be placed. {error}") from None

    def _step(self, verb: str, id_: object, value: object) -> None:
        self._refuse_if_closed()
        if not (isinstance(id_, str) or hasattr(id_, "__index__")) or not _ID.fullmatch(str(id_)):
            raise DataError(f"Cannot {verb} the place {quoted(id_)}. Give its id, as a string of valid text.")
        self._steps.append((verb, str(id_), value))

    def _refuse_if_closed(self) -> None:
        if not self._is_open:
            raise QueryError("Changes are made only inside a block. Write: with engine.changes() as changes: ...")

    def effects(self, places: Places) -> tuple[Effect, list[StreetChange]]:
        """What the batch does to these places, and to the streets."""
        rows = places.rows_of(list(dict.fromkeys(id_ for _, id_, _ in self._steps)))
        found = {row: places[row] for row in rows.values()}
        now = {place.id: place for place in found.values()}
        gone_terms = Counter(itertools.chain.from_iterable(place.terms for place in now.values()))
        joined = _JoinedIds({id_: found[row].id for id_, row in rows.items()}, self._steps)
        for verb, given, value in self._steps:
            id_ = joined.own_ids.get(given, given)
            if (id_ in now) == (verb == "add"):
                fault = "there is one already. Give another id" if id_ in now else "there is none. Check the id"
                raise DataError(f"Cannot {verb} the place {quoted(given)}: {fault}. No change of this batch was made.")
            if verb == "add":
                now[id_] = joined.added(value)
            elif verb == "remove":
                joined.removed(now.pop(id_))
            elif verb == "retag":
                now[id_].terms = value
                # The new terms are real ones, even if they are words of the place's name.
                now[id_].attributes.pop(NAME_WORDS, None)
            elif self._planar:
                now[id_].x, now[id_].y = value
            else:
                now[id_].lat, now[id_].lon = value
        return Effect(list(found), gone_terms, self._places(list(now.values()))), self._streets

    def _places(self, new: list[Place]) -> Places | None:
        if not new:
            return None
        columns = Columns.of(
            list(map(attrgetter(*self._axes), new)),
            [place.terms for place in new],
            [place.id for place in new],
            [place.name or "" for place in new],
            [place.attributes for place in new],
        )
        return Places.of_columns(columns, self._planar)


def refuse_if_misplaced(added: Places, extent: Array) -> None:
    """Refuse a place far outside the extent that would be inside with its coordinates swapped, or that is at 0,0."""

    def is_inside(positions: Array, margin: float) -> Any:
        return ((positions >= extent[0] - margin) & (positions <= extent[1] + margin)).all(axis=1)

    is_missing: Any = ~added.positions.any(axis=1)
    is_suspect = is_missing | is_inside(added.positions[:, ::-1], 0.05)
    for row in (~is_inside(added.positions, 1.0) & is_suspect).nonzero()[0][:1]:
        (lat, lon), fault = added.positions[row], "like a missing position" if is_missing[row] else "swapped"
        raise DataError(
            f"The place {quoted(added.ids[row])} at lat={lat:.12g}, lon={lon:.12g} is far from all others, and looks "
            f"{fault}. No change was made. Correct it, or in Python insist with changes(allow_far=True)."
        )


def _terms(id_: object, terms: Any) -> list[str]:
    if isinstance(terms, str | bytes) or not hasattr(terms, "__iter__"):
        raise DataError(f"The terms of {quoted(id_)} must be a list, such as ['cafe', 'park'], not {quoted(terms)}.")
    return list(terms)
