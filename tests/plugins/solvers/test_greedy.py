"""`greedy` against the optimum: within its proven bound, near on average, and honest about what it proved."""

import math
import statistics

import numpy as np
import pytest

import oracle
import recoskq
from oracle import PHIS, Oracle, assignment, every_cost, random_case
from recoskq.testing import SolverKit
from recoskq_solvers import search

WORDS = [f"k{number}" for number in range(32)]


class TestGreedy(SolverKit):
    part, exact = "greedy", False


class Noting(search.Greedy):
    def solve(self, problem):
        self.guarantee = search.guarantee(problem)
        return super().solve(problem)


def towns(seed, count=1500, **parts):
    rng = np.random.default_rng(seed)
    positions = rng.uniform(0, 100, (8, 2))[rng.integers(8, size=count)] + rng.normal(0, 6, (count, 2))
    terms = [rng.choice(WORDS, rng.integers(1, 3)).tolist() for _ in range(count)]
    return recoskq.Engine(recoskq.Places(positions, terms, planar=True), similarity="exact", **parts)


def queries(seed, count):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        x, y = rng.uniform(-20, 120, 2)
        yield {"keywords": rng.choice(WORDS, rng.integers(3, 13), replace=False).tolist(), "x": x, "y": y}


@pytest.mark.parametrize(
    ("cost", "weights", "bound"),
    [
        ("type1", (1, 1, 1), 1.8),
        ("type1", (1, 0, 1), 1),
        ("type1", (1, 3, 0), 7 / 3),
        ("type2", (1, 1, 1), 2),
        ("type2", (4, 3, 0), 1.5),
        ("type3", (5, 1, 1), 2),
        ("type4:phi1=-inf,phi2=inf", (1, 1, 1), 2),
        ("type4:phi1=1", (1, 0, 0), 4),
        ("type4:phi1=1", (1, 1, 0), 6),
        ("type4:phi1=1,phi2=inf", (1, 1, 0), 4),
    ],
)
def test_the_bounds_are_those_of_the_docs(cost, weights, bound):
    solver = Noting()
    towns(0, 200, solver=solver).search(WORDS[:4], x=0, y=0, cost=cost, weights=weights)
    assert solver.guarantee == pytest.approx(bound)


@pytest.mark.parametrize(("phi1", "phi2"), PHIS)
def test_it_is_within_a_hundredth_on_average(phi1, phi2):
    exact, greedy, ratios = towns(1), towns(1, solver="greedy"), []
    for query in queries(1, 40):
        optimum, answer = (engine.search(**query, cost=f"type4:phi1={phi1},phi2={phi2}") for engine in (exact, greedy))
        assert answer.lower_bound <= optimum.cost * (1 + 1e-9)
        assert answer.status == "approximate" or answer.cost == pytest.approx(optimum.cost, rel=1e-8)
        ratios.append(answer.cost / optimum.cost)
    assert statistics.mean(ratios) <= 1.01


def test_the_bound_holds_even_when_it_stops_as_soon_as_it_may(monkeypatch):
    monkeypatch.setattr(search, "_BUDGET", 1)
    monkeypatch.setattr(search, "_PATIENCE", 0)
    solver, missed = Noting(), 0
    exact, greedy = towns(2, 400), towns(2, 400, solver=solver)
    for seed, query in enumerate(queries(2, 25)):
        for options in every_cost(seed):
            if options["semantic"] != "pairwise":
                optimum, answer = (engine.search(**query, **options) for engine in (exact, greedy))
                assert answer.cost <= solver.guarantee * optimum.cost * (1 + 1e-9) < math.inf
                missed += answer.cost > optimum.cost * (1 + 1e-9)
    assert missed > 30


@pytest.mark.parametrize("distance", [oracle.euclidean, oracle.one_way])
def test_it_gives_as_many_groups_as_there_are_and_a_true_lower_bound(distance):
    spec = "euclidean" if distance is oracle.euclidean else oracle.vectorised(distance)
    for seed in range(15):
        case = random_case(f"greedy {seed}", keywords=(2, 4))
        engine = case.engine(solver="greedy", distance=spec)
        for number, options in enumerate(every_cost(seed)):
            top, truth = (1, 5)[number % 2], Oracle(case, distance, options)
            ranking, answer = truth.ranking()[:top], case.search(engine, options, top=top)
            groups = [answer, *answer.alternatives] if answer.matches else []
            costs = [truth.cost(assignment(group)) for group in groups]
            assert len(groups) == len(ranking)
            assert [group.cost for group in groups] == pytest.approx(costs)
            assert not groups or answer.lower_bound <= ranking[0] + 1e-9
            assert answer.status != "optimal" or costs == pytest.approx(ranking)


def test_it_stops_by_itself_where_no_search_finishes():
    engine = towns(3, 6000, solver="greedy")
    answer = engine.search(WORDS, x=900, y=900, cost="type4:phi1=1", time_limit=math.inf)
    assert (answer.status, len(answer.matches)) == ("approximate", 32)
    assert 0 < answer.lower_bound < answer.cost
