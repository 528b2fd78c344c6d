"""How the time of a search grows with its keywords, the places and the simultaneous users."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from recoskq.data.places import Places
from recoskq.errors import SpecError
from recoskq.evaluation.queries import Query
from recoskq.evaluation.searcher import Searcher
from recoskq.evaluation.statistics import percentiles
from recoskq.text import fold

MOST_QUERIES = 200

# Users search for at least this many seconds, so that their threads truly overlap.
_LEAST_LOAD = 0.5


def sample(places: Places, size: int, seed: int) -> Places:
    """That many of the places, at random. With one seed, a larger sample holds every smaller one."""
    if size > len(places):
        raise SpecError(f"The data has only {len(places):,} places. Ask for fewer, or make more: recoskq generate.")
    if size == len(places):
        return places
    rows = np.sort(np.random.default_rng(seed).permutation(len(places))[:size])
    return Places.of_columns(places.columns.take(rows), places.planar, places.credit, places.annexes).checked()


def measure(searcher: Searcher, queries: list[Query], axis: str, size: int, seed: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    queries = [queries[row] for row in random.permutation(len(queries))[:MOST_QUERIES]]
    if axis == "keywords":
        queries = _with_keywords(searcher, queries, size, random)
    # This first pass also matches every keyword, so that the second times the search alone.
    answers = list(searcher.search_many(queries))
    times, seconds = _load(searcher, queries, size) if axis == "users" else _one_pass(searcher, queries)
    statuses = [answer.status for answer in answers if answer.matches]
    return {
        "searches": len(times),
        "coverage": sum(len(answer.matches) for answer in answers) / sum(len(query.keywords) for query in queries),
        "proved": statuses.count("optimal") / len(statuses) if statuses else None,
        **percentiles("ms", times),
        "per_second": len(times) / seconds,
    }


def _with_keywords(searcher: Searcher, queries: list[Query], size: int, random: np.random.Generator) -> list[Query]:
    """The same positions, each with that many keywords. All have matches, since an unmatched one takes no time."""
    matched = {fold(keyword): keyword for keyword in searcher.search_many(queries).match_columns["keyword"]}
    pool = sorted(matched.values())
    if len(pool) < size:
        raise SpecError(f"Only {len(pool)} of the queries' keywords have a match. Ask for fewer, or add queries.")
    draws = (random.choice(len(pool), size, replace=False) for _ in queries)
    return [query._replace(keywords=[pool[at] for at in draw]) for query, draw in zip(queries, draws, strict=True)]


def _one_pass(searcher: Searcher, queries: list[Query]) -> tuple[list[float], float]:
    times = [searcher.search(query)[1] for query in queries]
    return times, sum(times) / 1000


def _load(searcher: Searcher, queries: list[Query], users: int) -> tuple[list[float], float]:
    """Each user is a thread that begins at its own share of the queries, and searches without a pause."""
    share, ready, stop = -(-len(queries) // users), threading.Barrier(users + 1), threading.Event()

    def user(number: int) -> list[float]:
        times: list[float] = []
        ready.wait()
        end = time.perf_counter() + _LEAST_LOAD
        for query in itertools.islice(itertools.cycle(queries), number * share, None):
            times.append(searcher.search(query)[1])
            if stop.is_set() or (len(times) >= share and time.perf_counter() >= end):
                break
        return times

    with ThreadPoolExecutor(users) as pool:
        try:
            results = pool.map(user, range(users))
            start = time.perf_counter()
            ready.wait()
            return list(itertools.chain.from_iterable(results)), time.perf_counter() - start
        finally:
            stop.set()
            ready.abort()
