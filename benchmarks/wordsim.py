"""Spearman correlations of the measures on WordNet with people's ratings, and the time to a first score.

python benchmarks/wordsim.py FOLDER

Each `.txt` file in the folder has two words and a rating on each line.
"""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recoskq_taxonomies import make_wordnet
from recoskq_taxonomies.measures import MEASURES

FIRST_SCORE = """
import time
start = time.perf_counter()
import recoskq
recoskq.Registry().create("similarity", "wordnet").measure("vet", "dentist")
print(time.perf_counter() - start)
"""


def ranks(values: Sequence[float]) -> NDArray[np.float64]:
    """Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.glob("*.txt"))
    if not files:
        parser.error("the folder has no .txt files")
    lists = [[line.split() for line in file.read_text("utf-8").splitlines() if line.strip()] for file in files]
    print("| Measure |", " | ".join(f"{file.stem} ({len(rows)})" for file, rows in zip(files, lists, strict=True)), "|")
    print("|---" * (len(files) + 1) + "|")
    for name in MEASURES:
        measure, cells = make_wordnet(measure=name).measure, []
        for rows in lists:
            scores, ratings = [measure(one, other) for one, other, _ in rows], [float(row[2]) for row in rows]
            cells.append(f"{np.corrcoef(ranks(scores), ranks(ratings))[0, 1]:.3f}")
        print(f"| `{name}` |", " | ".join(cells), "|")
    times = [float(subprocess.check_output([sys.executable, "-c", FIRST_SCORE])) for _ in range(9)]
    print(f"\nFirst score in a new process, with imports: {statistics.median(times):.3f} s (median of {len(times)})")


if __name__ == "__main__":
    main()
