"""Times loading the same rows from Parquet and from each database, as whole processes.

    python benchmarks/databases.py [--rows 1000000] [--repeats 3]

PostGIS is timed if RECOSKQ_TEST_POSTGIS holds a server's address, as `.ci/postgis start` prints it. A database is made
there and dropped again. The sources take turns, and each one's least figures count.
"""

import argparse
import os
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import place_files
from loading import Run, run
from timing import figure, print_row

LOAD = "import sys, recoskq; assert len(recoskq.load(sys.argv[1], table=sys.argv[3:] or None)) == int(sys.argv[2])"

COLUMNS = "id text, name text, lat double precision, lon double precision, keywords text, wheelchair text"
SHAPES = "CREATE TABLE shapes AS SELECT id, name, {} AS geom, keywords, wheelchair FROM places"
TABLES = {"columns of degrees": "places", "points": "shapes"}


def write_files(folder: Path, count: int) -> None:
    import duckdb
    import pyarrow.feather
    import pyarrow.parquet

    place_files.write_parquet(parquet := folder / "places.parquet", count)
    pyarrow.feather.write_feather(pyarrow.parquet.read_table(parquet), folder / "places.arrow")
    with duckdb.connect(str(folder / "places.duckdb"), config={"storage_compatibility_version": "latest"}) as duck:
        duck.execute("CREATE TABLE places AS FROM read_parquet(?)", [str(parquet)])
        duck.execute(SHAPES.format("format('POINT({} {})', lon, lat)::GEOMETRY"))
    with closing(sqlite3.connect(folder / "places.sqlite")) as lite, lite:
        lite.create_function("MakePoint", 2, spatialite_point)
        lite.execute(f"CREATE TABLE places ({COLUMNS})")
        lite.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?)", place_files.rows(count))
        lite.execute(SHAPES.format("MakePoint(lon, lat)"))


def spatialite_point(x: float, y: float) -> bytes:
    return struct.pack("<BBi4dBi2dB", 0, 1, 4326, x, y, x, y, 0x7C, 1, x, y, 0xFE)


@contextmanager
def postgis(server: str, count: int) -> Iterator[str]:
    import psycopg

    name = f"recoskq_benchmark_{os.getpid()}"
    address = psycopg.conninfo.make_conninfo(server, dbname=name)
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            with psycopg.connect(address, autocommit=True) as connection:
                connection.execute(f"CREATE EXTENSION postgis; CREATE TABLE places ({COLUMNS})")
                with connection.cursor().copy("COPY places FROM STDIN") as copy:
                    for row in place_files.rows(count):
                        copy.write_row(row)
                connection.execute(SHAPES.format("ST_Point(lon, lat, 4326)"))
                connection.execute("VACUUM")
            yield address
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        # A child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_files, folder, given.rows).result()
        databases: dict[str, object] = {"DuckDB": folder / "places.duckdb", "SQLite": folder / "places.sqlite"}
        if server := os.environ.get("RECOSKQ_TEST_POSTGIS"):
            databases["PostGIS"] = cleanup.enter_context(postgis(server, given.rows))
        sources: dict[str, tuple[object, ...]] = {
            name: (folder / f"places.{name.lower()}", given.rows) for name in ("Parquet", "Arrow")
        }
        for name, database in databases.items():
            sources |= {f"{name}, {form}": (database, given.rows, table) for form, table in TABLES.items()}
        rounds = [{name: run("-c", LOAD, *words) for name, words in sources.items()} for _ in range(given.repeats)]
    best = {name: Run(*map(min, zip(*(runs[name] for runs in rounds), strict=True))) for name in sources}
    print_row("Source", "s", "Times Parquet's", "CPU s", "Times Parquet's", "Peak MB", header=True)
    for name, own in best.items():
        times = [(figure(mine), f"{mine / base:.2f}") for mine, base in zip(own[:2], best["Parquet"], strict=False)]
        print_row(name, *times[0], *times[1], figure(own.megabytes))


if __name__ == "__main__":
    main()
