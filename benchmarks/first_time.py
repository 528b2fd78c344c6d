"""Times recoskq beside a peer on queries that neither has seen. Each side answers each query once.

    python benchmarks/first_time.py PLACES --peer COMMAND [--queries FILE | --seed 1 --draws 3] [--costs maxmax sum]

PLACES is planar data, and COMMAND a program that follows benchmarks/peer.py. Without `--queries` or `--seed`, the
queries are new. For each cost, both sides start in new processes, build their indexes and answer one warm-up query,
whose keyword no other query has. Then they take turns, cell by cell. Each further draw of queries gets new processes
again, and the cells are pooled. It exits with 1 if the peer beats an optimum.
"""

import argparse
import itertools
import multiprocessing
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from nevada import queries_by_cell
from peer import CUT_OFF_MS, running_peer
from timing import COSTS, Query, Timed, cost_options, figure, median_ms, print_row
from towns import fresh_seed

import recoskq

Cells = dict[str, list[Query]]

SIZES, QUERIES_A_CELL = (3, 6, 9, 15), 20


class Cell(NamedTuple):
    """Each side's results for the same queries."""

    ours: list[Timed]
    theirs: list[Timed]
    together_ms: float = 0.0  # for each query, if they all go to `search_many`

    @property
    def ratio(self) -> float:
        return median_ms(self.theirs) / median_ms(self.ours)

    @property
    def is_cut_off(self) -> bool:
        """Whether the cut-off decides the peer's median."""
        return 2 * sum(one.proved for one in self.theirs) <= len(self.theirs)

    def __str__(self) -> str:
        bound = "over " * self.is_cut_off
        return f"{figure(median_ms(self.ours))} / {bound}{figure(median_ms(self.theirs))}"


