"""The provably best group of nearby places for a list of wishes, matched by meaning.

>>> engine = recoskq.Engine("helsinki")
>>> engine.search(["sushi", "museum", "playground"], lat=60.1699, lon=24.9384)

Names load on first use, so that a plugin can import this package without importing NumPy or Numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

from recoskq.errors import DataError, PartError, QueryError, RecoskqError, SpecError
from recoskq.limits import MAX_KEYWORDS, MAX_TOP

if TYPE_CHECKING:
    from recoskq.answer import Answer, Match, Parts, Unmatched
    from recoskq.cache import cache_folder, drafted
    from recoskq.engine import Engine
    from recoskq.hookspecs import Factories, hookimpl, requires
    from recoskq.meaning import Accepted, Meaning
    from recoskq.places import Place, Places
    from recoskq.problem import Problem, Solution
    from recoskq.protocols import Distance, Index, Lookup, Reader, Scorer, Similarity, Solver
    from recoskq.registry import Registry
    from recoskq.sentences import is_determiner, is_filler, is_negation
    from recoskq.space import EARTH_RADIUS
    from recoskq.table import Table
    from recoskq.text import Label, fold
    from recoskq.vocabulary import Vocabulary

_HOMES = {
    "answer": ("Answer", "Match", "Parts", "Unmatched"),
    "cache": ("cache_folder", "drafted"),
    "engine": ("Engine",),
    "hookspecs": ("Factories", "hookimpl", "requires"),
    "meaning": ("Accepted", "Meaning"),
    "places": ("Place", "Places"),
    "problem": ("Problem", "Solution"),
    "protocols": ("Distance", "Index", "Lookup", "Reader", "Scorer", "Similarity", "Solver"),
    "registry": ("Registry",),
    "sentences": ("is_determiner", "is_filler", "is_negation"),
    "space": ("EARTH_RADIUS",),
    "table": ("Table",),
    "text": ("Label", "fold"),
    "vocabulary": ("Vocabulary",),
}

__version__ = "0.1.0"

__all__ = [
    "EARTH_RADIUS",
    "MAX_KEYWORDS",
    "MAX_TOP",
    "Accepted",
    "Answer",
    "DataError",
    "Distance",
    "Engine",
    "Factories",
    "Index",
    "Label",
    "Lookup",
    "Match",
    "Meaning",
    "PartError",
    "Parts",
    "Place",
    "Places",
    "Problem",
    "QueryError",
    "Reader",
    "RecoskqError",
    "Registry",
    "Scorer",
    "Similarity",
    "Solution",
    "Solver",
    "SpecError",
    "Table",
    "Unmatched",
    "Vocabulary",
    "cache_folder",
    "drafted",
    "fold",
    "hookimpl",
    "is_determiner",
    "is_filler",
    "is_negation",
    "requires",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(importlib.import_module(f"recoskq.{module}"), name)
                return value
        raise AttributeError(f"module 'recoskq' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
