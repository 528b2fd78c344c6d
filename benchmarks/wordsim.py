"""Spearman correlations of the measures on WordNet with people's ratings, and the time to a first score.

python benchmarks/wordsim.py FOLDER

Each `.txt` file in the folder has two words and a rating on each line.
"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path

from recoskq.evaluation.word_pairs import read_pairs, spearman
from recoskq.evaluation.words import Words
from recoskq_taxonomies import MEASURES

FIRST_SCORE = """
import time
start = time.perf_counter()
import recoskq
recoskq.Registry().create("similarity", "wordnet").measure("vet", "dentist")
print(time.perf_counter() - start)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.glob("*.txt"))
    if not files:
        parser.error("the folder has no .txt files")
    lists = [read_pairs(file) for file in files]
    print("| Measure |", " | ".join(f"{file.stem} ({len(rows)})" for file, rows in zip(files, lists, strict=True)), "|")
    print("|---" * (len(files) + 1) + "|")
    for name in MEASURES:
        words = Words(f"wordnet:measure={name}")
        cells = [f"{spearman(words.scores(rows), [row.rating for row in rows]):.3f}" for rows in lists]
        print(f"| `{name}` |", " | ".join(cells), "|")
    times = [float(subprocess.check_output([sys.executable, "-c", FIRST_SCORE])) for _ in range(9)]
    print(f"\nFirst score in a new process, with imports: {statistics.median(times):.3f} s (median of {len(times)})")


if __name__ == "__main__":
    main()
