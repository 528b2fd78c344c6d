"""The tie rule chooses among equal costs, and never does a heuristic's work for it."""

import math

import pytest

import recoskq
from conftest import ids, planar_engine
from oracle import Oracle, assignment, euclidean, every_cost, manhattan, one_way, random_case, tabulated


class Farthest:
    """Gives each keyword its farthest match, and remembers its cost and its choices."""

    def solve(self, problem):
        group = [rows[reaches.argmax()] for rows, reaches, _ in map(problem.matches, range(problem.keywords))]
        self.cost = problem.price(group)
        self.candidates = [problem.candidates(keyword) for keyword in range(problem.keywords)]
        return recoskq.Solution([group], optimal=False)


def largest_distance(distances, between, gaps):
    return distances.max()


@pytest.mark.parametrize("cost", ["type1", largest_distance])
def test_a_poor_answer_keeps_its_cost_and_only_its_ties_are_settled(cost):
    engine = planar_engine((1, 0, "a"), (9, 0, "a"), (2, 0, "b"), (5, 0, "b"), solver=Farthest())
    answer = engine.search(["a", "b"], x=0, y=0, cost=cost, **({"weights": (1, 0, 0)} if cost == "type1" else {}))
    assert (answer.status, answer.cost, ids(answer)) == ("approximate", 9, ["2", "3"])


@pytest.mark.parametrize(
    ("spec", "distance"), [("euclidean", euclidean), ("manhattan", manhattan), (tabulated(one_way), one_way)]
)
def test_no_tie_is_left_and_no_cost_is_changed(spec, distance):
    poor = 0
    for seed in range(12):
        case, solver = random_case(f"ties {seed}", places=(8, 14), keywords=(2, 4)), Farthest()
        engine = case.engine(solver=solver, distance=spec)
        for options in every_cost(seed):
            answer, truth = case.search(engine, options), Oracle(case, distance, options)
            if not answer.matches:
                continue
            assert answer.cost == pytest.approx(solver.cost, rel=1e-8)
            chosen = assignment(answer)
            # Under some distances, places that cannot be in the optimum are dropped before any solver runs.
            candidates = dict(zip(sorted(chosen), solver.candidates, strict=True))
            moves = [(word, place) for word, place in truth.better_places(chosen) if place in candidates[word]]
            costs = [truth.cost({**chosen, word: place}) for word, place in moves]
            assert not any(math.isclose(cost, answer.cost, rel_tol=1e-10) for cost in costs)
            poor += any(cost < answer.cost for cost in costs)
    assert poor > 20


def test_a_study_reports_the_farthest_matches_at_their_true_ratio(tmp_path):
    places = recoskq.Places([(1, 0), (8, 0), (2, 0), (-4, 0)], [["a"], ["a"], ["b"], ["b"]], planar=True)
    (tmp_path / "q.csv").write_text("x,y,keywords\n0,0,a\n0,0,a;b\n")
    (row,) = recoskq.evaluate(data=places, queries=tmp_path / "q.csv", similarity="exact", solver=Farthest()).summary
    # Reach and spread are 8 + 0 against 1 + 0, and 8 + 12 against 2 + 1.
    assert (row["ratio"], row["worst_ratio"], row["at_optimum"]) == pytest.approx(((8 + 20 / 3) / 2, 8, 0))
