"""Times cells of queries under each cost, checks the costs, and prints them beside `greedy` and HiGHS."""

import argparse
import math
import statistics
from collections.abc import Callable, Mapping, Sequence

from timing import COSTS, Query, Timed, cost_options, figure, median_ms, print_row, timed

import recoskq

# By cost and cell, a result for each query.
Results = dict[tuple[str, str], list[Timed]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--costs", nargs="+", choices=COSTS, default=list(COSTS))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--index", default="irtree")
    parser.add_argument("--milp", type=int, default=0, metavar="N", help="give HiGHS N queries of each cell")
    parser.add_argument("--milp-seconds", type=float, default=2.0)


class Comparison:
    def __init__(self, places: recoskq.Places, cells: Mapping[str, Sequence[Query]], given: argparse.Namespace) -> None:
        self._places, self._cells, self._given = places, cells, given
        self._keys = [(cost, cell) for cost in given.costs for cell in cells]
        self.exact = self._timed("exact", given.repeats)

    def _engine(self, solver: str) -> recoskq.Engine:
        return recoskq.Engine(self._places, similarity="exact", index=self._given.index, solver=solver)

    def _timed(self, solver: str, repeats: int) -> Results:
        engine = self._engine(solver)
        results: Results = {}
        queries = [query for cell in self._cells.values() for query in cell]
        for cost in self._given.costs:
            measured = iter(timed(engine, queries, repeats, **cost_options(cost)))
            results |= {(cost, name): [next(measured) for _ in cell] for name, cell in self._cells.items()}
        return results

    def _table(self, title: str, entry: Callable[[tuple[str, str]], str]) -> None:
        print(f"\n{title}")
        print_row("Cell", *self._given.costs, header=True)
        for cell in self._cells:
            print_row(cell, *(entry((cost, cell)) for cost in self._given.costs))

    def _summary(self, title: str, results: Results, entry: Callable[[list[tuple[str, str]]], str]) -> None:
        columns = [[key for key in results if key[0] == cost] for cost in self._given.costs]
        print_row(f"**{title}**", *(entry(keys) if keys else "" for keys in columns))

    def _pairs(self, others: Results, keys: Sequence[tuple[str, str]]) -> list[tuple[Timed, Timed]]:
        return [pair for key in keys for pair in zip(self.exact[key], others[key], strict=True)]

    def report(self) -> int:
        """Print every table. Returns how many times a rival found a cheaper group than a proved one."""
        self._report_exact()
        wrong = self._report_greedy()
        return wrong + (self._report_milp() if self._given.milp else 0)

    def _report_exact(self) -> None:
        exact = self.exact
        self._table("`exact`: median ms", lambda key: figure(median_ms(exact[key])))
        ms = {key: median_ms(results) for key, results in exact.items()}
        self._summary("Geometric mean", exact, lambda keys: figure(statistics.geometric_mean(ms[key] for key in keys)))
        self._summary("Slowest query", exact, lambda keys: figure(max(one.ms for key in keys for one in exact[key])))
        self._summary("Proved", exact, lambda keys: _share([one.proved for key in keys for one in exact[key]]))

    def _report_greedy(self) -> int:
        greedy = self._timed("greedy", 1)

        def ratios(keys: Sequence[tuple[str, str]]) -> list[float]:
            return [other.cost / one.cost for one, other in self._pairs(greedy, keys) if one.proved and one.cost]

        print_row("`greedy`", *self._given.costs, header=True)
        self._summary("Mean ratio to the optimum", greedy, lambda keys: f"{statistics.mean(ratios(keys)):.4f}")
        self._summary("Worst ratio", greedy, lambda keys: f"{max(ratios(keys)):.3f}")
        self._summary("Median ms", greedy, lambda keys: figure(median_ms(one for key in keys for one in greedy[key])))
        self._summary("Slowest query", greedy, lambda keys: figure(max(one.ms for key in keys for one in greedy[key])))
        return sum(ratio < 1 - 1e-8 for ratio in ratios(self._keys))

    def _report_milp(self) -> int:
        engine, given, agreed = self._engine("milp"), self._given, []

        def entry(key: tuple[str, str]) -> str:
            results = [_run_milp(engine, key[0], q, given.milp_seconds) for q in self._cells[key[1]][: given.milp]]
            for one, other in zip(self.exact[key], results, strict=False):
                if other and other.proved and one.proved:
                    agreed.append(math.isclose(one.cost, other.cost, rel_tol=1e-8))
            return _described([result for result in results if result], len(results))

        self._table(f"`milp`: median ms of those not refused, cut off at {given.milp_seconds:g} s (proved)", entry)
        print(f"\nWhere both proved an optimum, {_share(agreed)} agree.")
        return agreed.count(False)


def _run_milp(engine: recoskq.Engine, cost: str, query: Query, seconds: float) -> Timed | None:
    """The result of an engine with the solver `milp`, or None if it refuses the query."""
    try:
        answer = engine.search(**query, **cost_options(cost), time_limit=seconds)
    except recoskq.PartError as error:
        if "past its limit" not in str(error):
            raise
        return None
    assert answer.statistics
    return Timed(1000 * answer.statistics.total, answer.cost or 0.0, answer.status == "optimal")


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def _described(results: Sequence[Timed], asked: int) -> str:
    finished = sum(result.proved for result in results)
    return figure(median_ms(results)) + (f" ({finished})" if finished < asked else "") if results else "refused"
