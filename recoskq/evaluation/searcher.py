"""An engine with a configuration's options, whose searches are timed."""

import gc
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from recoskq.answer import Answer
from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.errors import QueryError, RecoskqError, quoted
from recoskq.evaluation.factors import OPTIONS, PARTS
from recoskq.evaluation.queries import Query
from recoskq.many.answers import Answers

_REHEARSED = 3

# Keywords that are no label, so that a similarity prepares what it needs for phrases and for unknown words.
_UNASKED = (["somewhere to sit down for a warm meal"], ["qwzzyx"])


class Searcher:
    def __init__(self, places: Places, settings: dict[str, Any], plugins: tuple[Any, ...]) -> None:
        self._places, self.settings, self._plugins = places, settings, plugins
        self._engine = Engine(places, plugins=plugins, **{part: settings[part] for part in PARTS})
        self._options = {option: settings[option] for option in OPTIONS}

    def changed(self, **settings: Any) -> "Searcher":
        return Searcher(self._places, self.settings | settings, self._plugins)

    def warm_up(self, queries: Sequence[Query]) -> None:
        """Keep what is done only once out of the times, while the queries' keywords stay new to this engine.

        A process loads models and kernels, and remembers words, for all its engines. So that no configuration pays for
        that on behalf of later ones, each has a spare engine go through the keywords first.
        """
        spare = self.changed()
        for keyword in dict.fromkeys(keyword for query in queries for keyword in query.keywords):
            with suppress(RecoskqError):
                spare._engine.matcher.meaning(keyword, self._options["min_similarity"])
        for query in queries[:_REHEARSED]:
            with suppress(RecoskqError):
                spare.search(query)
        for keywords in (self._places.vocabulary.terms[:2], *_UNASKED):
            with suppress(RecoskqError):
                self.search(queries[0]._replace(keywords=list(keywords)))
        # Otherwise the engines of earlier configurations would be freed during some search of this one.
        del spare
        gc.collect()

    def search(self, query: Query, **options: Any) -> tuple[Answer, float]:
        """The answer, and the milliseconds that it took."""
        start = time.perf_counter()
        try:
            answer = self._engine.search(query.keywords, **query.position, **self._options, **options)
        except RecoskqError as error:
            raise QueryError(f"At the query {quoted(query.id)}: {error}") from error
        return answer, (time.perf_counter() - start) * 1000

    def search_many(self, queries: Sequence[Query]) -> Answers:
        """The answers, with no time for each. A study has a process for each core already."""
        rows = [{"id": query.id, "keywords": query.keywords, **query.position} for query in queries]
        answers = self._engine.search_many(rows, workers=1, keep_errors=True, **self._options)
        for number, error in answers.errors.items():
            raise QueryError(f"At the query {quoted(queries[number].id)}: {error}") from error
        return answers
