"""Times each feature of a search on Helsinki, and on Helsinki repeated many times over, through each interface.

    python benchmarks/wide.py [--copies 100] [--seed 1]

`loading.py` times the readers, `streets.py` a large network, `changes.py` changes, and `serving.py` a server.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import towns
from timing import figure, print_row

import recoskq

WORDS = "sushi museum cafe park bar cinema bank hotel books bakery pharmacy theatre library pizza pub".split()
SENTENCES = ["I'd like {}, a {} and some {}", "{} near a {} or {}"]

Call = Callable[[recoskq.Engine, list[str], dict[str, Any]], object]


def searching(**options: Any) -> Call:
    return lambda engine, words, at: engine.search(words, **at, **options)


def exporting(method: str) -> Call:
    return lambda engine, words, at: getattr(engine.search(words, **at), method)()


def visiting(count: int, **options: Any) -> Call:
    def call(engine: recoskq.Engine, words: list[str], at: dict[str, Any]) -> object:
        people = [
            {"keywords": [WORDS[n]], "lat": at["lat"] + n % 4 / 2000, "lon": at["lon"] + n / 3000} for n in range(count)
        ]
        return engine.search_group(people, **options)

    return call


def moving(engine: recoskq.Engine, words: list[str], at: dict[str, Any]) -> object:
    with engine.changes() as changes:
        changes.add("cart", ["amenity=cafe"], **at)
    answer = engine.search(words, **at)
    with engine.changes() as changes:
        changes.remove("cart")
    return answer


FEATURES: list[tuple[str, dict[str, Any], Call]] = [
    ("The defaults", {}, searching()),
    ("A new sentence", {}, lambda engine, words, at: engine.search(random.choice(SENTENCES).format(*words), **at)),
    *(
        (f"`{name}` similarity", {"similarity": name}, searching())
        for name in ("exact", "ontology", "wordnet", "embedding")
    ),
    *(
        (f"`{name}` distance", {"distance": name}, searching())
        for name in ("manhattan", "network", "network:mode=drive")
    ),
    ("`rtree` index", {"index": "rtree"}, searching()),
    *((f"`{name}` solver", {"solver": name}, searching()) for name in ("greedy", "milp")),
    ("`pairwise`", {}, searching(semantic="pairwise")),
    ("`top=5`", {}, searching(top=5)),
    ("`top=5`, `diverse`", {}, searching(top=5, diverse=True)),
    ("`radius`", {}, searching(radius=600)),
    ("`area`", {}, searching(area=(60.16, 24.93, 60.175, 24.95))),
    ("`where`", {}, searching(where={"wheelchair": "yes"})),
    ("`open_at`", {}, searching(open_at="2027-01-08T12:00")),
    (
        "`open_at`, a new minute",
        {},
        lambda *given: searching(open_at=f"2027-01-08T{random.randrange(24)}:{random.randrange(60):02}")(*given),
    ),
    ("3 people", {}, visiting(3)),
    ("6 of 12 people", {}, visiting(12, at_least=6)),
    ("Two changes and a search", {}, moving),
    *(
        (f"Search and `{method}`", {}, exporting(method))
        for method in ("to_dict", "to_geojson", "to_gpx", "to_csv", "to_html")
    ),
]


def repeated(city: recoskq.Places, copies: int) -> recoskq.Places:
    """The city's places again and again, side by side. Only the first copy has streets."""
    places, side = list(city), int(np.ceil(np.sqrt(copies)))
    shifts = np.array([divmod(copy, side) for copy in range(copies)]) * np.ptp(city.positions, axis=0)
    return recoskq.Places(
        (shifts[:, None] + city.positions).reshape(-1, 2),
        [place.terms for place in places] * copies,
        names=[place.name for place in places] * copies,
        attributes=[place.attributes for place in places] * copies,
        annexes=city.annexes,
    )


def queries(count: int) -> list[tuple[list[str], dict[str, Any]]]:
    return [
        (random.sample(WORDS, 3), {"lat": random.uniform(60.166, 60.176), "lon": random.uniform(24.937, 24.951)})
        for _ in range(count)
    ]


def median_ms(engine: recoskq.Engine, call: Call) -> float:
    """Of up to 200 queries, or as many as fit in a second, once every word has been seen."""
    for start in range(0, len(WORDS), 3):
        call(engine, WORDS[start : start + 3], {"lat": 60.17, "lon": 24.94})
    times: list[float] = []
    for words, at in queries(200):
        began = time.perf_counter()
        call(engine, words, at)
        times.append(time.perf_counter() - began)
        if sum(times) > 1:
            break
    return 1000 * statistics.median(times)


def process_seconds(*words: object) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "recoskq", *map(str, words)], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def commands(data_sets: list[recoskq.Places], folder: Path, rows: int) -> None:
    table, indexes = folder / "queries.csv", [folder / str(len(places)) for places in data_sets]
    table.write_text(
        "lat,lon,keywords\n" + "".join(f"{at['lat']},{at['lon']},{';'.join(words)}\n" for words, at in queries(rows))
    )
    for places, index in zip(data_sets, indexes, strict=True):
        places.save(index)
    search = ["search", "I'd like sushi, art and something for the kids", "--at", "60.17,24.94"]
    for title, words in {
        "`recoskq search`": search,
        "The same along streets": [*search, "--distance", "network"],
        "`recoskq group`": ["group", "--person", "sushi @ 60.17,24.94", "--person", "art @ 60.172,24.945"],
        "`recoskq info`": ["info"],
    }.items():
        print_row(
            title,
            *(figure(1000 * min(process_seconds(*words, "--data", index) for _ in range(3))) for index in indexes),
        )
    for workers in (1, 2):
        seconds = [process_seconds("batch", table, "--data", index, "--workers", workers) for index in indexes]
        print_row(
            f"`recoskq batch --workers {workers}`, a row of {rows:,}", *(figure(1000 * each / rows) for each in seconds)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--rows", type=int, default=50_000, help="of the batch")
    parser.add_argument("--seed", type=int, default=towns.fresh_seed())
    given = parser.parse_args()
    random.seed(given.seed)
    data_sets = [city := recoskq.load("helsinki"), repeated(city, given.copies)]
    print(f"Seed {given.seed}.")
    print_row("Median ms", *(f"{len(places):,} places" for places in data_sets), header=True)
    for title, parts, call in FEATURES:
        print_row(title, *(figure(median_ms(recoskq.Engine(places, **parts), call)) for places in data_sets))
    with tempfile.TemporaryDirectory() as folder:
        commands(data_sets, Path(folder), given.rows)


if __name__ == "__main__":
    main()
