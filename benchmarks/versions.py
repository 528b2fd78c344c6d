"""Times plain queries in this checkout and in another, in processes that take turns.

    python benchmarks/versions.py FOLDER OTHER_CHECKOUT [--rounds 5]

FOLDER holds Nevada's `places.csv.gz` and `queries.csv`. Streets are those of Helsinki.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from nevada import queries_by_cell
from timing import Query, figure, print_row

import recoskq

Case = tuple[str, Callable[..., object], list[Query]]


def cases(folder: Path) -> Iterator[Case]:
    """Each has a new engine, which remembers nothing."""
    places = recoskq.Engine(folder / "places.csv.gz", planar=True, similarity="exact").places
    cells = {cell: list(queries.values()) for cell, queries in queries_by_cell(folder / "queries.csv").items()}

    def nevada(index: str = "irtree") -> recoskq.Engine:
        return recoskq.Engine(places, similarity="exact", index=index)

    few = [query for cell in ("common-3", "mixed-3", "remote-3") for query in cells[cell]]
    yield "3 keywords", nevada().search, few
    yield "3 to 15 keywords", nevada().search, [query for queries in cells.values() for query in queries]
    yield "`top=5`", nevada().search, [query | {"top": 5} for query in few]
    yield "`rtree`", nevada(index="rtree").search, few
    groups = [
        [query | {"x": few[0]["x"], "y": few[0]["y"] + 100 * n} for n, query in enumerate(few[first:][:4])]
        for first in range(40)
    ]
    yield "`at_least=2` of 4", nevada().search_group, [{"people": people, "at_least": 2} for people in groups]
    streets, random = recoskq.Engine("helsinki", similarity="exact", distance="network"), np.random.default_rng(0)
    terms = ["cafe", "restaurant", "bar", "museum", "pharmacy", "park", "hotel", "supermarket", "library", "bank"]
    walks = [
        {"keywords": random.choice(terms, 3, replace=False).tolist(), "lat": lat, "lon": lon}
        for lat, lon in random.uniform((60.162, 24.93), (60.175, 24.955), (60, 2)).tolist()
    ]
    yield "`network`", streets.search, walks


def measure(folder: Path) -> dict[str, list[float]]:
    """For each case, the median CPU milliseconds of a query the first time, and then when it is repeated."""
    medians = {}
    for name, search, (warming, *queries) in cases(folder):
        search(**warming)
        passes = [[_milliseconds(search, query) for query in queries] for _ in range(6)]
        medians[name] = [statistics.median(passes[0]), float(np.median(np.median(passes[1:], axis=0)))]
    return medians


def _milliseconds(search: Callable[..., object], query: Query) -> float:
    start = time.process_time()
    search(**query)
    return 1000 * (time.process_time() - start)


def measure_in(checkout: Path, folder: Path) -> dict[str, list[float]]:
    paths = os.pathsep.join(str(checkout.resolve() / part) for part in ("", "plugins", "models", "ontologies"))
    command, environment = [sys.executable, __file__, str(folder)], os.environ | {"PYTHONPATH": paths}
    medians: dict[str, list[float]] = json.loads(subprocess.check_output(command, env=environment))
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("other", type=Path, nargs="?", help="without it, this process's times are printed as JSON")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    if given.other is None:
        print(json.dumps(measure(given.folder)))
        return
    checkouts = given.other, Path(__file__).parents[1]
    rounds = [[measure_in(checkout, given.folder) for checkout in checkouts] for _ in range(given.rounds)]
    print_row("Query", "First time: other / this", "Repeated: other / this", header=True)
    for name in rounds[0][0]:
        # Other work on the machine only ever adds time, so the quickest round is the truest.
        best = np.min([[medians[name] for medians in pair] for pair in rounds], axis=0)
        print_row(name, *(f"{figure(other)} / {figure(this)} ({this / other:.2f}×)" for other, this in best.T))


if __name__ == "__main__":
    main()
