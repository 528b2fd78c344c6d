"""Times `recoskq build` on generated files, and a search on the saved index beside Helsinki, as whole processes.

python benchmarks/loading.py --rows 100000 1000000 10000000 --format-rows 100000
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

TITLES = ("id", "name", "lat", "lon", "keywords", "wheelchair")
KINDS = ["cafe", "park", "museum", *(f"kind {number}" for number in range(3, 2_000))]
SEARCH = ("cafe", "park", "museum", "--at", "60.1699,24.9384", "--similarity", "exact")


def rows(count: int) -> Iterator[tuple[Any, ...]]:
    """Places around Helsinki, each with 1 to 3 keywords that follow Zipf's law."""
    import numpy as np

    random, weights = np.random.default_rng(0), 1 / np.arange(1, len(KINDS) + 1)
    for start in range(0, count, 100_000):
        size = min(100_000, count - start)
        positions = random.normal((60.17, 24.94), (0.5, 1.0), (size, 2)).round(6).tolist()
        kinds = random.choice(KINDS, (size, 3), p=weights / weights.sum()).tolist()
        for row, (used, access) in enumerate(random.integers(0, 3, (size, 2)).tolist()):
            keywords = ";".join(dict.fromkeys(kinds[row][: used + 1]))
            yield f"{start + row:09}", f"Café {start + row}", *positions[row], keywords, ("yes", "no", "")[access]


def write_csv(file: Path, count: int) -> None:
    with file.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(TITLES)
        writer.writerows(rows(count))


def write_json_lines(file: Path, count: int) -> None:
    with file.open("w", encoding="utf-8") as text:
        text.writelines(json.dumps(dict(zip(TITLES, row, strict=True))) + "\n" for row in rows(count))


def write_with_pandas(file: Path, count: int) -> None:
    import pandas

    frame = pandas.DataFrame(rows(count), columns=TITLES)
    (frame.to_excel if file.suffix == ".xlsx" else frame.to_parquet)(file, index=False)


def write_with_gdal(file: Path, count: int) -> None:
    import numpy as np
    import pyogrio
    import shapely

    columns = dict(zip(TITLES, map(np.array, zip(*rows(count), strict=True)), strict=True))
    points = shapely.to_wkb(shapely.points(columns.pop("lon"), columns.pop("lat")))
    pyogrio.raw.write(file, points, list(columns.values()), list(columns), geometry_type="Point", crs="EPSG:4326")


WRITERS: dict[str, Callable[[Path, int], None]] = {
    "csv": write_csv,
    "jsonl": write_json_lines,
    "parquet": write_with_pandas,
    "xlsx": write_with_pandas,
    "geojson": write_with_gdal,
    "gpkg": write_with_gdal,
    "shp": write_with_gdal,
}


def run(*words: object) -> tuple[float, float, float]:
    """A command's wall seconds, processor seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "recoskq", *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"recoskq {' '.join(map(str, words))} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def search_seconds(data: object) -> float:
    return min(run("search", *SEARCH, "--data", data)[0] for _ in range(3))


def measure(suffix: str, count: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file, index = Path(folder, f"places.{suffix}"), Path(folder, "places.recoskq")
        # A child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as pool:
            try:
                pool.submit(WRITERS[suffix], file, count).result()
            except ImportError as error:
                return f"{suffix:8}skipped: {error}"
        wall, processor, megabytes = run("build", file, "--output", index)
        search = f"{search_seconds(index):10.2f}" if suffix == "csv" else ""
        return f"{suffix:8}{count:12,}{wall:9.2f}{processor:8.2f}{megabytes:9.0f}{search}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000], help="the sizes of CSV")
    parser.add_argument("--format-rows", type=int, default=100_000, help="the size of each other format, or 0")
    arguments = parser.parse_args()
    # These runs also compile the kernels.
    print(f"search on Helsinki: {search_seconds('helsinki'):.2f} s")
    print(f"{'format':8}{'rows':>12}{'build s':>9}{'CPU s':>8}{'peak MB':>9}{'search s':>10}")
    others = [(suffix, arguments.format_rows) for suffix in WRITERS if suffix != "csv" and arguments.format_rows]
    for suffix, count in [*(("csv", count) for count in arguments.rows), *others]:
        print(measure(suffix, count), flush=True)


if __name__ == "__main__":
    main()
