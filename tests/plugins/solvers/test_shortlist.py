"""The sum costs' shortlists, which only huge data needs. Here every search turns to them."""

import dataclasses
import random

import pytest

import oracle
import recoskq
from optimality import DISTANCES, check, close
from oracle import every_cost, random_case
from recoskq import Person, Wish
from recoskq_solvers import search, shortlist


def sum_costs(seed, unit=1.0):
    costs = (options for turn in range(2) for options in every_cost(f"{seed} {turn}", unit))
    return [options for options in costs if "phi1=1," in options["cost"] and options["weights"][0]]


def far_case(seed, **sizes):
    case = random_case(seed, **sizes)
    return dataclasses.replace(case, origin=(case.origin[0] + (0, 8, 200)[seed % 3], case.origin[1]))


def force_shortlists(patch):
    """Returns a list that gets the share of the matches on each shortlist."""
    shares, within = [], shortlist.Shortlist.within

    def counted(self, total):
        if view := within(self, total):
            shares.append(len(self._block.points) / self._matches)
        return view

    patch.setattr(search, "_CROWD", -(10**9))
    patch.setattr(shortlist, "_MOST", 0.9)
    patch.setattr(shortlist, "_WINDOW", 5)
    patch.setattr(shortlist.Shortlist, "within", counted)
    return shares


@pytest.mark.parametrize("name", ["euclidean", "continents"])
def test_shortlists_hold_the_best_groups(name, monkeypatch):
    shares, (own, distance, centre) = force_shortlists(monkeypatch), DISTANCES[name]
    for seed in range(18):
        sizes = {"places": (8, 18), "keywords": (2, 4)}
        case = random_case(seed, centre=centre, **sizes) if centre else far_case(seed, **sizes)
        engine = case.engine(distance=own)
        for number, options in enumerate(sum_costs(seed, 1e5 if centre else 1.0)):
            check(case, engine, distance, options, top=(1, 1, 3)[number % 3])
    assert sum(share < 0.5 for share in shares) > 50


def test_shortlists_change_no_cost_with_filters_changes_and_several_people(monkeypatch):
    used = 0
    for seed in range(6):
        case, rng = far_case(seed, places=(150, 300), keywords=(4, 8), terms=20), random.Random(seed)
        engine, (x, y), words = case.engine(), case.origin, case.keywords
        with engine.changes() as batch:
            for place in range(0, 60, 3):
                batch.remove(str(place))
                batch.add(id=f"new {place}", terms=case.terms[place + 1], x=rng.uniform(0, 5), y=rng.uniform(0, 5))
        people = [Person(words[:2], x=x, y=y), Person(words[2:], x=x + 1, y=y + 3)]
        hidden = {"exclude": [str(place) for place in range(61, 150, 2)], "radius": max(3, x - 1)}
        askers = [
            lambda **options: engine.search(words, x=x, y=y, top=2, **options),  # noqa: B023
            lambda **options: engine.search(words, x=x, y=y, top=3, diverse=True, **options),  # noqa: B023
            lambda **options: engine.search(words, x=x, y=y, **hidden, **options),  # noqa: B023
            lambda **options: engine.search([Wish(words[0], count=2), *words[1:]], x=x, y=y, **options),  # noqa: B023
            lambda **options: engine.search_group(people, aggregate="mean", **options),  # noqa: B023
        ]
        for number, options in enumerate(sum_costs(seed)):
            ask = askers[(seed + number) % len(askers)]
            expected = ask(min_similarity=0.3, **options)
            with monkeypatch.context() as patch:
                shares = force_shortlists(patch)
                answer = ask(min_similarity=0.3, **options)
            assert (answer.status, answer.cost) == (expected.status, close(expected.cost))
            assert len(answer.alternatives) == len(expected.alternatives)
            used += bool(shares)
    assert used > 15


@pytest.mark.parametrize("solver", ["exact", "greedy"])
def test_the_lower_bound_is_true_after_any_shortlist(solver, monkeypatch):
    stopped = 0
    for seed in range(6):
        case = far_case(seed, places=(80, 120), keywords=(4, 6), terms=14)
        exact, engine = case.engine(), case.engine(solver=solver)
        for number, options in enumerate(sum_costs(seed)):
            optimum, looks = case.search(exact, options).cost, iter([False] * (number % 3))
            with monkeypatch.context() as patch:
                force_shortlists(patch)
                patch.setattr("recoskq.kernels.clock.Clock.is_late", lambda *_, looks=looks: next(looks, True))
                answer = case.search(engine, options)
            assert answer.lower_bound - 1e-9 <= optimum <= answer.cost + 1e-9
            stopped += answer.cost > optimum + 1e-9
    assert stopped > 0


def test_only_a_search_that_would_survey_most_matches_makes_a_shortlist(monkeypatch):
    made, of = [], shortlist.Shortlist.of
    monkeypatch.setattr(shortlist.Shortlist, "of", lambda problem: made.append(problem) or of(problem))
    monkeypatch.setattr(search, "_CROWD", 20_000)
    grid = [(x, y) for x in range(200) for y in range(200)]
    terms = [["a", "b"] if position == (120, 0) else ["ab"[sum(position) % 2]] for position in grid]
    engine = recoskq.Engine(recoskq.Places(grid, terms, planar=True), similarity="exact")
    options = {"cost": "type4:phi1=1,phi2=1", "weights": (1, 0, 0)}
    assert (engine.search(["a", "b"], x=99.5, y=100, **options).cost, len(made)) == (1.0, 0)
    far = engine.search(["a", "b"], x=999, y=0, **options)
    assert (far.status, far.cost, len(made)) == ("optimal", oracle.euclidean((999, 0), (120, 0)), 1)


def test_no_shortlist_is_made_where_the_spread_is_much_of_the_cost(monkeypatch):
    shares = force_shortlists(monkeypatch)
    positions = [(x, 0) for x in range(40)] + [(1000, y) for y in range(40)]
    terms = [["ab"[x % 2]] for x in range(40)] + [["c"]] * 40
    engine = recoskq.Engine(recoskq.Places(positions, terms, planar=True), similarity="exact")
    monkeypatch.setattr(shortlist.Shortlist, "of", lambda problem: shares.append(problem))
    answer = engine.search(["a", "b", "c"], x=0, y=0, cost="type4:phi1=1,phi2=1", weights=(1, 1, 0))
    assert (answer.status, answer.cost, shares) == ("optimal", (0 + 1 + 1000 + 1000) / 2, [])
