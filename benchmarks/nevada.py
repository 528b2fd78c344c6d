"""Times whole `Engine.search` calls on the Nevada queries, and checks each cost against the known optimum.

    python benchmarks/nevada.py FOLDER [--costs maxmax sum] [--milp 3]

FOLDER holds `places.csv.gz`, `queries.csv` and `optima.csv`. It exits with 1 if a cost is wrong.
"""

import argparse
import csv
import math
from pathlib import Path

from comparison import Comparison, add_arguments
from timing import Query

import recoskq


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def queries_by_cell(path: Path) -> dict[str, dict[str, Query]]:
    """Each cell's queries, by their ids."""
    cells: dict[str, dict[str, Query]] = {}
    for row in read_rows(path):
        query = {"keywords": row["keywords"].split(";"), "x": float(row["x"]), "y": float(row["y"])}
        cells.setdefault(row["id"].rpartition("-")[0], {})[row["id"]] = query
    return cells


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=int, help="only the first so many of each cell")
    add_arguments(parser)
    given = parser.parse_args()
    cells = queries_by_cell(given.folder / "queries.csv")
    places = recoskq.Engine(given.folder / "places.csv.gz", planar=True, similarity="exact").places
    comparison = Comparison(places, {cell: list(own.values())[: given.queries] for cell, own in cells.items()}, given)
    beaten = comparison.report()
    optima = {row["id"]: row for row in read_rows(given.folder / "optima.csv")}
    reproduced = {
        f"{id_} {cost}": math.isclose(result.cost, float(optimum), abs_tol=1e-5)
        for (cost, cell), results in comparison.exact.items()
        for id_, result in zip(cells[cell], results, strict=False)
        if (optimum := optima[id_][cost])
    }
    wrong = [name for name, same in reproduced.items() if not same]
    print(f"\nKnown optima reproduced: {len(reproduced) - len(wrong):,} of {len(reproduced):,}.", *wrong, sep="\n")
    return 1 if wrong or beaten else 0


if __name__ == "__main__":
    raise SystemExit(main())
