"""A function gives the same prices whether it is called on stand-ins for many groups, or on each group in turn."""

import math

import numpy as np
import pytest

from recoskq.costs.stacked import StackedCalls


def adds_in_place(distances, between, gaps):
    total = distances.max()
    total += between.sum()
    total *= 1 + gaps.mean()
    return total


def keeps_an_old_total(distances, between, gaps):
    total = before = distances.min()
    total += between.max()
    return total * before


def scales_an_argument(distances, between, gaps):
    nearest = distances[:1]
    distances *= 2
    return nearest.sum() + between.max()


def assigns_an_item(distances, between, gaps):
    between[0, 0] = 50.0
    return between.max()


def sorts_an_argument(distances, between, gaps):
    distances.sort()
    return distances[0] + between.max()


def falls_back_quietly(distances, between, gaps):
    """What it does with a stand-in is right for the dearest group, and wrong for others."""
    try:
        return distances.max() * (0.5 if distances.max() < 60 else 1.0)
    except Exception:
        return distances.max()


def asks_for_the_type(distances, between, gaps):
    return distances.max() if not isinstance(distances, np.ndarray) or distances.max() > 60 else 0.0


AT_ONCE = {
    "reductions": lambda distances, between, gaps: distances.max() + between.sum(axis=1).max() + 500 * gaps.max(),
    "functions": lambda distances, between, gaps: np.median(distances) + np.sqrt(np.std(between, ddof=1)),
    "slices": lambda distances, between, gaps: gaps[0] + gaps[1:].sum() * between[:, -1].max() + distances[::2].min(),
    "broadcasts": lambda distances, between, gaps: (distances[:, None] + between - distances).max(axis=-1).sum(),
    "constants": lambda distances, between, gaps: (gaps * [1, 2, 3, 4]).sum() + (np.eye(3) * distances).sum(),
    "where": lambda distances, between, gaps: np.where(between.max() > 80, math.inf, np.clip(distances, 9, 50).sum()),
    "sizes": lambda distances, between, gaps: distances.sum() / len(distances) + between.size + gaps.shape[0],
    "loops": lambda distances, between, gaps: sum(row.max() for row in between),
    "truths": lambda distances, between, gaps: (distances > 50).sum() + 10 * (gaps > 0.5).any(),
    "transposed": lambda distances, between, gaps: np.abs(between - between.T)[0].max(),
    "in place": adds_in_place,
    "old total": keeps_an_old_total,
}
ONE_BY_ONE = {
    "branches": lambda distances, between, gaps: math.inf if between.max() > 90 else distances.sum(),
    "python's max": lambda distances, between, gaps: max(distances.max(), between.max()),
    "float": lambda distances, between, gaps: float(distances.max()),
    "math": lambda distances, between, gaps: math.hypot(*distances),
    "masks": lambda distances, between, gaps: between[between > 30].sum(),
    "products": lambda distances, between, gaps: distances @ between @ distances,
    "lists": lambda distances, between, gaps: np.max([distances.max(), between.max()]),
    "members": lambda distances, between, gaps: distances.sum() + (distances.max() in distances[:1]),
    "constant": lambda distances, between, gaps: 7,
    "argument scaled": scales_an_argument,
    "item assigned": assigns_an_item,
    "argument sorted": sorts_an_argument,
    "caught error": falls_back_quietly,
    "type": asks_for_the_type,
}


def groups():
    random = np.random.default_rng(0)
    return 100 * random.random((200, 3)), 100 * random.random((200, 3, 3)), random.random((200, 4))


@pytest.mark.parametrize("name", AT_ONCE | ONE_BY_ONE)
def test_the_prices_are_those_of_plain_calls(name):
    function, calls = (AT_ONCE | ONE_BY_ONE)[name], []
    stacked = StackedCalls(lambda *arrays: calls.append(None) or function(*arrays))
    for _ in range(2):
        np.testing.assert_allclose(stacked(*groups()), list(map(function, *groups())), rtol=1e-12)
    assert (len(calls) < 200) == (name in AT_ONCE)


def test_a_function_that_copies_its_arguments_sees_every_group():
    seen = []

    def recording(distances, between, gaps):
        seen.append(np.array(distances))
        return distances.max()

    StackedCalls(recording)(*groups())
    assert np.array_equal(seen, groups()[0])
