"""The provably best group of nearby places for a list of wishes, matched by meaning.

>>> engine = recoskq.Engine("helsinki")
>>> engine.search(["sushi", "museum", "playground"], lat=60.1699, lon=24.9384)

Names load on first use, so that a plugin can import this package without importing NumPy or Numba.
"""

import importlib
from typing import TYPE_CHECKING, Any

from recoskq.errors import DataError, PartError, QueryError, RecoskqError, SpecError, listed, quoted
from recoskq.limits import MAX_KEYWORDS, MAX_TOP

if TYPE_CHECKING:
    from recoskq.annex import Annex
    from recoskq.answer import Answer, Match, Parts, Unmatched, Visit
    from recoskq.cache import cache_folder, drafted
    from recoskq.container import is_index
    from recoskq.engine import Engine
    from recoskq.evaluation.run import evaluate
    from recoskq.hookspecs import Factories, hookimpl, requires
    from recoskq.intake import Intake
    from recoskq.live.changes import Changes
    from recoskq.live.follower import Follower
    from recoskq.meaning import Accepted, Meaning
    from recoskq.numerals import read_coordinate
    from recoskq.people import Person
    from recoskq.places import Place, Places
    from recoskq.problem import Problem, Solution
    from recoskq.progress import progress_bar
    from recoskq.protocols import Distance, Index, Lookup, Reader, Scorer, Similarity, Solver
    from recoskq.registry import Registry
    from recoskq.report import Report
    from recoskq.routes.route import Leg, Route
    from recoskq.rows import Delimited, Header, Rows
    from recoskq.saved import open_index, save_index
    from recoskq.sentences import is_determiner, is_filler, is_negation
    from recoskq.sources import load
    from recoskq.space import EARTH_RADIUS
    from recoskq.statistics import Statistics
    from recoskq.street_change import StreetChange
    from recoskq.synthetic.files import generate
    from recoskq.table import Table
    from recoskq.text import Label, fold
    from recoskq.text_file import HEADER_WITHIN, TextFile
    from recoskq.vocabulary import Vocabulary

_HOMES = {
    "annex": ("Annex",),
    "answer": ("Answer", "Match", "Parts", "Unmatched", "Visit"),
    "cache": ("cache_folder", "drafted"),
    "container": ("is_index",),
    "engine": ("Engine",),
    "evaluation.run": ("evaluate",),
    "hookspecs": ("Factories", "hookimpl", "requires"),
    "intake": ("Intake",),
    "live.changes": ("Changes",),
    "live.follower": ("Follower",),
    "meaning": ("Accepted", "Meaning"),
    "numerals": ("read_coordinate",),
    "people": ("Person",),
    "places": ("Place", "Places"),
    "problem": ("Problem", "Solution"),
    "progress": ("progress_bar",),
    "protocols": ("Distance", "Index", "Lookup", "Reader", "Scorer", "Similarity", "Solver"),
    "registry": ("Registry",),
    "report": ("Report",),
    "routes.route": ("Leg", "Route"),
    "rows": ("Delimited", "Header", "Rows"),
    "saved": ("open_index", "save_index"),
    "sentences": ("is_determiner", "is_filler", "is_negation"),
    "sources": ("load",),
    "space": ("EARTH_RADIUS",),
    "statistics": ("Statistics",),
    "street_change": ("StreetChange",),
    "synthetic.files": ("generate",),
    "table": ("Table",),
    "text": ("Label", "fold"),
    "text_file": ("HEADER_WITHIN", "TextFile"),
    "vocabulary": ("Vocabulary",),
}

__version__ = "0.1.0"

__all__ = [
    "EARTH_RADIUS",
    "HEADER_WITHIN",
    "MAX_KEYWORDS",
    "MAX_TOP",
    "Accepted",
    "Annex",
    "Answer",
    "Changes",
    "DataError",
    "Delimited",
    "Distance",
    "Engine",
    "Factories",
    "Follower",
    "Header",
    "Index",
    "Intake",
    "Label",
    "Leg",
    "Lookup",
    "Match",
    "Meaning",
    "PartError",
    "Parts",
    "Person",
    "Place",
    "Places",
    "Problem",
    "QueryError",
    "Reader",
    "RecoskqError",
    "Registry",
    "Report",
    "Route",
    "Rows",
    "Scorer",
    "Similarity",
    "Solution",
    "Solver",
    "SpecError",
    "Statistics",
    "StreetChange",
    "Table",
    "TextFile",
    "Unmatched",
    "Visit",
    "Vocabulary",
    "cache_folder",
    "drafted",
    "evaluate",
    "fold",
    "generate",
    "hookimpl",
    "is_determiner",
    "is_filler",
    "is_index",
    "is_negation",
    "listed",
    "load",
    "open_index",
    "progress_bar",
    "quoted",
    "read_coordinate",
    "requires",
    "save_index",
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
