"""What `Engine.search_many` returns."""

import functools
import logging
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

import numpy as np

from recoskq.answer import Answer, plain_answer
from recoskq.data.places import Places
from recoskq.errors import QueryError, quoted
from recoskq.geometry.origin import Origin
from recoskq.kernels.batch import RESULT
from recoskq.kernels.layout import Array
from recoskq.results import Parts
from recoskq.routes.route import coordinates
from recoskq.search.asking import Asked
from recoskq.search.plain import Filled
from recoskq.search.snapshot import Snapshot
from recoskq.space import arguments_of
from recoskq.statistics import Statistics
from recoskq.text import printable

_MOST_LOGGED = 3

_keyword = operator.attrgetter("wish.keyword")


class Batched(NamedTuple):
    """Some plain queries, and the batch that holds their results."""

    numbers: list[int]  # among all the queries
    origins: list[Origin]
    asked: list[Asked]
    first_stops: list[int]  # where each one's stops begin, and where the last one's end
    filled: Filled


class Answers(Sequence[Answer]):
    """The answers to many queries, in their order.

    `columns` has a row for each query, and `match_columns` one for each match. Both are dictionaries of NumPy arrays,
    which `pandas.DataFrame` and `polars.DataFrame` take. `answers[i]` makes a whole `Answer`, or raises the query's
    error. `errors` holds those by the query's number. Plain queries are not timed one by one, so the `statistics` of
    their answers tell only the candidates and the nodes.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        ids: list[Any],
        batches: list[Batched],
        others: dict[int, Answer],
        errors: dict[int, QueryError],
    ) -> None:
        self._snapshot, self._ids, self._batches, self._others = snapshot, ids, batches, others
        self.errors = dict(sorted(errors.items()))

    def __len__(self) -> int:
        return len(self._ids)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("Answers hold all the places, so they do not pickle. Send answers.columns, or list(answers).")

    def __repr__(self) -> str:
        statuses, counts = np.unique(self.columns["status"], return_counts=True)
        shown = "".join(f", {count:,} {status}" for status, count in zip(statuses, counts, strict=True))
        return f"<Answers: {len(self):,} queries{shown}>"

    @overload
    def __getitem__(self, number: int) -> Answer: ...

    @overload
    def __getitem__(self, number: slice) -> list[Answer]: ...

    def __getitem__(self, number: int | slice) -> Answer | list[Answer]:
        if isinstance(number, slice):
            return [self[each] for each in range(len(self))[number]]
        if not -len(self) <= operator.index(number) < len(self):
            raise IndexError(f"There is no query {number}. There are {len(self):,}, numbered from 0.")
        number = operator.index(number) % len(self)
        if number in self.errors:
            raise QueryError(
                f"The query {quoted(self._ids[number])} has no answer. {self.errors[number]} "
                "Skip the numbers that are in answers.errors."
            ) from self.errors[number]
        if number in self._others:
            return self._others[number]
        (_, origins, wanted, first_stops, filled), index = self._homes[number]
        found = filled.found(index, first_stops[index], first_stops[index + 1])
        assert found
        return plain_answer(self._snapshot, origins[index], wanted[index], found, Statistics())

    @functools.cached_property
    def _homes(self) -> dict[int, tuple[Batched, int]]:
        """Each plain query's batch, and its index there."""
        return {number: (batched, index) for batched in self._batches for index, number in enumerate(batched.numbers)}

    @functools.cached_property
    def columns(self) -> dict[str, Array]:
        """Each query's `id`, `status`, `cost`, `lower_bound` and the cost's parts, with NaN where it has no group.

        `unmatched` lists the keywords that got no place or too few, with `;` between them.
        """
        self._log_warnings()
        results, numbers = np.zeros(len(self), RESULT), ("cost", "lower_bound", *Parts._fields)
        unmatched = np.full(len(self), "", object)
        for batched in self._batches:
            results[batched.numbers] = batched.filled.batch.results
            for number, asked in zip(batched.numbers, batched.asked, strict=True):
                if len(asked.served) < len(asked.matched):
                    unmatched[number] = ";".join([each.wish.keyword for each in asked.matched if not each.sources])
        status = np.array(["approximate", "optimal"], object)[results["is_optimal"].astype(int)]
        columns = {name: np.where(results["is_solved"], results[name], np.nan) for name in numbers}
        status[list(self.errors)] = "error"
        for number, answer in self._others.items():
            status[number], unmatched[number] = answer.status, ";".join([each.keyword for each in answer.unmatched])
            for name, value in zip(numbers, (answer.cost, answer.lower_bound, *(answer.parts or ())), strict=False):
                columns[name][number] = value
        return {"id": self._id_column, "status": status, **columns, "unmatched": unmatched}

    def _log_warnings(self) -> None:
        """The columns have no room for warnings, and one such as a mistyped filter can explain them all."""
        counts = Counter(warning for answer in self._others.values() for warning in answer.warnings)
        for batched in self._batches:
            for number, asked in zip(batched.numbers, batched.asked, strict=True):
                if asked.plain and (asked.warnings or asked.plain.warnings) and number not in self._others:
                    counts.update([*asked.warnings, *asked.plain.warnings])
        for warning, count in counts.most_common(_MOST_LOGGED):
            logging.getLogger("recoskq").warning("In %s of %s queries: %s", count, len(self), printable(warning))

    @functools.cached_property
    def _id_column(self) -> Array:
        are_numbers = all(type(id_) is int and abs(id_) < 2**63 for id_ in self._ids)
        return np.fromiter(self._ids, np.int64 if are_numbers else object, len(self))

    @functools.cached_property
    def match_columns(self) -> dict[str, Array]:
        """Each match's `query` (that query's id) and `keyword`, and its place's `id`, `name`, position and `distance`.

        They are in the order of the queries, and then of their keywords. Alternatives are left out.
        """
        parts = [self._other_matches(), *self._plain_matches()]
        numbers, *others = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = numbers.argsort(kind="stable")
        names = ("keyword", "id", "name", *arguments_of(self._snapshot.places.planar), "distance")
        columns = {name: column[order] for name, column in zip(names, others, strict=True)}
        return {"query": self._id_column[numbers[order]], **columns}

    def _plain_matches(self) -> Iterator[tuple[Array, ...]]:
        """The columns of each batch's matches."""
        places = self._snapshot.places
        for numbers, _, wanted, first_stops, filled in self._batches:
            batch, keywords, ranks = filled.batch, list[str](), list[int]()
            for asked in wanted:
                keywords += map(_keyword, asked.given)
                ranks += map(asked.served.index, asked.given)
            counts = np.diff(first_stops)
            kept = batch.results["is_solved"].repeat(counts)
            stops = batch.stops[(np.repeat(first_stops[:-1], counts) + ranks)[kept]]
            of_places = *_ids_and_names(places, stops["place"]), *places.positions[stops["place"]].T
            yield np.repeat(numbers, counts)[kept], np.array(keywords, object)[kept], *of_places, stops["distance"]

    def _other_matches(self) -> tuple[Array, ...]:
        rows = [
            (number, match.keyword, match.place.id, match.place.name or "", *coordinates(match.place), match.distance)
            for number, answer in self._others.items()
            for match in answer.matches
        ]
        kinds = (np.int64, object, object, object, float, float, float)
        return tuple(np.array([row[column] for row in rows], kind) for column, kind in enumerate(kinds))


def _ids_and_names(places: Places, rows: Array) -> tuple[Array, Array]:
    """A place with no name has an empty one."""
    ids, names = np.empty(len(rows), object), np.full(len(rows), "", object)
    for first, layer in places.layers:
        own = np.flatnonzero((first <= rows) & (rows < first + len(layer)))
        ids[own] = list(layer.ids.take(rows[own] - first))
        if layer.names is not None:
            names[own] = list(layer.names.take(rows[own] - first))
    return ids, names
