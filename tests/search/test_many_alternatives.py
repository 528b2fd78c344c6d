"""The work for many alternatives stays in proportion, though the time limit cannot interrupt all of it."""

import itertools
import random

import numpy as np

from conftest import planar_engine
from recoskq.routes import planning
from recoskq.search import bound

TERMS = [f"kind{number}" for number in range(18)]


def scattered():
    rng = random.Random(0)
    return [(rng.uniform(-9, 9), rng.uniform(-9, 9), term) for term in TERMS * 6]


def test_the_routes_of_all_alternatives_share_the_time_limit(monkeypatch):
    # On this clock, ordering a route takes 400 s.
    monkeypatch.setattr(planning, "working_time", itertools.count(0, 400).__next__)
    answer = planar_engine(*scattered()).search(TERMS, x=0, y=0, top=40, time_limit=1000)
    groups = [answer, *answer.alternatives]
    assert [group.route.status for group in groups] == ["optimal"] * 3 + ["approximate"] * 37
    assert all(
        sorted(stop.id for stop in group.route.stops) == sorted(each.id for each in group.places) for group in groups
    )


def test_alternatives_do_not_fetch_their_common_distances_again(monkeypatch):
    monkeypatch.setattr(bound, "_ONE_TABLE", 0)
    fetched = []

    def blocks(origins, targets):
        fetched.append(len(origins))
        return np.abs(origins - targets).sum(axis=1)

    blocks.lower_bound, blocks.symmetric = 1.0, True
    answer = planar_engine(*scattered(), distance=blocks).search(TERMS, x=0, y=0, top=200, time_limit=1000)
    assert len(answer.alternatives) == 199
    assert sum(fetched) < 200 * len(TERMS) ** 2 / 3
