"""Answers a request's searches. Each gets a little time first, and moves to a slower lane if it proves hard."""

import asyncio
import dataclasses
import re
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

from fastapi import HTTPException
from pydantic_core import to_json
from starlette.responses import Response

from recoskq.answer import Answer
from recoskq.errors import QueryError, RecoskqError, listed, quoted
from recoskq.parts.registry import Registry
from recoskq.parts.specs import parse_spec
from recoskq.web.backends import Backends
from recoskq.web.failures import for_visitors, is_fault_of_server, without_folders
from recoskq.web.instant_searches import InstantSearches
from recoskq.web.lanes import Lanes
from recoskq.web.queries import Group, Labelled, Output, Query, Row
from recoskq.web.settings import Settings
from recoskq.web.validation import checked

Result = TypeVar("Result")

MEDIA_TYPES = {
    "geojson": "application/geo+json",
    "gpx": "application/gpx+xml",
    "csv": "text/csv",
    "ics": "text/calendar",
}

_USUAL_TIME = 2.0
_NUMBER_OR_TRUTH = re.compile(r"[-+]?(inf|\d+(\.\d+)?(e-?\d+)?)|true|false", re.IGNORECASE)

# An instant search may run for this many seconds on the event loop itself, where it costs a quarter less.
_INSTANT = 0.001

# A search goes to the hard lane if it needs more than these seconds, or more steps than these to order its routes. The
# time limit does not cover matching new words, so a query with more words than these goes to the wordy lane.
_QUICK_TIME, _QUICK_WORDS, _QUICK_ORDERING = 0.02, 8, 1 << 15


class Searcher:
    def __init__(self, backends: Backends, lanes: Lanes, settings: Settings) -> None:
        self._backends, self._lanes, self._max_time = backends, lanes, settings.max_time
        self._instant = InstantSearches()
        self._defaults: dict[str, Any] = {"scale": settings.scale, "time_limit": min(_USUAL_TIME, settings.max_time)}

    async def answer(self, query: Query | Group, write: Callable[[Answer], Result]) -> Result:
        if (query.time_limit or 0) > self._max_time:
            raise QueryError(f"time_limit={query.time_limit:g} is past this server's limit of {self._max_time:g} s.")
        engine, result = self._backends[query.backend], None
        if query.cost is not None:
            _check_cost(engine.registry, query.cost)
        if self._instant.includes(engine, query):
            result = self._within(_INSTANT, query, write)
        if not result:
            lane = self._lanes.quick if query.words <= _QUICK_WORDS else self._lanes.wordy
            result = await lane.run(self._within, _QUICK_TIME, query, write)
        if not result:
            result = await self._lanes.hard.run(lambda: write(self._search(query, self._max_time)[0]))
        self._instant.note(engine, query)
        return result

    def _within(self, seconds: float, query: Query | Group, write: Callable[[Answer], Result]) -> Result | None:
        answer, cut_short = self._search(query, seconds)
        ordering = sum(1 << len(group.places) for group in (answer, *answer.alternatives))
        return None if cut_short or ordering > _QUICK_ORDERING else write(answer)

    def _search(self, query: Query | Group, seconds: float) -> tuple[Answer, bool]:
        """The answer within these seconds, and whether the request's own time limit may give a better one."""
        engine, arguments = self._backends[query.backend], self._defaults | query.arguments()
        search = engine.search_group if isinstance(query, Group) else engine.search
        start, limit = perf_counter(), arguments.pop("time_limit")
        answer = search(**arguments, time_limit=min(limit, seconds))
        late = seconds < limit and perf_counter() - start >= seconds
        groups = (answer, *answer.alternatives)
        proved = all(group.status == "optimal" for group in groups) and len(groups) == arguments.get("top", 1)
        # The query that is shown must not have the lane's time limit, which the request never gave.
        options = dataclasses.replace(answer.query.options, time_limit=query.time_limit)
        for group in groups:
            group.query = dataclasses.replace(group.query, options=options)
        answer.warnings[:] = map(without_folders, answer.warnings)
        return answer, late and not proved

    async def batch(self, rows: list[Any]) -> list[dict[str, Any]]:
        """Rows take their turns among other requests. A row that fails is reported in its place."""
        results, deadline = [], perf_counter() + 2 * self._max_time
        for given in rows:
            id_ = None
            try:
                id_ = checked(Labelled, given).id
                row = checked(Row, given)
                if perf_counter() > deadline:
                    raise QueryError("The batch ran out of time before this query. Send it again.")
                result = await self.answer(row, Answer.to_dict)
            except HTTPException as refused:
                result = {"status": "error", "error": refused.detail}
            except RecoskqError as error:
                if is_fault_of_server(error):
                    raise
                result = {"status": "error", "error": for_visitors(str(error))}
            results.append({"id": id_, **result})
            await asyncio.sleep(0)
        return results


def _check_cost(parts: Registry, spec: str) -> None:
    """A request may choose an installed cost and give it numbers, but never a file, which would be run or read."""
    name, options = parse_spec(spec)
    if name not in parts.names("cost"):
        raise QueryError(f"There is no cost {quoted(name)}. Choose from: {listed(parts.names('cost'))}.")
    for key, value in options.items():
        if not _NUMBER_OR_TRUTH.fullmatch(value):
            raise QueryError(
                f"The cost's option {quoted(key)} is {quoted(value)}. Here it must be a number, true or false."
            )


def as_json(value: object, media_type: str = "application/json") -> Response:
    return Response(to_json(value, inf_nan_mode="null"), media_type=media_type)


def chosen(output: Output, answer: Answer) -> Answer:
    """The whole answer, or only the group that `alternative` asks for."""
    if output.alternative is None:
        return answer
    groups = [answer, *answer.alternatives]
    if output.alternative >= len(groups):
        raise QueryError(f"There is no alternative {output.alternative}. The last is {len(groups) - 1}.")
    return dataclasses.replace(groups[output.alternative], alternatives=[], warnings=answer.warnings)


def written(output: Output, answer: Answer) -> Response:
    answer = chosen(output, answer)
    if output.format == "json":
        return as_json(answer.to_dict())
    if output.format == "geojson":
        return as_json(answer.to_geojson(), MEDIA_TYPES["geojson"])
    text = {"gpx": answer.to_gpx, "csv": answer.to_csv, "ics": answer.to_ics}[output.format]()
    return Response(text, media_type=MEDIA_TYPES[output.format])
