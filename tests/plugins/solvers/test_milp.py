"""`milp` as an independent check of the other solvers, and at its limits."""

import threading

import highspy
import numpy as np
import pytest

import recoskq
from optimality import DISTANCES, check, close
from oracle import every_cost, random_case
from recoskq.testing import SolverKit
from recoskq_solvers import programme

WORDS = [f"k{number}" for number in range(12)]


class TestMilp(SolverKit):
    part = "milp"


def uniform(count, **parts):
    rng = np.random.default_rng(0)
    places = recoskq.Places(rng.uniform(0, 100, (count, 2)), rng.choice(WORDS, (count, 1)).tolist(), planar=True)
    return recoskq.Engine(places, similarity="exact", **parts)


@pytest.mark.parametrize("name", ["euclidean", "continents", "manhattan", "one-way, bounded"])
def test_all_four_solvers_agree(name):
    spec, distance, centre = DISTANCES[name]
    for seed in range(2):
        case = random_case(f"four {name} {seed}", keywords=(2, 4), centre=centre)
        *exact, greedy = (case.engine(distance=spec, solver=s) for s in ("exact", "milp", "brute-force", "greedy"))
        for number, options in enumerate(every_cost(seed, 400.0 if centre else 1.0)):
            for engine in exact:
                check(case, engine, distance, options, top=(1, 1, 3)[(seed + number) % 3])
            optimum, near = (case.search(engine, options) for engine in (exact[0], greedy))
            assert not optimum.matches or near.lower_bound - 1e-9 <= optimum.cost <= near.cost + 1e-9


@pytest.mark.parametrize("cost", ["type1", "type3", "type4:phi1=1"])
def test_exact_equals_milp_where_brute_force_is_out_of_reach(cost):
    for seed in range(3):
        case = random_case(f"large {cost} {seed}", places=(70, 90), keywords=(5, 7), terms=30, most_terms=2)
        case.origin = (-seed, 2 * seed)
        options = {"cost": cost, "weights": (1, 1 + seed, 4), "scale": 5}
        found, expected = (case.search(case.engine(solver=solver), options) for solver in ("exact", "milp"))
        assert (found.status, expected.status, found.cost) == ("optimal", "optimal", close(expected.cost))


def test_it_leaves_out_the_places_that_cannot_matter():
    exact, milp = (uniform(20_000, solver=solver).search(WORDS[:4], x=50, y=50) for solver in ("exact", "milp"))
    assert (milp.status, milp.cost) == ("optimal", close(exact.cost))


def test_it_refuses_too_many_candidates():
    with pytest.raises(recoskq.PartError, match=r"limit of 2,000\. Use the solver 'exact'"):
        uniform(20_000, solver="milp").search(WORDS[:4], x=50, y=50, weights=(0, 1, 0))


def test_the_time_limit_gives_a_group_and_a_true_lower_bound():
    query = {"keywords": WORDS, "x": 50, "y": 50, "weights": (0, 1, 0)}
    optimum, answer = uniform(400).search(**query), uniform(400, solver="milp").search(**query, time_limit=0.3)
    assert answer.status == "approximate"
    assert answer.lower_bound <= optimum.cost <= answer.cost + 1e-9


def test_it_does_not_wait_for_a_step_that_ignores_the_clock(monkeypatch):
    engine, run, released, ended = uniform(60, solver="milp"), highspy.Highs.run, threading.Event(), threading.Event()
    query = {"keywords": WORDS[:3], "x": 50, "y": 50, "weights": (0, 1, 0)}
    optimum = engine.search(**query)
    monkeypatch.setattr(highspy.Highs, "run", lambda highs: (run(highs), released.wait(20), ended.set()))
    answer = engine.search(**query, time_limit=0.5)
    assert not ended.is_set()
    released.set()
    assert answer.status == "approximate"
    assert answer.lower_bound <= optimum.cost <= answer.cost + 1e-9


def test_ctrl_c_stops_it_and_leaves_the_engine_whole(ctrl_c_after):
    engine = uniform(200, solver="milp")
    before = engine.search(WORDS[:3], x=50, y=50)
    ctrl_c_after(programme, "wait")
    with pytest.raises(KeyboardInterrupt):
        engine.search(WORDS, x=50, y=50, weights=(0, 1, 0), top=1000)
    assert engine.search(WORDS[:3], x=50, y=50) == before
