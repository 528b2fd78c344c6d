"""A user's cost: what it is given, what its faults say, and what the kit catches."""

import math

import numpy as np
import pytest

import recoskq
from conftest import ids, kit_tests, planar_engine
from recoskq import Wish
from recoskq.testing import CostKit
from street import street_engine

HERE = {"x": 0, "y": 0}


@pytest.fixture(scope="module")
def crowded():
    """It has enough places for a cost to be called on stand-ins."""
    return planar_engine(*[(x, y, term) for x in range(1, 61) for y, term in enumerate("abc")])


def test_it_is_given_each_place_once_and_the_gaps_in_the_order_of_the_wishes():
    seen = []

    def recording(distances, between, gaps):
        seen.append((sorted(distances), sorted(between.ravel()), list(gaps)))
        return 1.0

    wishes = [Wish("museum", place="m1", prefer="rating"), Wish("cafe", place="c1"), "zoo", Wish("bar", place="c1")]
    assert street_engine().search(wishes, **HERE, cost=recording).cost == 1.0
    assert seen[-1] == ([1, 1.5], [0, 0, 0.5, 0.5], pytest.approx([2 / 3, 0, 0]))


def test_an_undeclared_cost_may_prefer_what_is_far():
    answer = street_engine().search(["museum", "cafe"], **HERE, cost=lambda distances, between, gaps: -between.max())
    assert (answer.status, ids(answer), answer.cost) == ("optimal", ["m1", "c3"], -3)


def test_a_cost_that_overwrites_its_arguments_harms_nothing(crowded):
    @recoskq.monotone
    def careless(distances, between, gaps):
        price = distances.max() + between.max()
        distances[:], between[:], gaps[:] = -1, -1, -1
        return price

    answer = crowded.search(["a", "c"], **HERE, cost=careless)
    assert answer.cost == pytest.approx(math.sqrt(5) + 2)
    assert answer.parts == pytest.approx((math.sqrt(5), 2, 0))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda distances, between, gaps: 1 // 0, r"failed \(ZeroDivisionError.*test_functions.py.*return one number"),
        (lambda distances, between, gaps: math.nan, r"returned nan for distances=.*must return one number"),
        (lambda distances, between, gaps: np.where(distances.max() > 40, np.nan, 1.0), r"returned (array\()?nan"),
        (lambda distances, between, gaps: distances, r"returned array.*must return one number"),
        (lambda distances, between, gaps: None, r"returned None.*must return one number"),
        (lambda distances: 1.0, r"distances, between and gaps"),
    ],
)
def test_a_faulty_cost_is_named_with_the_fix(crowded, function, message):
    with pytest.raises(recoskq.PartError, match=f"The cost '<lambda>'.*{message}"):
        crowded.search(["a", "b"], **HERE, cost=function)


def test_a_query_can_be_too_large_for_an_undeclared_cost(crowded):
    def plain(distances, between, gaps):
        return distances.max()

    with pytest.raises(recoskq.PartError, match=r"'plain'.*216,000.*200,000.*@recoskq.monotone.*radius"):
        crowded.search(["a", "b", "c"], **HERE, cost=plain)
    assert crowded.search(["a", "b", "c"], **HERE, cost=plain, radius=9).cost == pytest.approx(math.sqrt(5))


def declaring(function, **declarations):
    def cost(distances, between, gaps):
        return function(distances, between, gaps)

    vars(cost).update(declarations)
    return cost


def kit_failures(cost):
    failures = []
    for check in kit_tests(type("Kit", (CostKit,), {"part": staticmethod(cost)})()):
        try:
            check()
        except (AssertionError, recoskq.PartError) as error:
            failures.append(str(error))
    return "\n".join(failures)


def extent(distances, between, gaps):
    return distances.max() + between.max()


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        (declaring(lambda distances, between, gaps: distances.mean(), monotone=True), "declared monotone"),
        (declaring(lambda distances, between, gaps: distances.max() - gaps.max(), monotone=True), "declared monotone"),
        (declaring(extent, bound=lambda *arrays: 1.01 * extent(*arrays)), "Correct `bound`"),
        (declaring(extent, monotone=True, radius=lambda price: price / 2), "The radius of the price"),
        (declaring(lambda distances, between, gaps: distances[0]), "if the places are reordered"),
    ],
)
def test_the_kit_catches_a_false_declaration(cost, message):
    assert message in kit_failures(cost)


def test_the_kit_passes_true_declarations():
    assert (
        kit_failures(declaring(extent, bound=lambda distances, *_: distances.max(), radius=lambda price: price)) == ""
    )
