"""What the search is compared with on the same queries: the same problem given to HiGHS, and a peer program.

A peer is run once, as `COMMAND PLACES QUERIES CUT_OFF`. The first two are text files, with terms as numbers from 0:

    PLACES    a line a place:  X Y TERM TERM ...
    QUERIES   a line a query:  COST X Y TERM TERM ...

COST is maxmax, maxmax2, minmax, minmax2, sum or summax. For each query, the peer prints one line:

    MS COST   the CPU milliseconds of that query alone, and the cost that it found, with both weights 1
    MS        if it gave up after CUT_OFF milliseconds, which then count as its time
    -         if it has no algorithm for that cost
"""

import itertools
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from timing import COSTS, Query, Timed, cost_options

import recoskq

CUT_OFF_MS = 500

# The peer may compute in single precision.
PEER_TOLERANCE = 1e-5


def run_peer(command: str, places: recoskq.Places, jobs: Sequence[tuple[str, Query]]) -> list[Timed | None]:
    """For each cost and query: the peer's result, with its cost in recoskq's weights, or None."""
    numbers = {term: number for number, term in enumerate(places.vocabulary.terms)}
    terms, spans = places.term_numbers.tolist(), itertools.pairwise(places.term_offsets.tolist())
    files = {
        "places.txt": ([*xy, *terms[a:b]] for xy, (a, b) in zip(places.positions.tolist(), spans, strict=True)),
        "queries.txt": ([cost, q["x"], q["y"], *(numbers[word] for word in q["keywords"])] for cost, q in jobs),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in files.items():
            with Path(folder, name).open("w") as file:
                file.writelines(" ".join(map(str, row)) + "\n" for row in rows)
        words = [*shlex.split(command), *(str(Path(folder, name)) for name in files), str(CUT_OFF_MS)]
        lines = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    if len(lines) != len(jobs):
        raise SystemExit(f"The peer printed {len(lines)} lines for {len(jobs)} queries. See benchmarks/rivals.py.")
    return [_read(line.split(), 1 + COSTS[cost][1]) for line, (cost, _) in zip(lines, jobs, strict=True)]


def _read(fields: list[str], weights: int) -> Timed | None:
    if fields == ["-"]:
        return None
    return Timed(float(fields[0]), float(fields[1]) / weights, True) if fields[1:] else Timed(CUT_OFF_MS, 0.0, False)


def run_milp(engine: recoskq.Engine, cost: str, query: Query, seconds: float) -> Timed | None:
    """The result of an engine with the solver `milp`, or None if it refuses the query."""
    try:
        answer = engine.search(**query, **cost_options(cost), time_limit=seconds)
    except recoskq.PartError as error:
        if "past its limit" not in str(error):
            raise
        return None
    assert answer.statistics
    return Timed(1000 * answer.statistics.total, answer.cost or 0.0, answer.status == "optimal")