def drawn_cells(places: recoskq.Places, seed: int) -> Cells:
    """`common` keywords are drawn by frequency, and the others evenly from the frequent quarter of one-word terms."""
    rng, terms, counts = np.random.default_rng(seed), places.vocabulary.terms, np.bincount(places.term_numbers)
    ranked = [term for term in np.argsort(-counts, kind="stable").tolist() if terms[term].isalnum()]
    least, most = places.extent
    cells: Cells = {}
    for name, size, _ in itertools.product(("common", "mixed", "remote"), SIZES, range(QUERIES_A_CELL)):
        if name == "common":
            drawn = rng.choice(ranked, size, False, counts[ranked] / counts[ranked].sum())
        else:
            drawn = rng.choice(ranked[: len(ranked) // 4], size, False)
        near = places.positions[rng.integers(len(places))] + rng.normal(0, (most - least) / 1000)
        x, y = (rng.uniform(least, most) if name == "remote" else near).tolist()
        cells.setdefault(f"{name}-{size}", []).append({"keywords": [terms[term] for term in drawn], "x": x, "y": y})
    return cells


def warm_up_query(places: recoskq.Places, cells: Cells) -> Query:
    asked = {word for queries in cells.values() for query in queries for word in query["keywords"]}
    x, y = places.positions[0].tolist()
    return {"keywords": [next(term for term in places.vocabulary.terms if term not in asked)], "x": x, "y": y}


def timed_once(engine: recoskq.Engine, arguments: Query) -> Timed:
    start = time.process_time()
    answer = engine.search(**arguments)
    return Timed(1000 * (time.process_time() - start), answer.cost or 0.0, answer.status == "optimal")


def side_by_side(places: recoskq.Places, cells: Cells, cost: str, command: str) -> dict[str, Cell]:
    engine, options = recoskq.Engine(places, similarity="exact"), cost_options(cost)
    with running_peer(command, places, cost) as ask_peer:
        ask_peer(warm_up := warm_up_query(places, cells))
        engine.search(**warm_up, **options)
        return {
            name: Cell([timed_once(engine, query | options) for query in queries], list(map(ask_peer, queries)))
            for name, queries in cells.items()
        }


def together(places: recoskq.Places, cells: Cells, cost: str) -> dict[str, float]:
    """For each cell, the mean CPU milliseconds of a query in one call of `search_many` on one core."""
    engine, options = recoskq.Engine(places, similarity="exact"), cost_options(cost)

    def mean_ms(queries: list[Query]) -> float:
        columns, start = {name: [query[name] for query in queries] for name in queries[0]}, time.process_time()
        answers = engine.search_many(columns, workers=1, **options)
        assert len(answers.match_columns["id"]) >= len(answers.columns["cost"]) == len(queries)
        return 1000 * (time.process_time() - start) / len(queries)

    mean_ms([warm_up_query(places, cells)])
    return {name: mean_ms(queries) for name, queries in cells.items()}


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    """So that nothing that earlier queries left behind can help."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measured(places: recoskq.Places, draws: list[Cells], cost: str, command: str) -> dict[str, Cell]:
    singly = [in_new_process(side_by_side, places, cells, cost, command) for cells in draws]
    at_once = [in_new_process(together, places, cells, cost) for cells in draws]
    return {
        name: Cell(
            [one for cells in singly for one in cells[name].ours],
            [one for cells in singly for one in cells[name].theirs],
            statistics.mean(times[name] for times in at_once),
        )
        for name in draws[0]
    }


def report(results: dict[str, dict[str, Cell]], tolerance: float) -> int:
    """Print the tables. Returns how many times the peer was cheaper than a proved optimum."""
    columns = [list(cells.values()) for cells in results.values()]

    def summary(title: str, entry: Callable[[list[Cell]], object]) -> None:
        print_row(title, *map(entry, columns))

    def mean_ratio(cells: list[Cell]) -> str:
        return figure(statistics.geometric_mean(cell.ratio for cell in cells)) if cells else ""

    def together_ratio(cells: list[Cell]) -> str:
        return figure(statistics.geometric_mean(median_ms(cell.theirs) / cell.together_ms for cell in cells))

    def differences(cells: list[Cell]) -> list[float]:
        pairs = [pair for cell in cells for pair in zip(cell.ours, cell.theirs, strict=True)]
        return [theirs.cost - ours.cost for ours, theirs in pairs if ours.proved and theirs.proved]

    print_row("Median CPU ms, recoskq / peer", *results, header=True)
    for name in next(iter(results.values())):
        print_row(name, *(cells[name] for cells in results.values()))
    print_row("How many times as fast", *results, header=True)
    summary("Geometric mean of the cells", mean_ratio)
    summary("Without the cells that were cut off", lambda cells: mean_ratio([c for c in cells if not c.is_cut_off]))
    summary("In the closest cell", lambda cells: figure(min(cell.ratio for cell in cells)))
    summary("With `search_many`, geometric mean", together_ratio)
    summary("Queries that recoskq proved", lambda cells: sum(one.proved for cell in cells for one in cell.ours))
    summary(f"Queries that the peer finished within {CUT_OFF_MS} ms", lambda cells: len(differences(cells)))
    summary("Of those, with the same cost", lambda cells: sum(abs(d) <= tolerance for d in differences(cells)))
    return sum(difference < -tolerance for cells in columns for difference in differences(cells))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("places", type=Path)
    parser.add_argument("--peer", metavar="COMMAND", required=True)
    parser.add_argument("--queries", type=Path, help="a table like Nevada's queries.csv")
    parser.add_argument("--seed", type=int, default=fresh_seed())
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--costs", nargs="+", choices=COSTS, default=["maxmax", "maxmax2", "minmax", "sum"])
    given = parser.parse_args()
    places = recoskq.load(given.places, planar=True)
    if given.queries:
        draws = [{name: list(queries.values()) for name, queries in queries_by_cell(given.queries).items()}]
    else:
        print(f"Seed {given.seed}.")
        draws = [drawn_cells(places, given.seed + draw) for draw in range(given.draws)]
    results = {cost: measured(places, draws, cost, given.peer) for cost in given.costs}
    # The peer holds positions in single precision, and a cost may add up many distances.
    cheaper = report(results, max(SIZES) * float(np.spacing(np.abs(places.extent).max(), dtype=np.float32)))
    print(f"\nThe peer was cheaper than a proved optimum {cheaper} times.")
    return 1 if cheaper else 0


if __name__ == "__main__":
    raise SystemExit(main())
