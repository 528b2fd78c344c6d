"""A unit of work: one configuration on one table of queries. Units share nothing, and can be pickled."""

from typing import Any, NamedTuple

from recoskq.data.places import Places
from recoskq.errors import RecoskqError, cause
from recoskq.evaluation import judging, scaling
from recoskq.evaluation.queries import Query
from recoskq.evaluation.searcher import Searcher


class Unit(NamedTuple):
    """One configuration's run. With an `axis`, it times the searches at that `size`. Without, it judges the answers."""

    key: str
    places: Places
    queries: list[Query]
    settings: dict[str, Any]
    plugins: tuple[Any, ...]
    seed: int
    proof_limit: float
    resumable: bool = True
    axis: str = ""
    size: int = 0
    depth: int = 1


class Outcome(NamedTuple):
    """A unit's rows, as JSON values, or why it has none."""

    key: str
    rows: list[dict[str, Any]]
    error: str = ""


def run_unit(unit: Unit) -> Outcome:
    try:
        places = scaling.sample(unit.places, unit.size, unit.seed) if unit.axis == "places" else unit.places
        searcher = Searcher(places, unit.settings, unit.plugins)
        if unit.axis:
            return Outcome(unit.key, [scaling.measure(searcher, unit.queries, unit.axis, unit.size, unit.seed)])
        return Outcome(unit.key, judging.measure(searcher, unit.queries, unit.proof_limit, unit.depth))
    except (Exception, SystemExit) as error:
        return Outcome(unit.key, [], str(error) if isinstance(error, RecoskqError) else cause(error))
