"""What the search benchmarks share: the costs, timing whole `Engine.search` calls, and tables in Markdown."""

import statistics
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import recoskq

Query = dict[str, Any]  # arguments of `Engine.search`

# The literature's costs: a spec, and the weight of the spread.
COSTS = {
    "maxmax": ("type1", 1),
    "maxmax2": ("type2", 1),
    "minmax": ("type3", 1),
    "minmax2": ("type4:phi1=-inf,phi2=inf", 1),
    "sum": ("type4:phi1=1,phi2=1", 0),
    "summax": ("type4:phi1=1,phi2=1", 1),
}

# A search that takes this many milliseconds is not repeated.
_SLOW = 200.0


class Timed(NamedTuple):
    ms: float
    cost: float
    proved: bool


def cost_options(name: str, omega: float = 0) -> Query:
    spec, beta = COSTS[name]
    return {"cost": spec, "weights": (1, beta, omega)}


def timed(engine: recoskq.Engine, queries: Sequence[Query], repeats: int, **options: Any) -> list[Timed]:
    """Each query's median CPU time. A first pass, not counted, loads the kernels and scores the keywords."""
    calls = [{**query, **options} for query in queries]
    answers = [engine.search(**call) for call in calls[:1] + calls][1:]
    times: list[list[float]] = [[] for _ in calls]
    # Whole passes, so that a query never finds its own data still in the processor's nearest caches.
    for _ in range(repeats):
        for call, measured in zip(calls, times, strict=True):
            if not measured or measured[0] < _SLOW:
                start = time.process_time()
                engine.search(**call)
                measured.append(1000 * (time.process_time() - start))
    return [
        Timed(statistics.median(measured), answer.cost or 0.0, answer.status == "optimal")
        for measured, answer in zip(times, answers, strict=True)
    ]


def median_ms(results: Iterable[Timed]) -> float:
    return statistics.median(result.ms for result in results)


def figure(value: float) -> str:
    """Two significant digits at least."""
    return f"{value:,.{0 if value >= 10 else 1 if value >= 1 else 2 if value >= 0.1 else 3}f}"


def print_row(*cells: object, header: bool = False) -> None:
    print("\n" * header + "| " + " | ".join(map(str, cells)) + " |" + header * f"\n{'|---' * len(cells)}|", flush=True)
