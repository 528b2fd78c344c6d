"""Times counts, conditions, preferences and users' costs on Nevada, each query the first time that it is asked.

    python benchmarks/wishes.py FOLDER [--only fields costs hardest command]

FOLDER holds `places.csv.gz` and `queries.csv`. Each place is given a seeded rating in tenths, and a score with 50,000
distinct values.
"""

import argparse
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from nevada import queries_by_cell
from timing import COSTS, Query, Timed, cost_options, figure, median_ms, print_row

import recoskq
from recoskq import Wish

Cells = dict[str, list[Query]]
Variant = Callable[[Query], Query]  # from a plain query to the one that is timed

huddle = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "my_cost.py"))["huddle"]


@recoskq.monotone
def huddle_as_float(distances: Any, between: Any, gaps: Any) -> float:
    """It needs a single value, so it is called once for each group."""
    return float(huddle(distances, between, gaps))


def with_radius(cost: Callable[..., Any]) -> Callable[..., Any]:
    def declared(*arrays: Any) -> Any:
        return cost(*arrays)

    vars(declared).update(monotone=True, radius=lambda price: price)
    return declared


def rated(places: recoskq.Places) -> recoskq.Places:
    random = np.random.default_rng(0)
    ratings = np.clip(random.normal(4.0, 0.6, len(places)), 1.0, 5.0)
    scores = random.permutation(len(places)) % 50_000
    attributes = {"rating": [f"{rating:.1f}" for rating in ratings], "score": list(map(str, scores))}
    return recoskq.Places(places.positions, [place.terms for place in places], attributes=attributes, planar=True)


def variant(
    wishes: int | None = 0, keywords: int | None = None, options: Query | None = None, **fields: Any
) -> Variant:
    """Keeps that many keywords, and gives the fields to that many of them. None is all."""

    def varied(query: Query) -> Query:
        words = query["keywords"][:keywords]
        wished = [Wish(word, **fields) for word in words[:wishes]]
        return {**query, "keywords": wished + words[len(wished) :], **(options or {})}

    return varied


def new_condition(query: Query) -> Query:
    """A threshold that no earlier query had, so that nothing about it is remembered."""
    return variant(1, where={"score": f">={(query['x'] + query['y']) % 25_000}"})(query)


def first_times(places: recoskq.Places, cells: Cells, variants: dict[str, Variant]) -> dict[str, list[list[Timed]]]:
    """For each cell and variant, the time of each query.

    Each variant has an engine of its own, so that none is spared work by another. They take turns, query by query.
    One query that is not timed loads the kernels and reads the attributes.
    """
    engines = [recoskq.Engine(places, similarity="exact") for _ in variants]
    turns = list(enumerate(zip(engines, variants.values(), strict=True)))
    for _, (engine, vary) in turns:
        engine.search(**vary({"keywords": ["museum", "zoo"], "x": 400_000, "y": 200_000, "time_limit": 0.1}))
    results: dict[str, list[list[Timed]]] = {cell: [[] for _ in variants] for cell in cells}
    for cell, queries in cells.items():
        for query in queries:
            turns = turns[1:] + turns[:1]
            for number, (engine, vary) in turns:
                start = time.perf_counter()
                answer = engine.search(**vary(query))
                ms = 1000 * (time.perf_counter() - start)
                results[cell][number].append(Timed(ms, answer.cost or 0.0, answer.status == "optimal"))
    return results


def summary(results: list[Timed]) -> str:
    """The median and the slowest, and how many were not proved."""
    unproved = sum(not result.proved for result in results)
    slowest = max(result.ms for result in results)
    return f"{figure(median_ms(results))} / {figure(slowest)}" + f" ({unproved})" * bool(unproved)


def some_cells(cells: Cells, *names: str) -> Cells:
    return {name: cells[name] for name in names}


