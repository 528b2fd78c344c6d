"""Talks to another solver, which runs as `COMMAND PLACES CUT_OFF` and answers one query at a time.

PLACES is a file with a line for each place, `X Y TERM TERM ...`, in which terms are numbers from 0. The peer builds
its index, and then reads lines of the form `COST X Y TERM TERM ...` from its standard input. COST is maxmax, maxmax2,
minmax, minmax2, sum or summax. The first query is a warm-up. For each query, the peer prints one line:

    MS COST   the CPU milliseconds of that query alone, and the cost that it found, with both weights 1
    MS        if it gave up after CUT_OFF milliseconds, which then count as its time
    -         if it has no algorithm for that cost
"""

import itertools
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from timing import COSTS, Query, Timed

import recoskq

CUT_OFF_MS = 500


@contextmanager
def running_peer(command: str, places: recoskq.Places, cost: str) -> Iterator[Callable[[Query], Timed]]:
    """A function that gives the peer's result for a query, with its cost in recoskq's weights."""
    numbers = {term: number for number, term in enumerate(places.vocabulary.terms)}
    terms, spans = places.term_numbers.tolist(), itertools.pairwise(places.term_offsets.tolist())
    rows = ([*position, *terms[a:b]] for position, (a, b) in zip(places.positions.tolist(), spans, strict=True))

    def ask(query: Query) -> Timed:
        assert peer.stdin and peer.stdout
        print(cost, query["x"], query["y"], *(numbers[word] for word in query["keywords"]), file=peer.stdin, flush=True)
        match peer.stdout.readline().split():
            case [ms, found]:
                return Timed(float(ms), float(found) / (1 + COSTS[cost][1]), True)
            case [ms] if ms != "-":
                return Timed(CUT_OFF_MS, 0.0, False)
        raise SystemExit(f"The peer gave no answer for the cost {cost}. See benchmarks/peer.py.")

    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "places.txt").open("w") as file:
            file.writelines(" ".join(map(str, row)) + "\n" for row in rows)
        words = [*shlex.split(command), file.name, str(CUT_OFF_MS)]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
            yield ask
