"""Runs the queries under one configuration, and judges each answer."""

import functools
import math
from collections.abc import Callable
from typing import Any

from recoskq.answer import Answer
from recoskq.evaluation.queries import Query
from recoskq.evaluation.searcher import Searcher
from recoskq.kernels.appraise import TIE
from recoskq.progress import progress_bar


def measure(searcher: Searcher, queries: list[Query], proof_limit: float) -> list[dict[str, Any]]:
    """A row for each query, with a verdict on each of its keywords."""
    prover = functools.cache(lambda: searcher.changed(solver="exact", index="irtree", time_limit=proof_limit))
    searcher.warm_up(queries[0])
    rows = []
    for query in progress_bar("Queries", iterable=queries, delay=3, unit_scale=False):
        answer, first_ms = searcher.search(query)
        ms = searcher.search(query)[1]
        # With any other solver or index, whether the answer is optimal is what a study is there to test.
        proved = answer.status == "optimal" and (searcher.settings["solver"], searcher.settings["index"]) == (
            "exact",
            "irtree",
        )
        optimum = answer.cost if proved else _optimum(prover, query, answer)
        verdicts = _verdicts(query, answer)
        rows.append(
            {
                "query": query.id,
                "status": answer.status,
                "keywords": len(query.keywords),
                "matched": len(answer.matches),
                "answerable": sum(verdict["answerable"] for verdict in verdicts) if query.truths else None,
                "correct": sum(bool(verdict["correct"]) for verdict in verdicts) if query.truths else None,
                **_group(answer),
                "optimum": optimum,
                "ratio": _ratio(answer.cost, optimum),
                "first_ms": first_ms,
                "ms": ms,
                "verdicts": verdicts,
            }
        )
    return rows


def _optimum(prover: Callable[[], Searcher], query: Query, answer: Answer) -> float | None:
    """The least cost of the same keywords, if the exact solver proves it in time."""
    if not answer.matches:
        return None
    best = prover().search(query)[0]
    is_same = {match.keyword for match in best.matches} == {match.keyword for match in answer.matches}
    return best.cost if best.status == "optimal" and is_same else None


def _ratio(cost: float | None, optimum: float | None) -> float | None:
    if cost is None or optimum is None:
        return None
    if math.isclose(cost, optimum, rel_tol=TIE):
        return 1.0
    return cost / optimum if optimum else math.inf


def _group(answer: Answer) -> dict[str, float | None]:
    distances = [match.distance for match in answer.matches]
    reach, spread, semantic = answer.parts or (None, None, None)
    return {
        "cost": answer.cost,
        "reach": reach,
        "spread": spread,
        "semantic": semantic,
        "nearest": min(distances, default=None),
        "farthest": max(distances, default=None),
        "route": answer.route.length if answer.route else None,
        "places": len(answer.places) or None,
    }


def _verdicts(query: Query, answer: Answer) -> list[dict[str, Any]]:
    matches = {match.keyword: match for match in answer.matches}
    reasons = {unmatched.keyword: unmatched.reason for unmatched in answer.unmatched}
    verdicts = []
    for keyword in query.keywords:
        match, truth = matches.get(keyword), query.truths.get(keyword)
        verdicts.append(
            {
                "keyword": keyword,
                "answerable": None if truth is None else bool(truth.ways),
                "correct": truth.holds_for(match.place.terms) if match and truth is not None else None,
                "place": match and match.place.id,
                "name": match and match.place.name,
                "term": match and match.term,
                "score": match and match.similarity,
                "how": match and match.how,
                "reason": reasons.get(keyword),
            }
        )
    return verdicts
