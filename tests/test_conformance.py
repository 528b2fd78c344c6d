"""Every bundled part passes the public kit, and the kit catches broken ones."""

import importlib
from pathlib import Path

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES
from recoskq.testing import DistanceKit, IndexKit, ReaderKit, SimilarityKit, SolverKit


class TestIRTree(IndexKit):
    part = "irtree"


class TestRTree(IndexKit):
    part = "rtree"


class TestHaversine(DistanceKit):
    part, planar = "haversine", False


class TestEuclidean(DistanceKit):
    part = "euclidean"


class TestManhattan(DistanceKit):
    part = "manhattan"


class TestExactSimilarity(SimilarityKit):
    part = "exact"


@pytest.mark.usefixtures("model")
class TestEmbedding(SimilarityKit):
    part = "embedding"


class TestExactSolver(SolverKit):
    part = "exact"


class TestBruteForce(SolverKit):
    part = "brute-force"


class TestTable(ReaderKit):
    part, source, count = "table", EXAMPLES / "places.csv", 6


class TestOsm(ReaderKit):
    part, source, count = "osm", EXAMPLES / "town.osm", 8


class TestSavedIndex(ReaderKit):
    part, source, count = "index", Path(__file__).parent / "formats" / "format-1.recoskq", 8


class TestCity(ReaderKit):
    part, source, count = "city", "helsinki", 2039


def test_no_bundled_part_escapes_the_kit():
    for module in Path(__file__).parent.glob("test_*.py"):
        importlib.import_module(module.stem)
    kits = [
        kit for base in (DistanceKit, IndexKit, ReaderKit, SimilarityKit, SolverKit) for kit in base.__subclasses__()
    ]
    covered = {(kit.kind, kit.part.partition(":")[0]) for kit in kits if isinstance(getattr(kit, "part", None), str)}
    # Its kit names a file of vectors that the test makes.
    covered |= {("similarity", "word2vec") for kit in kits if kit.__name__ == "TestWord2vec"}
    bundled = [entry for entry in recoskq.Registry().registrations if entry.package.endswith("(recoskq)")]
    assert covered >= {(entry.kind, entry.name) for entry in bundled}


class ForgetfulIndex:
    def build(self, places):
        self.lookup = recoskq.Registry().create("index", "irtree").build(places)
        return self

    def nearest(self, term, point, count):
        return self.lookup.nearest(term, point, count)

    def within(self, term, point, radius):
        return self.lookup.within(term, point, radius)[1:]


class BoastfulSolver:
    def solve(self, problem):
        return recoskq.Solution([[problem.candidates(keyword)[0] for keyword in range(problem.keywords)]], True)


def shortcut(origins, targets):
    return np.hypot(*(origins - targets).T) / 2


shortcut.lower_bound = 1.0


@pytest.mark.parametrize(
    ("kit", "part", "test", "message"),
    [
        (IndexKit, ForgetfulIndex(), "test_within_gives_every_place_in_the_radius", "within"),
        (SolverKit, BoastfulSolver(), "test_its_claims_are_true", "optimal"),
        (DistanceKit, shortcut, "test_what_it_declares_is_true", "lower_bound=1.0"),
        (SimilarityKit, lambda keyword, label: 1.2, "test_any_keyword_gets_scores_from_zero_to_one", "1.2"),
    ],
)
def test_the_kit_catches_a_broken_part(kit, part, test, message):
    broken = type("Broken", (kit,), {"part": part})()
    with pytest.raises((AssertionError, recoskq.PartError), match=message):
        getattr(broken, test)()