def report_fields(places: recoskq.Places, cells: Cells) -> None:
    """The weights and the scale are those of geographic data, so that a merit is worth what it is there."""
    metres = {"scale": 1000}
    variants = {
        "Plain, ms": variant(options=metres),
        "`count=2`": variant(1, options=metres, count=2),
        "`rating>=4`": variant(1, options=metres, where={"rating": ">=4"}),
        "A new threshold": lambda query: new_condition(query) | metres,
        "`prefer`, tenths": variant(1, options=metres, prefer="rating"),
        "`prefer`, 50,000 values": variant(1, options=metres, prefer="score"),
    }
    print_row("Cell", *variants, header=True)
    for cell, (plain, *others) in first_times(places, cells, variants).items():
        print_row(cell, figure(median_ms(plain)), *(f"{median_ms(each) / median_ms(plain):.1f}×" for each in others))


def report_costs(places: recoskq.Places, cells: Cells) -> None:
    costs = {
        "`huddle`": huddle,
        "`huddle` with a `radius`": with_radius(huddle),
        "In `float()`": huddle_as_float,
        "In `float()`, with a `radius`": with_radius(huddle_as_float),
    }
    variants = {name: variant(keywords=5, options={"cost": cost}) for name, cost in costs.items()}
    (results,) = first_times(places, some_cells(cells, "common-6"), variants).values()
    print_row("Cost, on 5 common keywords", "Median / slowest ms", header=True)
    for name, own in zip(variants, results, strict=True):
        print_row(name, summary(own))


def hardest_queries() -> Iterator[tuple[str, str, Query]]:
    """A title, a cell, and the arguments of `variant`."""
    for count in (4, 8, 16):
        yield f"`count={count}` on one of 3", "common-3", {"wishes": 1, "count": count}
    for size in (6, 15):
        yield f"`distinct`, {size} keywords", f"common-{size}", {"options": {"distinct": True}}
    for size in (6, 15):
        yield f"`prefer` on all of {size}", f"common-{size}", {"wishes": None, "prefer": "score"}


def report_hardest(places: recoskq.Places, cells: Cells) -> None:
    print_row("Query", *COSTS, header=True)
    for title, cell, given in hardest_queries():
        options = {cost: cost_options(cost, omega=1) | {"scale": 1000} | given.get("options", {}) for cost in COSTS}
        variants = {cost: variant(**given | {"options": own}) for cost, own in options.items()}
        print_row(title, *map(summary, first_times(places, some_cells(cells, cell), variants)[cell]))


def report_command(places: recoskq.Places, cells: Cells) -> None:
    """The most that one command can ask for, on Helsinki, from the start of the process to its end."""
    keywords = recoskq.Engine("helsinki", similarity="exact").places.info(32)["commonest_terms"]
    command = [sys.executable, "-m", "recoskq", "search", *keywords, "--data", "helsinki", "--at", "Ateneum"]
    print_row("32 keywords, `--top 1000 --time-limit 1`", "Median seconds", header=True)
    for distance in ("haversine", "network"):
        flags, seconds = ["--similarity", "exact", "--top", "1000", "--time-limit", "1", "--distance", distance], []
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run([*command, *flags], check=True, capture_output=True)
            seconds.append(time.perf_counter() - start)
        print_row(f"`{distance}`", figure(statistics.median(seconds)))


REPORTS = {"fields": report_fields, "costs": report_costs, "hardest": report_hardest, "command": report_command}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=REPORTS, default=list(REPORTS))
    parser.add_argument("--queries", type=int, help="only the first so many of each cell")
    given = parser.parse_args()
    places = rated(recoskq.Engine(given.folder / "places.csv.gz", planar=True, similarity="exact").places)
    cells = {
        cell: list(queries.values())[: given.queries]
        for cell, queries in queries_by_cell(given.folder / "queries.csv").items()
    }
    for name in given.only:
        REPORTS[name](places, cells)


if __name__ == "__main__":
    main()
