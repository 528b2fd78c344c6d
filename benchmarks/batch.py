"""Times `recoskq batch` as a whole process, with one worker and with several, on a table of queries repeated.

python benchmarks/batch.py QUERIES --repeats 100 --workers 2 -- --data places.csv.gz --planar --similarity exact
"""

import argparse
import tempfile
from pathlib import Path

from processes import process_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("flags", nargs="+", help="of the batch")
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    header, *rows = given.queries.read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        table, rates = Path(folder, "queries.csv"), []
        table.write_text("\n".join([header, *rows * given.repeats]))
        # This run compiles the kernels.
        process_seconds("batch", given.queries, *given.flags)
        for workers in (1, given.workers):
            seconds = process_seconds("batch", table, *given.flags, "--workers", workers)
            rates.append(len(rows) * given.repeats / seconds)
            print(f"{workers} worker(s): {rates[-1]:,.0f} queries a second, {rates[-1] / rates[0]:.2f} times one")


if __name__ == "__main__":
    main()
