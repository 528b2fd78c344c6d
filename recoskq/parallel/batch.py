"""Answers a table of queries as lines of JSON, some rows at a time, in any process."""

import codecs
import json
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, nullcontext
from typing import Any, NamedTuple

import orjson

from recoskq.addresses import is_address
from recoskq.answer import Answer
from recoskq.data.sources import load
from recoskq.data.table import Table
from recoskq.engine import Engine
from recoskq.errors import DataError
from recoskq.parallel import spread
from recoskq.parallel.shared_index import parts_in, shared
from recoskq.parts.specs import anchored, anchored_spec
from recoskq.space import arguments_of

# A task should take about this many seconds: long beside the cost of sending it, short for whoever reads the lines.
_TASK_SECONDS, _CLUSTER_TASK_SECONDS = 0.03, 0.3
_MOST_ROWS = 4_096

# The lines are ASCII, so that no terminal acts on the data's text and no encoding can spoil it.
_AS_JSON = "recoskq.json_escapes"
codecs.register_error(_AS_JSON, lambda error: (json.dumps(error.object[error.start : error.end])[1:-1], error.end))


class _Query(NamedTuple):
    id: str
    line: int
    keywords: str
    where: tuple[float, float] | str  # a position, or its name
    fault: str | None = None


class Lines(NamedTuple):
    """The JSON lines of some rows, the messages of the bad ones, how many found a group, and the time that took."""

    text: str
    errors: list[str]
    rows: int
    answered: int
    seconds: float


class _Answerer:
    def __init__(self, recipe: dict[str, Any], options: dict[str, Any], shown: str, has_x: bool) -> None:
        self._arguments = recipe, options, shown, has_x
        self._engine = Engine(**recipe)
        self._axes = arguments_of(self._engine.places.planar, has_x)
        self.scratch = ExitStack()

    def __reduce__(self) -> tuple[Any, ...]:
        recipe, *others = self._arguments
        return _Answerer, (self.scratch.enter_context(shared(recipe, self._engine.places)), *others)

    def __call__(self, queries: list[_Query]) -> Lines:
        # Each step is taken for all the rows in turn. Its code then stays in the processor's caches, which saves 30%.
        start, results = time.perf_counter(), self._search(queries)
        answered = sum(result.route is not None for result in results if isinstance(result, Answer))
        errors = [result for result in results if isinstance(result, str)]
        described = [
            {"id": query.id, **({"status": "error", "error": result} if isinstance(result, str) else result.to_dict())}
            for query, result in zip(queries, results, strict=True)
        ]
        text = "\n".join([*map(_encode, described), ""])
        return Lines(text, errors, len(queries), answered, time.perf_counter() - start)

    def _search(self, queries: list[_Query]) -> list[Answer | str]:
        """Each row's answer, or what is wrong with it."""
        _, options, shown, _ = self._arguments
        sound = [query for query in queries if not query.fault]
        positions = [(None, None, each.where) if isinstance(each.where, str) else (*each.where, None) for each in sound]
        columns = {name: [each[column] for each in positions] for column, name in enumerate((*self._axes, "at"))}
        # The batch has a process for each core.
        answers = self._engine.search_many(
            {"keywords": [query.keywords for query in sound], **columns}, workers=1, keep_errors=True, **options
        )
        results = (
            f"{shown}, line {query.line}: {answers.errors[row]}" if row in answers.errors else answers[row]
            for row, query in enumerate(sound)
        )
        return [query.fault or next(results) for query in queries]


class _Remote(NamedTuple):
    """A stand-in that unpickles as an answerer, so that only the workers need the data and load it."""

    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Answerer, self.arguments


def answer_table(
    table: Table, recipe: dict[str, Any], options: dict[str, Any], workers: int | None, scheduler: str | None
) -> Generator[Lines, None, None]:
    """`recipe` holds the arguments of `Engine`, and `options` those of each search."""
    if scheduler and is_address(recipe["data"]):
        # The places are sent instead, so that no password goes to the cluster and all workers have the same rows.
        reading = {name: value for name, value in recipe.items() if name not in ("data", *parts_in(recipe))}
        recipe = parts_in(recipe) | {"data": load(recipe["data"], plugins=recipe.get("plugins", ()), **reading)}
    elif scheduler:
        recipe = recipe | {"data": anchored(recipe["data"])}
    options = options | ({"cost": anchored_spec(options["cost"])} if scheduler and "cost" in options else {})
    arguments = recipe, options, table.shown, table.planar
    work: Any = _Remote(arguments) if scheduler else _Answerer(*arguments)
    size, fault = 1, None

    def tasks() -> Iterator[list[_Query]]:
        nonlocal fault
        task: list[_Query] = []
        try:
            for query in _queries(table):
                task.append(query)
                if len(task) >= size:
                    yield task
                    task = []
        except DataError as error:
            # The rows before a break in the file still get their answers.
            fault = error
        yield from [task] if task else []

    with nullcontext() if scheduler else work.scratch, closing(spread(work, tasks(), workers, scheduler)) as results:
        for lines in results:
            wanted = (_CLUSTER_TASK_SECONDS if scheduler else _TASK_SECONDS) * lines.rows / max(lines.seconds, 1e-6)
            size = int(min(max(wanted, size / 2, 1), 4 * size, _MOST_ROWS))
            yield lines
    if fault:
        raise fault


def _encode(described: dict[str, Any]) -> str:
    try:
        line = orjson.dumps(described).decode()
    except TypeError:
        # It is six times as fast, but refuses a few values, such as half a surrogate pair.
        return json.dumps(described, separators=(",", ":"))
    return line if line.isascii() else line.encode("ascii", _AS_JSON).decode()


def _queries(table: Table) -> Iterator[_Query]:
    for row in table:
        try:
            yield _Query(row.id, row.line, row.wishes, table.where(row))
        except DataError as error:
            yield _Query(row.id, row.line, row.wishes, "", str(error))
