"""Times `recoskq batch` as a whole process, with one worker and with several, on a table of queries repeated.

python benchmarks/batch.py QUERIES --repeats 100 --workers 2 -- --data places.csv.gz --planar --similarity exact
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path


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
        warm_up = [sys.executable, "-m", "recoskq", "batch", str(given.queries), *given.flags]
        subprocess.run(warm_up, stdout=subprocess.DEVNULL, check=True)
        for workers in (1, given.workers):
            command = [sys.executable, "-m", "recoskq", "batch", str(table), *given.flags, f"--workers={workers}"]
            start = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            rates.append(len(rows) * given.repeats / (time.perf_counter() - start))
            print(f"{workers} worker(s): {rates[-1]:,.0f} queries a second, {rates[-1] / rates[0]:.2f} times one")


if __name__ == "__main__":
    main()
