"""The provably best group of nearby places for a list of wishes, matched by meaning.

>>> engine = recoskq.Engine("helsinki")
>>> engine.search(["sushi", "museum", "playground"], lat=60.1699, lon=24.9384)

Names load on first use, so that a plugin can import this package without importing NumPy or Numba.
"""

from typing import TYPE_CHECKING

from recoskq.errors import DataError, PartError, QueryError, RecoskqError, SpecError
from recoskq.parts.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from recoskq.answer import Answer
    from recoskq.costs.formula import Formula
    from recoskq.costs.protocol import Cost, monotone
    from recoskq.data.annex import Annex
    from recoskq.data.intake import Intake
    from recoskq.data.places import Place, Places
    from recoskq.data.protocol import Reader
    from recoskq.data.report import Report
    from recoskq.data.sources import load
    from recoskq.data.vocabulary import Vocabulary
    from recoskq.engine import Engine
    from recoskq.evaluation.run import evaluate
    from recoskq.follower import Follower
    from recoskq.geometry.protocol import Distance
    from recoskq.geometry.street_change import StreetChange
    from recoskq.language.stop_words import is_filler
    from recoskq.live.changes import Changes
    from recoskq.live.protocol import Index, Lookup
    from recoskq.many.answers import Answers
    from recoskq.matching.meaning import Accepted, Meaning
    from recoskq.matching.protocol import Scorer, Similarity
    from recoskq.matching.relevance import Relevance
    from recoskq.matching.sentences import Parser, ParserContext
    from recoskq.parts.hookspecs import Factories, hookimpl, requires
    from recoskq.parts.registry import Registry
    from recoskq.query.person import Person
    from recoskq.query.query import Query
    from recoskq.query.wish import Wish
    from recoskq.results import Match, Parts, Unmatched, Visit
    from recoskq.routes.route import End, Leg, Route, StopTimes
    from recoskq.search.formula_problem import FormulaProblem
    from recoskq.search.problem import Problem, Solution
    from recoskq.search.protocol import Solver
    from recoskq.search.trip_problem import Trip, TripCandidates, TripProblem, TripSolution, TripStop
    from recoskq.statistics import Statistics
    from recoskq.synthetic.files import generate
    from recoskq.text import Label, fold

_HOMES = {
    "answer": ("Answer",),
    "costs.formula": ("Formula",),
    "costs.protocol": ("Cost", "monotone"),
    "data.annex": ("Annex",),
    "data.intake": ("Intake",),
    "data.places": ("Place", "Places"),
    "data.protocol": ("Reader",),
    "data.report": ("Report",),
    "data.sources": ("load",),
    "data.vocabulary": ("Vocabulary",),
    "engine": ("Engine",),
    "evaluation.run": ("evaluate",),
    "follower": ("Follower",),
    "geometry.protocol": ("Distance",),
    "geometry.street_change": ("StreetChange",),
    "language.stop_words": ("is_filler",),
    "live.changes": ("Changes",),
    "live.protocol": ("Index", "Lookup"),
    "many.answers": ("Answers",),
    "matching.meaning": ("Accepted", "Meaning"),
    "matching.relevance": ("Relevance",),
    "matching.sentences": ("Parser", "ParserContext"),
    "matching.protocol": ("Scorer", "Similarity"),
    "parts.hookspecs": ("Factories", "hookimpl", "requires"),
    "parts.registry": ("Registry",),
    "query.person": ("Person",),
    "query.query": ("Query",),
    "query.wish": ("Wish",),
    "results": ("Match", "Parts", "Unmatched", "Visit"),
    "routes.route": ("End", "Leg", "Route", "StopTimes"),
    "search.formula_problem": ("FormulaProblem",),
    "search.problem": ("Problem", "Solution"),
    "search.protocol": ("Solver",),
    "search.trip_problem": ("Trip", "TripCandidates", "TripProblem", "TripSolution", "TripStop"),
    "statistics": ("Statistics",),
    "synthetic.files": ("generate",),
    "text": ("Label", "fold"),
}

__version__ = "0.1.0"

__all__ = [
    "Accepted",
    "Annex",
    "Answer",
    "Answers",
    "Changes",
    "Cost",
    "DataError",
    "Distance",
    "End",
    "Engine",
    "Factories",
    "Follower",
    "Formula",
    "FormulaProblem",
    "Index",
    "Intake",
    "Label",
    "Leg",
    "Lookup",
    "Match",
    "Meaning",
    "Parser",
    "ParserContext",
    "PartError",
    "Parts",
    "Person",
    "Place",
    "Places",
    "Problem",
    "Query",
    "QueryError",
    "Reader",
    "RecoskqError",
    "Registry",
    "Relevance",
    "Report",
    "Route",
    "Scorer",
    "Similarity",
    "Solution",
    "Solver",
    "SpecError",
    "Statistics",
    "StopTimes",
    "StreetChange",
    "Trip",
    "TripCandidates",
    "TripProblem",
    "TripSolution",
    "TripStop",
    "Unmatched",
    "Visit",
    "Vocabulary",
    "Wish",
    "evaluate",
    "fold",
    "generate",
    "hookimpl",
    "is_filler",
    "load",
    "monotone",
    "requires",
]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(__name__, _HOMES)

    def __dir__() -> list[str]:
        return __all__
