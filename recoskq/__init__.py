"""The provably best group of nearby places for a list of wishes, matched by meaning.

>>> engine = recoskq.Engine("helsinki")
>>> engine.search(["sushi", "museum", "playground"], lat=60.1699, lon=24.9384)

Names load on first use, so that a plugin can import this package without importing NumPy or Numba.
"""

from typing import TYPE_CHECKING

from recoskq.errors import DataError, PartError, QueryError, RecoskqError, SpecError, listed, quoted
from recoskq.limits import MAX_KEYWORDS, MAX_TOP
from recoskq.parts.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from recoskq.answer import Answer, Match, Parts, Unmatched, Visit
    from recoskq.cache import cache_folder, drafted
    from recoskq.data.annex import Annex
    from recoskq.data.columns import numbered, offsets_of, spans
    from recoskq.data.container import is_index
    from recoskq.data.intake import Intake
    from recoskq.data.numerals import read_coordinate
    from recoskq.data.places import Place, Places
    from recoskq.data.report import Report
    from recoskq.data.rows import Delimited, Header, Rows
    from recoskq.data.saved import open_index, save_index
    from recoskq.data.sources import load
    from recoskq.data.table import Table
    from recoskq.data.text_file import HEADER_WITHIN, TextFile
    from recoskq.data.vocabulary import Vocabulary
    from recoskq.engine import Engine
    from recoskq.evaluation.run import evaluate
    from recoskq.language.meaning import Accepted, Meaning
    from recoskq.language.sentences import is_determiner, is_filler, is_negation
    from recoskq.live.changes import Changes
    from recoskq.live.follower import Follower
    from recoskq.live.street_change import StreetChange
    from recoskq.parts.hookspecs import Factories, hookimpl, requires
    from recoskq.parts.protocols import Distance, Index, Lookup, Reader, Scorer, Similarity, Solver
    from recoskq.parts.python_files import FunctionInFile
    from recoskq.parts.registry import Registry
    from recoskq.progress import progress_bar
    from recoskq.routes.route import Leg, Route
    from recoskq.search.person import Person
    from recoskq.search.problem import Problem, Solution
    from recoskq.search.statistics import Statistics
    from recoskq.space import EARTH_RADIUS, in_space
    from recoskq.synthetic.files import generate
    from recoskq.text import Label, fold

_HOMES = {
    "answer": ("Answer", "Match", "Parts", "Unmatched", "Visit"),
    "cache": ("cache_folder", "drafted"),
    "data.annex": ("Annex",),
    "data.columns": ("numbered", "offsets_of", "spans"),
    "data.container": ("is_index",),
    "data.intake": ("Intake",),
    "data.numerals": ("read_coordinate",),
    "data.places": ("Place", "Places"),
    "data.report": ("Report",),
    "data.rows": ("Delimited", "Header", "Rows"),
    "data.saved": ("open_index", "save_index"),
    "data.sources": ("load",),
    "data.table": ("Table",),
    "data.text_file": ("HEADER_WITHIN", "TextFile"),
    "data.vocabulary": ("Vocabulary",),
    "engine": ("Engine",),
    "evaluation.run": ("evaluate",),
    "language.meaning": ("Accepted", "Meaning"),
    "language.sentences": ("is_determiner", "is_filler", "is_negation"),
    "live.changes": ("Changes",),
    "live.follower": ("Follower",),
    "live.street_change": ("StreetChange",),
    "parts.hookspecs": ("Factories", "hookimpl", "requires"),
    "parts.protocols": ("Distance", "Index", "Lookup", "Reader", "Scorer", "Similarity", "Solver"),
    "parts.python_files": ("FunctionInFile",),
    "parts.registry": ("Registry",),
    "progress": ("progress_bar",),
    "routes.route": ("Leg", "Route"),
    "search.person": ("Person",),
    "search.problem": ("Problem", "Solution"),
    "search.statistics": ("Statistics",),
    "space": ("EARTH_RADIUS", "in_space"),
    "synthetic.files": ("generate",),
    "text": ("Label", "fold"),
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
    "FunctionInFile",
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
    "in_space",
    "is_determiner",
    "is_filler",
    "is_index",
    "is_negation",
    "lazy_exports",
    "listed",
    "load",
    "numbered",
    "offsets_of",
    "open_index",
    "progress_bar",
    "quoted",
    "read_coordinate",
    "requires",
    "save_index",
    "spans",
]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(__name__, _HOMES)

    def __dir__() -> list[str]:
        return __all__
