"""Times every reader on generated files, at a usual size and at ten times that, as whole processes.

    python benchmarks/loading.py [--only CSV Parquet] [--csv-rows 100000 1000000 10000000]

A file of places goes through `recoskq build`, a frame through `recoskq.load` and `save`, and a file of streets through
a search along them. Then CSV is built at larger sizes, and each index searched.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import place_files
import street_files
from timing import figure, print_row

RECOSKQ = ("-m", "recoskq")
SEARCH = (*RECOSKQ, "search", "cafe", "park", "museum", "--at", "60.1699,24.9384", "--similarity", "exact")

# The frame is read from Parquet, and that counts.
FRAME = "import sys, recoskq, {0}; recoskq.load({1}).save(sys.argv[2])"
POINTS = (
    "(table := pandas.read_parquet(sys.argv[1])), geometry=geopandas.points_from_xy(table.lon, table.lat), crs=4326"
)


def build(file: Path) -> tuple[object, ...]:
    return *RECOSKQ, "build", file, "--output", file.with_name("built.recoskq")


def search_along(file: Path) -> tuple[object, ...]:
    places = file.with_name("places.csv")
    places.write_text("lat,lon,keywords\n60.171,24.941,cafe\n60.172,24.943,park;museum\n", encoding="utf-8")
    return *SEARCH, "--data", places, "--distance", f"network:file={file}"


def frame(modules: str, made: str) -> Callable[[Path], tuple[object, ...]]:
    return lambda file: ("-c", FRAME.format(modules, made), file, file.with_name("built.recoskq"))


class Format(NamedTuple):
    suffix: str
    write: Callable[[Path, int], None]
    command: Callable[[Path], tuple[object, ...]] = build
    usual: int = 20_000  # places, or edges


FORMATS = {
    "CSV": Format("csv", place_files.write_csv),
    "CSV, gzip": Format("csv.gz", place_files.write_csv),
    "xlsx": Format("xlsx", place_files.write_xlsx),
    "ods": Format("ods", place_files.write_ods),
    "JSON": Format("json", place_files.write_json),
    "JSON Lines": Format("jsonl", place_files.write_json_lines),
    "GeoJSON": Format("geojson", place_files.write_geojson),
    "Parquet": Format("parquet", place_files.write_parquet),
    "Overture": Format("parquet", place_files.write_overture),
    "GeoPackage": Format("gpkg", place_files.write_with_gdal),
    "Shapefile": Format("shp", place_files.write_with_gdal),
    "FlatGeobuf": Format("fgb", place_files.write_with_gdal),
    "KML": Format("kml", place_files.write_kml),
    "GPX": Format("gpx", place_files.write_gpx),
    "pandas": Format("parquet", place_files.write_parquet, frame("pandas", "pandas.read_parquet(sys.argv[1])")),
    "Polars": Format("parquet", place_files.write_parquet, frame("polars", "polars.read_parquet(sys.argv[1])")),
    "GeoPandas": Format(
        "parquet", place_files.write_parquet, frame("geopandas, pandas", f"geopandas.GeoDataFrame({POINTS})")
    ),
    "OSM PBF, with streets": Format("osm.pbf", street_files.write_osm),
    "OSM XML, with streets": Format("osm", street_files.write_osm),
    "Turtle": Format("ttl", place_files.write_rdf, usual=5_000),
    "N-Triples": Format("nt", place_files.write_rdf, usual=5_000),
    "JSON-LD": Format("jsonld", place_files.write_rdf, usual=5_000),
    "RDF/XML": Format("rdf", place_files.write_rdf, usual=5_000),
    "Edge list": Format("csv", street_files.write_edge_list, search_along),
    "GraphML": Format("graphml", street_files.write_graphml, search_along),
    "Saved index": Format("recoskq", place_files.write_index),
}


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def run(*words: object) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        said = process.stderr.read().strip() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(said.rpartition("\n")[2])
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def measure(kind: Format, count: int, folder: str) -> Run:
    file = Path(folder, f"data.{kind.suffix}")
    # A child's peak memory starts from its parent's, so this process stays small.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(kind.write, file, count).result()
    return run(*kind.command(file))


def measure_alone(kind: Format, count: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        return measure(kind, count, folder)


def search_seconds(data: object) -> str:
    return f"{min(run(*SEARCH, '--data', data).seconds for _ in range(3)):.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="*", choices=FORMATS, default=list(FORMATS), metavar="FORMAT")
    parser.add_argument("--csv-rows", type=int, nargs="*", default=[100_000, 1_000_000])
    given, failed = parser.parse_args(), False
    # These runs compile the kernels.
    measure_alone(FORMATS["Edge list"], 100)
    print(f"A build of 100 places takes {measure_alone(FORMATS['CSV'], 100).seconds:.2f} s.")
    print_row("Format", "Rows", "s", "Peak MB", "Ten times the rows, s", "CPU s", "Peak MB", header=True)
    for name in given.only:
        try:
            usual, large = (measure_alone(FORMATS[name], FORMATS[name].usual * times) for times in (1, 10))
        except (ImportError, RuntimeError) as error:
            print(f"{name} was not timed: {error}", file=sys.stderr)
            failed = True
        else:
            print_row(name, f"{FORMATS[name].usual:,}", *map(figure, (usual.seconds, usual.megabytes, *large)))
    print(f"\n`recoskq search` on Helsinki takes {search_seconds('helsinki')} s.")
    print_row("CSV rows", "`recoskq build`, s", "CPU s", "Peak MB", "`recoskq search` on the index, s", header=True)
    for count in given.csv_rows:
        with tempfile.TemporaryDirectory() as folder:
            built = measure(FORMATS["CSV"], count, folder)
            print_row(f"{count:,}", *map(figure, built), search_seconds(Path(folder, "built.recoskq")))
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
