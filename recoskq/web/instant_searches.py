"""Recognises the searches that are so quick that handing them to a thread would take longer than running them."""

from collections import OrderedDict

from recoskq.engine import Engine
from recoskq.web.queries import Group, Query

# If a request has only these fields and parts, the solver reads the index in place and keeps to its time limit.
_PLAIN_FIELDS = {"keywords", "lat", "lon", "x", "y", "backend", "weights", "scale", "top", "time_limit", "id"}
_PLAIN_PARTS = {("index", "irtree"), ("solver", "exact")}
_MOST_WORDS, _MOST_PLACES = 6, 1_000_000

# This must stay below the number of keywords whose matches an engine caches.
_REMEMBERED = 2_048


class InstantSearches:
    """The plain searches whose keywords an engine has matched before, so that no model need be called."""

    def __init__(self) -> None:
        self._seen: OrderedDict[tuple[Engine, int, str], None] = OrderedDict()

    def includes(self, engine: Engine, query: Query | Group) -> bool:
        """Whether it is a plain search, and the engine has matched its keywords since the last change."""
        if isinstance(query, Group) or query.words > _MOST_WORDS or not query.model_fields_set <= _PLAIN_FIELDS:
            return False
        if not all(isinstance(keyword, str) for keyword in query.keywords):
            return False
        metric = engine.metric
        if metric.lazy or len(metric.places) > _MOST_PLACES or not engine.part_names.items() >= _PLAIN_PARTS:
            return False
        return all(key in self._seen for key in _keys(engine, query))

    def note(self, engine: Engine, query: Query | Group) -> None:
        """Remember that the engine has now matched this query's keywords."""
        if isinstance(query, Query) and query.min_similarity is None:
            for key in _keys(engine, query):
                self._seen[key] = self._seen.pop(key, None)
            while len(self._seen) > _REMEMBERED:
                self._seen.popitem(last=False)


def _keys(engine: Engine, query: Query) -> list[tuple[Engine, int, str]]:
    keywords = [f"sentence: {query.keywords}"] if isinstance(query.keywords, str) else query.keywords
    return [(engine, engine.version, keyword) for keyword in keywords if isinstance(keyword, str)]
