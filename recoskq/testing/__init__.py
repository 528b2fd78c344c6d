"""Conformance kits. Subclass one in a pytest file, and name your part:

    class TestLetters(recoskq.testing.SimilarityKit):
        part = "letters"

`part` is a spec or the object itself, and `plugins` lists any plugin objects that are not installed.
"""

from recoskq.testing.cost import CostKit
from recoskq.testing.distance import DistanceKit
from recoskq.testing.index import IndexKit
from recoskq.testing.parser import ParserKit
from recoskq.testing.reader import ReaderKit
from recoskq.testing.similarity import SimilarityKit
from recoskq.testing.solver import SolverKit

__all__ = ["CostKit", "DistanceKit", "IndexKit", "ParserKit", "ReaderKit", "SimilarityKit", "SolverKit"]
