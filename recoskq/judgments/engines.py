"""Searches under any settings. Unlike a timed study, it shares an engine, and so understands each keyword once."""

from collections.abc import Mapping
from typing import Any

from recoskq.answer import Answer
from recoskq.engine import Engine
from recoskq.errors import QueryError, RecoskqError, quoted
from recoskq.evaluation.factors import OPTIONS, PARTS
from recoskq.evaluation.queries import Query
from recoskq.evaluation.units import Unit


class Engines:
    """`unit` gives the places and the plugins. Configurations with the same parts are neighbours, so one is kept."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._last: tuple[dict[str, Any], Engine] | None = None

    def search(self, settings: Mapping[str, Any], query: Query) -> Answer:
        parts = {part: settings[part] for part in PARTS}
        if self._last is None or self._last[0] != parts:
            self._last = parts, Engine(self._unit.places, plugins=self._unit.plugins, **parts)
        try:
            return self._last[1].search(query.keywords, **query.position, **{name: settings[name] for name in OPTIONS})
        except RecoskqError as error:
            raise QueryError(f"At the query {quoted(query.id)}: {error}") from error
