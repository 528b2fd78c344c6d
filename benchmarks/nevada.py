"""Times whole `Engine.search` calls on the Nevada queries, and checks each cost against the known optimum.

    python benchmarks/nevada.py FOLDER [--costs maxmax sum] [--repeats 5]

FOLDER holds `places.csv.gz`, `queries.csv` and `optima.csv`. If it has a `README.md` with a table of a
peer's median milliseconds by cell, the ratios are printed too.
"""

import argparse
import csv
import math
import re
import statistics
import time
from pathlib import Path

import recoskq

# Each column of optima.csv: its cost, its weights, and its column in the peer's table.
COSTS = {
    "maxmax": ("type1", (1, 1, 0), "type1"),
    "maxmax2": ("type2", (1, 1, 0), "type2"),
    "minmax": ("type3", (1, 1, 0), "type3"),
    "minmax2": ("type4:phi1=-inf,phi2=inf", (1, 1, 0), ""),
    "sum": ("type4:phi1=1,phi2=1", (1, 0, 0), "Sum"),
    "summax": ("type4:phi1=1,phi2=1", (1, 1, 0), ""),
}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def peer_times(readme: Path) -> dict[tuple[str, str], float]:
    """The peer's milliseconds by column and cell. A median that was cut off counts as the cut-off."""
    lines = readme.read_text().splitlines() if readme.exists() else []
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]
    header = next((row for row in rows if row[0] == "cell"), [])
    return {
        (title, row[0]): float(re.findall(r"[\d.]+", cell)[0])
        for row in rows
        if header and re.fullmatch(r"\w+-\d+", row[0])
        for title, cell in zip(header[1:], row[1:], strict=True)
    }


def run(engine: recoskq.Engine, folder: Path, column: str, repeats: int) -> int:
    """Print one cost's table. Returns how many answers were wrong."""
    cost, weights, peer_column = COSTS[column]
    optima = {row["id"]: row[column] for row in read_rows(folder / "optima.csv")}
    queries, peer = read_rows(folder / "queries.csv"), peer_times(folder / "README.md")
    times: dict[str, list[float]] = {query["id"]: [] for query in queries}
    wrong, unproved = set(), set()
    # Whole passes, so that a query never finds its own data still in the processor's cache.
    for _ in range(repeats):
        for query in queries:
            keywords, x, y = query["keywords"].split(";"), float(query["x"]), float(query["y"])
            start = time.perf_counter()
            answer = engine.search(keywords, x=x, y=y, cost=cost, weights=weights)
            times[query["id"]].append(1000 * (time.perf_counter() - start))
            if answer.status != "optimal":
                unproved.add(query["id"])
            elif optima[query["id"]] and not math.isclose(answer.cost or 0, float(optima[query["id"]]), abs_tol=1e-5):
                wrong.add(query["id"])
    cells: dict[str, list[float]] = {}
    for name, measured in times.items():
        cells.setdefault(name.rpartition("-")[0], []).append(statistics.median(measured))
    print(f"\n{column}: --cost {cost} --weights {','.join(map(str, weights))}")
    print(f"{'cell':<10} {'median ms':>10} {'slowest ms':>11} {'times the peer':>15}")
    ratios = []
    for cell, measured in cells.items():
        median, ratio = statistics.median(measured), ""
        if (peer_column, cell) in peer:
            ratios.append(peer[peer_column, cell] / median)
            ratio = f"{ratios[-1]:.0f}"
        print(f"{cell:<10} {median:>10.3f} {max(measured):>11.2f} {ratio:>15}")
    mean = statistics.geometric_mean(statistics.median(measured) for measured in cells.values())
    print(
        f"{'geo. mean':<10} {mean:>10.3f} {'':>11} {f'{statistics.geometric_mean(ratios):.0f}' if ratios else '':>15}"
    )
    print(f"{len(queries) - len(unproved)} of {len(queries)} proved optimal; wrong: {sorted(wrong) or 'none'}")
    return len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--costs", nargs="+", choices=COSTS, default=list(COSTS))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--index", default="irtree")
    arguments = parser.parse_args()
    engine = recoskq.Engine(arguments.folder / "places.csv.gz", planar=True, similarity="exact", index=arguments.index)
    engine.search(engine.places[0].terms, x=0, y=0)
    wrong = sum(run(engine, arguments.folder, column, arguments.repeats) for column in arguments.costs)
    return 1 if wrong else 0


if __name__ == "__main__":
    raise SystemExit(main())
