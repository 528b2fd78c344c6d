"""Answers many queries: the plain ones in compiled batches on several threads, and the others one by one."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from recoskq.answer import Answer
from recoskq.costs.preparing import OptionChecker
from recoskq.errors import QueryError, quoted
from recoskq.geometry.locator import FAR
from recoskq.geometry.origin import Origin
from recoskq.kernels.appraise import STOP
from recoskq.kernels.batch import RESULT, Batch
from recoskq.kernels.layout import RUN
from recoskq.many.answers import Answers, Batched
from recoskq.many.query_columns import QueryColumns, keywords_in
from recoskq.query.query import Query
from recoskq.search.asking import Asked, ask
from recoskq.search.plain import Filled
from recoskq.search.snapshot import Snapshot
from recoskq.statistics import Statistics
from recoskq.workers import check_workers, cores

# The queries of one compiled call. Ctrl-C waits for it: some milliseconds, and under a second at the worst.
_AT_ONCE = 128

SearchOne = Callable[[Snapshot, Origin, Asked, Statistics], Answer]


class ManySearch:
    """One call of `Engine.search_many`, which reads one snapshot. `search_one` takes the queries that are not plain."""

    def __init__(
        self,
        snapshot: Snapshot,
        checker: OptionChecker,
        given: dict[str, Any],
        search_one: SearchOne,
        keep_errors: bool,
    ) -> None:
        self._snapshot, self._checker, self._search_one, self._keep_errors = snapshot, checker, search_one, keep_errors
        self._given = {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()}
        self._options, self._cost = checker.check((), self._given)
        self._plain = snapshot.plain(self._options, self._cost)
        self._by_words: dict[object, Asked] = {}
        self._ids: list[Any] = []
        self._others: dict[int, Answer] = {}
        self._errors: dict[int, QueryError] = {}

    def run(self, columns: QueryColumns, workers: int | None) -> Answers:
        check_workers(workers)
        self._ids, rows = columns.ids, enumerate(columns.rows())
        batches = filter(None, (self._batch(itertools.islice(rows, _AT_ONCE)) for _ in self._ids[::_AT_ONCE]))
        threads = min(workers or cores(), -(-len(self._ids) // _AT_ONCE))
        solved = []
        for batched in map(self._solve, batches) if threads < 2 else self._on_threads(batches, threads):
            self._finish(batched)
            solved.append(batched)
        return Answers(self._snapshot, self._ids, solved, self._others, self._errors)

    def _batch(self, rows: Iterable[tuple[int, tuple[Any, ...]]]) -> Batched | None:
        """The plain queries among these rows, laid out for the solver. The others are answered at once."""
        numbers, origins, wanted, locate = [], [], [], self._snapshot.locator.origin
        for number, (keywords, lat, lon, x, y, at) in rows:
            try:
                origin, asked = locate(lat, lon, x, y, at), self._asked(keywords)
            except QueryError as error:
                self._fail(number, error)
                continue
            if asked.plain and asked.plain is self._plain:
                numbers.append(number)
                origins.append(origin)
                wanted.append(asked)
            else:
                self._answer_alone(number, origin, asked)
        if not numbers:
            return None
        offsets = np.cumsum([0, *[len(asked.runs) for asked in wanted]], dtype=np.int64) // RUN.itemsize
        first_stops = [0, *itertools.accumulate([len(asked.served) for asked in wanted])]
        batch = Batch.of(offsets, np.zeros(len(numbers), RESULT), np.zeros(first_stops[-1], STOP))
        return Batched(numbers, origins, wanted, first_stops, Filled(batch))

    def _asked(self, cell: Any) -> Asked:
        """Many rows may have the same words, which are then read once."""
        cell = cell.tolist() if isinstance(cell, np.ndarray) else cell
        if not isinstance(cell, str | list | tuple):
            return self._read(cell)
        try:
            asked = self._by_words.get(words := cell if isinstance(cell, str) else tuple(cell))
        except TypeError:
            return self._read(cell)
        if asked is None:
            asked = self._by_words[words] = self._read(cell)
        return asked

    def _read(self, cell: Any) -> Asked:
        keywords, options, cost = keywords_in(cell), self._options, self._cost
        if isinstance(keywords, str):
            keywords = self._snapshot.read_sentence(keywords)
        if isinstance(keywords, Query):
            options, cost = self._checker.check(keywords, self._given)
            # Most sentences set no option, and can then join the batch.
            if options == self._options:
                options, cost = self._options, self._cost
        asked = ask(self._snapshot, self._checker, keywords, options, cost)
        # The snapshot remembers only the last short way, so it may have made ours anew.
        if asked.plain and options is self._options and asked.cost is self._cost:
            asked.plain = self._plain
        return asked

    def _solve(self, batched: Batched) -> Batched:
        assert self._plain
        points, sizes = [origin.point for origin in batched.origins], [len(asked.served) for asked in batched.asked]
        queries, runs = b"".join(map(self._plain.query, points, sizes)), b"".join([each.runs for each in batched.asked])
        self._plain.fill(queries, runs, batched.filled.batch)
        return batched

    def _on_threads(self, batches: Iterable[Batched], threads: int) -> Iterator[Batched]:
        """This thread lays out the next batches while the others solve."""
        pool, sent = ThreadPoolExecutor(threads), deque[Future[Batched]]()
        try:
            for batched in batches:
                sent.append(pool.submit(self._solve, batched))
                if len(sent) > 2 * threads:
                    yield sent.popleft().result()
            while sent:
                yield sent.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _finish(self, batched: Batched) -> None:
        """Answer the queries that the solver left, and those whose position is so remote that it may be swapped."""
        is_solved = batched.filled.batch.results["is_solved"]
        if not (self._snapshot.places.planar or self._options.allow_far):
            is_solved &= batched.filled.batch.stops["distance"][batched.first_stops[:-1]] <= FAR
        for index in np.flatnonzero(~is_solved).tolist():
            self._answer_alone(batched.numbers[index], batched.origins[index], batched.asked[index])

    def _answer_alone(self, number: int, origin: Origin, asked: Asked) -> None:
        try:
            self._others[number] = self._search_one(self._snapshot, origin, asked, Statistics())
        except QueryError as error:
            self._fail(number, error)

    def _fail(self, number: int, error: QueryError) -> None:
        if not self._keep_errors:
            raise QueryError(
                f"In the query {quoted(self._ids[number])}: {error} To go on past bad queries, give keep_errors=True."
            ) from None
        self._errors[number] = error.with_traceback(None)
