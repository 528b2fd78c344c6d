"""The exact solver at its limits: time, memory, interruption and degenerate data."""

import numpy as np
import pytest

import recoskq
from oracle import PHIS, every_cost, random_case
from recoskq_solvers import search, state

SUM_MAX = "type4:phi1=1,phi2=1"
WORDS = [f"k{number}" for number in range(32)]


@pytest.fixture(scope="module")
def crowded():
    """From far away, its sum costs are a set cover that no search finishes."""
    rng = np.random.default_rng(0)
    terms = [rng.choice(WORDS, 3).tolist() for _ in range(3000)]
    return recoskq.Engine(recoskq.Places(rng.uniform(0, 100, (3000, 2)), terms, planar=True), similarity="exact")


def test_the_default_time_limit_gives_the_best_group_so_far(crowded, monkeypatch):
    monkeypatch.setattr(search.Exact, "time_limit", 0.05)
    answer = crowded.search(WORDS, x=900, y=900, cost=SUM_MAX)
    assert (answer.status, len(answer.matches)) == ("approximate", 32)
    assert 0 < answer.lower_bound < answer.cost
    assert "no group costs less than" in repr(answer)


def test_ctrl_c_stops_a_search_and_leaves_the_engine_whole(crowded, ctrl_c_after):
    before = crowded.search(WORDS[:3], x=50, y=50, cost=SUM_MAX)
    ctrl_c_after(search.Exact, "_is_enough")
    with pytest.raises(KeyboardInterrupt):
        crowded.search(WORDS, x=900, y=900, cost=SUM_MAX, time_limit=60)
    assert crowded.search(WORDS[:3], x=50, y=50, cost=SUM_MAX) == before


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_the_lower_bound_is_true_wherever_the_search_stops(distance, monkeypatch):
    monkeypatch.setattr(search, "_BUDGET", 1)
    stopped = 0
    for seed in range(6):
        case = random_case(seed, places=(80, 120), keywords=(4, 6), terms=14)
        engine = case.engine(distance=distance)
        for options in every_cost(seed):
            optimum = case.search(engine, options).cost
            for slices in (0, 1, 3, 8):
                with monkeypatch.context() as patch:
                    looks = iter([False] * slices)
                    patch.setattr("recoskq.kernels.clock.Clock.is_late", lambda *_, looks=looks: next(looks, True))
                    answer = case.search(engine, options)
                assert answer.lower_bound - 1e-9 <= optimum <= answer.cost + 1e-9
                stopped += answer.cost > optimum + 1e-9
    assert stopped > 20


def test_a_search_that_outgrows_its_memory_gets_more(monkeypatch):
    for seed in range(4):
        case = random_case(seed, places=(150, 200), keywords=(4, 6))
        engine = case.engine()
        for number, options in enumerate(every_cost(seed)):
            expected = case.search(engine, options, top=2)
            with monkeypatch.context() as patch:
                patch.setattr(search._memory, "arrays", state.allocate(4 + 7 * number))
                assert case.search(engine, options, top=2) == expected


@pytest.mark.parametrize(("phi1", "phi2"), PHIS)
def test_thousands_of_places_at_a_few_positions_are_proved(phi1, phi2):
    rng = np.random.default_rng(1)
    spots, words = rng.uniform(0, 10, (24, 2)), [[WORDS[spot % 8]] for spot in range(24)]
    few, many = (
        recoskq.Engine(
            recoskq.Places(np.tile(spots, (copies, 1)), words * copies, planar=True), similarity="exact"
        ).search(WORDS[:8], x=5, y=5, cost=f"type4:phi1={phi1},phi2={phi2}", time_limit=20)
        for copies in (1, 500)
    )
    assert (many.status, many.cost) == ("optimal", pytest.approx(few.cost))


@pytest.mark.parametrize(("phi1", "phi2"), PHIS)
def test_alternatives_among_places_that_serve_every_keyword(phi1, phi2):
    engine = recoskq.Engine(recoskq.Places([(1, 0), (2, 0)], [WORDS] * 2, planar=True), similarity="exact")
    answer = engine.search(WORDS, x=0, y=0, top=9, cost=f"type4:phi1={phi1},phi2={phi2}", time_limit=20)
    groups = [sorted(place.id for place in group.places) for group in (answer, *answer.alternatives)]
    assert (answer.status, sorted(groups)) == ("optimal", [["1"], ["1", "2"], ["2"]])


def test_brute_force_refuses_what_it_could_never_finish(crowded):
    engine = recoskq.Engine(crowded.places, similarity="exact", solver="brute-force")
    with pytest.raises(recoskq.PartError, match="Use the solver 'exact'"):
        engine.search(WORDS, x=900, y=900)


@pytest.mark.parametrize("solver", ["exact", "greedy", "milp", "brute-force"])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_no_group_is_returned_unless_it_is_below_the_cutoff(solver, distance):
    inner, counts = recoskq.Registry().create("solver", solver), []

    class Repeating:
        def solve(self, problem):
            solution = inner.solve(problem)
            cost = problem.price(solution.groups[0])
            for problem.cutoff in (1.001 * cost, 0.999 * cost):
                counts.append(len(inner.solve(problem).groups))
            return solution

    places = recoskq.Places([(1, 0), (0, 2), (3, 3), (4, 1)], [["a"], ["b"], ["a"], ["b"]], planar=True)
    recoskq.Engine(places, similarity="exact", distance=distance, solver=Repeating()).search(["a", "b"], x=0, y=0)
    assert counts == [1, 0]


def test_a_distant_rare_keyword_adds_its_distance_to_a_sum_in_a_few_nodes(crowded):
    places = crowded.places
    terms = [["rare"], *(place.terms for place in places)]
    wider = recoskq.Places(np.vstack([(3050, 4050), places.positions]), terms, planar=True)
    options = {"x": 50, "y": 50, "cost": SUM_MAX, "weights": (1, 0, 0)}
    answer = recoskq.Engine(wider, similarity="exact").search(["rare", *WORDS[:6]], **options)
    assert answer.cost == pytest.approx(5000 + crowded.search(WORDS[:6], **options).cost)
    assert 0 < answer.statistics.nodes < 20
