"""Times whole `Engine.search` calls on trips, each the first time that it is asked.

    python benchmarks/trips.py FOLDER [--peers] [--seconds 3] [--only nevada twelve growth streets]

FOLDER holds Nevada's `places.csv.gz`, `queries.csv` and `trips.csv`. It exits with 1 if a length is wrong.
`--peers` also runs OR-Tools CP-SAT and PyVRP on each trip, which needs: pip install ortools pyvrp
"""

import argparse
import csv
import gzip
import math
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from nevada import read_rows
from timing import Query, figure, print_row

import recoskq
from recoskq import Wish

SPEED, STAY, DAY = 80, 30, "2027-01-05T"
TIMES = {"depart": DAY + "10:00", "until": DAY + "20:00"}
RULES = {"distinct": True, "speed": SPEED, "weights": (1, 0, 0)}
TERMS = (
    "cafe restaurant bar museum pharmacy park hotel supermarket library bank books clothes pub sushi gallery atm "
    "hairdresser toilets artwork pizza"
).split()


def hours_of(row: int) -> tuple[int, int]:
    """The hours at which the benchmark has the place in that row open and close."""
    opens = [7, 9, 10, 12, 17][row % 5]
    return opens, min(24, opens + [6, 8, 10][row // 5 % 3])


def nevada_places(folder: Path, copies: int = 1, shift: float = 0.0) -> recoskq.Places:
    """Further copies lie `shift` metres apart; with no shift, each place of theirs is moved at random by about 1 km."""
    with gzip.open(folder / "places.csv.gz", "rt", newline="") as file:
        rows = list(csv.DictReader(file))
    positions, noise = np.array([(row["x"], row["y"]) for row in rows], float), np.random.default_rng(0)
    moved = [
        positions + (copy * shift if shift or not copy else noise.normal(0, 1000, positions.shape))
        for copy in range(copies)
    ]
    hours = [{"opening_hours": "{:02}:00-{:02}:00".format(*hours_of(row))} for row in range(len(rows))]
    terms = [row["keywords"].split(";") for row in rows]
    return recoskq.Places(np.concatenate(moved), terms * copies, attributes=hours * copies, planar=True)


def query_of(row: dict[str, str]) -> Query:
    keywords, after = row["keywords"].split(";"), defaultdict(list)
    for pair in filter(None, row["before"].split(";")):
        after[int(pair.partition("<")[2])].append(keywords[int(pair.partition("<")[0])])
    wishes = [Wish(keyword, stay=STAY, after=after[number]) for number, keyword in enumerate(keywords)]
    end = (float(row["end_x"]), float(row["end_y"])) if row["end_x"] else None
    position = {"x": float(row["x"]), "y": float(row["y"])}
    return {"keywords": wishes, **position, "end": end, **RULES, **(TIMES if row["hours"] == "1" else {})}


def first_times(engine: recoskq.Engine, warming: Query, queries: list[Query]) -> list[tuple[float, recoskq.Answer]]:
    """CPU milliseconds. Another query comes first, to load the kernels and to read the column of hours."""
    engine.search(**warming)
    results = []
    for query in queries:
        start = time.process_time()
        answer = engine.search(**query)
        results.append((1000 * (time.process_time() - start), answer))
    return results


def nevada_engine(places: recoskq.Places) -> tuple[recoskq.Engine, Query]:
    warming = {"keywords": ["pizza", "florist"], "x": 460_000, "y": 200_000, "end": (461_000, 200_000), **TIMES}
    return recoskq.Engine(places, similarity="exact"), warming


def nevada(folder: Path, given: argparse.Namespace) -> bool:
    rows, (engine, warming) = read_rows(folder / "trips.csv"), nevada_engine(nevada_places(folder))
    queries = [query_of(row) for row in rows]
    results, cells = first_times(engine, warming, queries), defaultdict(list)
    for number, row in enumerate(rows):
        cells[row["id"].rpartition("-")[0]].append(number)
    peers = ("CP-SAT", "proved", "Ratio", "PyVRP's gap in our time", "in 1 s") if given.peers else ()
    print_row("Cell", "Median", "Slowest", *peers, header=True)
    ratios = []
    for cell, numbers in cells.items():
        times, more = [results[number][0] for number in numbers], list[object]()
        if given.peers:
            from trip_peers import beside

            each = [beside(engine, queries[n], *results[n], given.seconds) for n in numbers[: given.trips]]
            theirs = statistics.median(one.ms for one in each)
            ratios.append(theirs / statistics.median(times[: given.trips]))
            gaps = ([one.quick_gap for one in each], [one.slow_gap for one in each])
            more = [figure(theirs), f"{sum(one.is_proved for one in each)} of {len(each)}", figure(ratios[-1])]
            more += map(_gap_text, gaps)
        print_row(cell, figure(statistics.median(times)), figure(max(times)), *more)
    right = [
        answer.status == "optimal" and math.isclose(answer.cost or 0.0, float(row["metres"]), abs_tol=1e-5)
        for row, (_, answer) in zip(rows, results, strict=True)
    ]
    print(f"\nKnown optima reproduced and proved: {sum(right)} of {len(right)}.")
    if ratios:
        print(f"Geometric mean of the ratios: {figure(statistics.geometric_mean(ratios))}.")
    return all(right)


def _gap_text(gaps: list[float]) -> str:
    """The mean and the worst among the trips that keep to the rules."""
    found = [gap for gap in gaps if gap < math.inf]
    missing = f"{len(gaps) - len(found)} broke a rule" * (len(found) < len(gaps))
    return ", ".join(filter(None, [f"{statistics.mean(found):.1%} ({max(found):.0%})" if found else "", missing]))


def print_times(name: str, results: list[tuple[float, recoskq.Answer]]) -> None:
    times, proved = [ms for ms, _ in results], sum(answer.status == "optimal" for _, answer in results)
    print_row(name, figure(statistics.median(times)), figure(max(times)), f"{proved} of {len(results)}")


def twelve(folder: Path) -> None:
    engine, warming = nevada_engine(nevada_places(folder))
    rows = [row for row in read_rows(folder / "queries.csv") if "-15-" in row["id"] and "remote" not in row["id"]]
    sets: dict[str, Query] = {"free": {}, "round": {"end": "start"}, "timed": {"end": "start", **TIMES}}
    for name, options in sets.items():
        queries = [
            {"keywords": [Wish(word, stay=STAY) for word in row["keywords"].split(";")[:12]], **RULES, **options}
            | {"x": float(row["x"]), "y": float(row["y"])}
            for row in rows
        ]
        print_times(f"Nevada, 12 wishes, {name}", first_times(engine, warming, queries))


def growth(folder: Path) -> None:
    queries = [query_of(row) for row in read_rows(folder / "trips.csv")]
    for name, copies, shift in (("", 1, 0.0), (", ten times the area", 10, 1e6), (", ten times the density", 10, 0.0)):
        engine, warming = nevada_engine(nevada_places(folder, copies, shift))
        print_times(f"Nevada's 90{name}", first_times(engine, warming, queries))


def streets() -> None:
    for distance, wishes in (("network", 5), ("network:mode=drive", 5), ("network", 8), ("haversine", 12)):
        chance, queries = random.Random(wishes), list[Any]()
        for _ in range(61):
            position = {"lat": chance.uniform(60.165, 60.175), "lon": chance.uniform(24.937, 24.952)}
            queries.append({"keywords": chance.sample(TERMS, wishes), "end": chance.choice([None, "start"])} | position)
        warming, *queries = [query | TIMES for query in queries]
        engine = recoskq.Engine("helsinki", similarity="exact", distance=distance)
        print_times(f"Helsinki, {wishes} wishes with hours, `{distance}`", first_times(engine, warming, queries))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", default=["nevada", "twelve", "growth", "streets"])
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--seconds", type=float, default=3.0, help="CP-SAT's time limit")
    parser.add_argument("--trips", type=int, default=10, help="how many of each cell the peers get")
    given = parser.parse_args()
    is_right = "nevada" not in given.only or nevada(given.folder, given)
    print_row("Trips", "Median", "Slowest", "Proved", header=True)
    for name, run in (("twelve", twelve), ("growth", growth), ("streets", lambda _: streets())):
        if name in given.only:
            run(given.folder)
    return 0 if is_right else 1


if __name__ == "__main__":
    raise SystemExit(main())
