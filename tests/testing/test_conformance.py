"""Every bundled part passes the public kit."""

import importlib

import pytest

import recoskq
from conftest import EXAMPLES, ROOT
from recoskq.testing import CostKit, DistanceKit, IndexKit, ParserKit, ReaderKit, SimilarityKit, SolverKit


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


class TestType1(CostKit):
    part = "type1"


class TestType2(CostKit):
    part = "type2"


class TestType3(CostKit):
    part = "type3"


class TestType4(CostKit):
    part = "type4:phi1=1,phi2=inf"


class TestRoute(CostKit):
    part = "route"


class TestModelParser(ParserKit):
    part = "model"
    sentences = {**ParserKit.sentences, "I'd like a museum and then a cafe": ["museum", "cafe"]}  # noqa: RUF012


class TestExactSolver(SolverKit):
    part = "exact"


class TestBruteForce(SolverKit):
    part = "brute-force"


class TestTable(ReaderKit):
    part, source, count = "table", EXAMPLES / "places.csv", 6


class TestOsm(ReaderKit):
    part, source, count = "osm", EXAMPLES / "town.osm", 8


class TestSavedIndex(ReaderKit):
    part, source, count = "index", ROOT / "tests" / "formats" / "format-1.recoskq", 8


class TestCity(ReaderKit):
    part, source, count = "city", "helsinki", 2256


def test_no_bundled_part_escapes_the_kit(monkeypatch):
    for module in (ROOT / "tests").rglob("test_*.py"):
        monkeypatch.syspath_prepend(module.parent)
        importlib.import_module(module.stem)
    kits = [
        kit
        for base in (CostKit, DistanceKit, IndexKit, ParserKit, ReaderKit, SimilarityKit, SolverKit)
        for kit in base.__subclasses__()
    ]
    covered = {(kit.kind, kit.part.partition(":")[0]) for kit in kits if isinstance(getattr(kit, "part", None), str)}
    # Its kit names a file of vectors that the test makes.
    covered |= {("similarity", "word2vec") for kit in kits if kit.__name__ == "TestWord2vec"}
    bundled = [entry for entry in recoskq.Registry().registrations if entry.package.endswith("(recoskq)")]
    assert covered >= {(entry.kind, entry.name) for entry in bundled}
