"""The work for many alternatives stays in proportion, though the time limit cannot interrupt all of it."""

import itertools
import random

import numpy as np

from conftest import planar_engine
from recoskq.geometry.pair_cache import PairCache
from recoskq.routes import planning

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


def test_a_group_with_one_new_place_fetches_only_that_places_distances():
    fetched = []

    def blocks(origins, targets):
        fetched.append(len(origins))
        return np.abs(origins - targets).sum(axis=1)

    blocks.symmetric = True
    cache = PairCache(planar_engine(*scattered(), distance=blocks).metric)
    cache.between(np.arange(10), np.arange(10))
    fetched.clear()
    cache.between(np.arange(1, 11), np.arange(1, 11))
    assert fetched == [10]
