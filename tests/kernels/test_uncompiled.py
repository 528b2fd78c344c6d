"""A single small search runs the kernels' source as plain Python, and an untried Numba still compiles it."""

import itertools
import json
import random
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import recoskq
import recoskq_solvers.search
from conftest import python
from recoskq.kernels import Direct, uncompiled, uncompiled_if_small
from recoskq_solvers.branch import advance

README_SEARCH = "search sushi art kids --data helsinki --at 60.1699,24.9384".split()
COSTS = ["type1", "type2", "type3", "type4:phi1=1", "type4:phi1=1,phi2=inf", "type4:phi1=-inf,phi2=inf"]


def answers():
    """The groups and costs for seeded queries of every kind that the solver has code for."""
    rng, found = random.Random(0), []
    rows = [
        {"category": rng.sample("abcdef", rng.randint(1, 2)), "x": rng.randrange(99), "y": rng.randrange(99)}
        | {"id": str(row), "rating": rng.randint(1, 5)}
        for row in range(200)
    ]
    engine = recoskq.Engine(rows, planar=True, similarity="exact")
    for cost in COSTS * 12:
        extras = ({}, {}, {"count": 2}, {"prefer": "rating"})
        wishes = [recoskq.Wish(word, **rng.choice(extras)) for word in rng.sample("abcdef", rng.randint(1, 3))]
        options = rng.choice([{}, {"top": 3}, {"distinct": True}, {"radius": 40}, {"weights": (0, 1, 1)}])
        answer = engine.search(wishes, x=rng.uniform(0, 99), y=rng.uniform(0, 99), cost=cost, **options)
        for each in (answer, *answer.alternatives):
            found.append([[place.id for place in each.places], round(each.cost or 0, 9), str(each.status)])
    return found


def test_plain_python_gives_the_answers_of_compiled_code():
    result = python(__file__, PYTHONPATH=":".join([str(Path(__file__).parents[1]), *sys.path]))
    assert json.loads(result.stdout or "null") == {"answers": answers(), "needed_numba": False}, result.stderr


def test_a_search_that_outlasts_the_allowance_is_stopped_and_begun_again(monkeypatch):
    expected, stopped, run = answers(), [], uncompiled.run

    def watched(*arguments):
        try:
            return run(*arguments)
        except TimeoutError:
            stopped.append(arguments[0].__name__)
            raise

    def search_alone(engine, *wishes, search=recoskq.Engine.search, **options):
        monkeypatch.setattr(recoskq_solvers.search, "_advance", (Direct(advance), Direct(advance)))
        with uncompiled_if_small():
            return search(engine, *wishes, **options)

    # Each look at this clock takes a second, so searches stop at all kinds of points.
    monkeypatch.setattr(uncompiled, "time", SimpleNamespace(process_time=itertools.count().__next__))
    monkeypatch.setattr(uncompiled, "_ALLOWANCE", 1.5)
    monkeypatch.setattr(uncompiled, "run", watched)
    monkeypatch.setattr(recoskq.Engine, "search", search_alone)
    assert answers() == expected
    assert len(stopped) > 10 and set(stopped) == {"advance"}


def test_the_readmes_search_needs_no_numba(cli):
    result = python("-X", "importtime", "-m", "recoskq", *README_SEARCH)
    assert result.stdout == cli(*README_SEARCH)[1] and "Itamae Sushi" in result.stdout
    assert " numpy\n" in result.stderr and " numba\n" not in result.stderr


@pytest.mark.slow
def test_an_untried_numba_compiles_through_its_public_interface(tmp_path):
    script = """
import numba, sys
numba.version_info = numba.version_info._replace(short=(0, 999))
import numpy as np
from recoskq import kernels
block = kernels.pack(np.arange(90.0).reshape(30, 3), np.arange(30), np.array([0, 30]))
print(kernels.nearest(block, 0, (30, 30, 30), 2).tolist(), "recoskq.kernels.store" in sys.modules)
"""
    result = python("-c", script, NUMBA_CACHE_DIR=str(tmp_path))
    assert result.stdout == "[10, 9] False\n", result.stderr


if __name__ == "__main__":
    uncompiled._ALLOWANCE = float("inf")
    with uncompiled_if_small():
        print(json.dumps({"answers": answers(), "needed_numba": "numba" in sys.modules}))
