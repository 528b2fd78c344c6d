"""Times many new queries through `Engine.search_many` and through `recoskq batch`, with one worker and with several.

    python benchmarks/batch.py PLACES [--queries 24000] [--workers 2] [--seed 1]

PLACES is planar data. The queries are drawn as for first_time.py, with 3 to 15 keywords, and each is asked once.
"""

import argparse
import csv
import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from first_time import drawn_cells
from processes import process_seconds
from timing import Query, print_row
from towns import fresh_seed

import recoskq


def cpu_seconds() -> float:
    """Of this process and of those that it has waited for."""
    return sum(os.times()[:4])


def print_rates(title: str, queries: int, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), cpu_seconds()
    work()
    print_row(title, f"{queries / (time.perf_counter() - wall):,.0f}", f"{queries / (cpu_seconds() - cpu):,.0f}")


def as_columns(engine: recoskq.Engine, queries: list[Query], workers: int) -> object:
    answers = engine.search_many(queries, workers=workers)
    return answers.columns, answers.match_columns


def write_table(path: Path, queries: list[Query]) -> None:
    with path.open("w", newline="") as file:
        rows = ((query["x"], query["y"], ";".join(query["keywords"])) for query in queries)
        csv.writer(file).writerows([("x", "y", "keywords"), *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("places", type=Path)
    parser.add_argument("--queries", type=int, default=24_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=fresh_seed())
    given = parser.parse_args()
    places = recoskq.load(given.places, planar=True)
    cells = (cell for seed in itertools.count(given.seed) for cell in drawn_cells(places, seed).values())
    queries = list(itertools.islice(itertools.chain.from_iterable(cells), given.queries + 100))
    random.Random(given.seed).shuffle(queries)
    warm_up, queries = queries[:100], queries[100:]
    print_row(f"Queries a second (seed {given.seed})", "By the clock", "By CPU time", header=True)
    for workers in (1, given.workers):
        as_columns(engine := recoskq.Engine(places, similarity="exact"), warm_up, workers)
        print_rates(f"`search_many`, {workers} thread(s)", len(queries), partial(as_columns, engine, queries, workers))
    with tempfile.TemporaryDirectory() as folder:
        table, index = Path(folder, "queries.csv"), Path(folder, "places.recoskq")
        batch = partial(process_seconds, "batch", table, "--data", index, "--planar", "--similarity", "exact")
        places.save(index)
        # This run compiles the kernels.
        write_table(table, warm_up)
        batch()
        write_table(table, queries)
        for workers in (1, given.workers):
            print_rates(f"`recoskq batch`, {workers} process(es)", len(queries), partial(batch, "--workers", workers))


if __name__ == "__main__":
    main()
