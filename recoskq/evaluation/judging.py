"""Runs the queries under one configuration, and judges each answer."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

from recoskq.answer import Answer
from recoskq.data.places import Place
from recoskq.errors import QueryError
from recoskq.evaluation.queries import Query
from recoskq.evaluation.searcher import Searcher
from recoskq.kernels.appraise import TIE
from recoskq.progress import progress_bar


def measure(searcher: Searcher, queries: list[Query], proof_limit: float, depth: int) -> list[dict[str, Any]]:
    """A row for each query, with a verdict on each of its keywords. Rankings are `depth` places long."""
    searcher.warm_up(queries)
    rows: list[dict[str, Any]] = []
    unproved: list[tuple[Query, set[str], dict[str, Any]]] = []
    for query in progress_bar("Queries", iterable=queries, delay=3, unit_scale=False):
        answer, first_ms = searcher.search(query)
        ms = searcher.search(query)[1]
        # With any other solver or index, whether the answer is optimal is what a study is there to test.
        proved = answer.status == "optimal" and (searcher.settings["solver"], searcher.settings["index"]) == (
            "exact",
            "irtree",
        )
        optimum = answer.cost if proved else None
        verdicts = _verdicts(query, answer, _alternatives(searcher, query, depth), depth)
        ndcgs = [verdict["ndcg"] for verdict in verdicts if verdict["answerable"]]
        rows.append(
            {
                "query": query.id,
                "status": answer.status,
                "keywords": len(query.keywords),
                "matched": len(answer.matches),
                "answerable": sum(verdict["answerable"] for verdict in verdicts) if query.truths else None,
                "correct": sum(bool(verdict["correct"]) for verdict in verdicts) if query.truths else None,
                "ndcg": statistics.fmean(ndcgs) if ndcgs else None,
                **_group(answer),
                "optimum": optimum,
                "ratio": _ratio(answer.cost, optimum),
                "first_ms": first_ms,
                "ms": ms,
                "verdicts": verdicts,
            }
        )
        if answer.matches and not proved:
            unproved.append((query, {match.keyword for match in answer.matches}, rows[-1]))
    if unproved:
        _add_optima(searcher.changed(solver="exact", index="irtree", time_limit=proof_limit), unproved)
    return rows


def _alternatives(searcher: Searcher, query: Query, depth: int) -> Sequence[Answer]:
    try:
        return searcher.search(query, top=depth, diverse=True)[0].alternatives if depth > 1 else []
    except QueryError as error:
        raise QueryError(
            f"{error} This came from ranking {depth} places for nDCG. Set depth = 1 to skip it."
        ) from error


def _add_optima(prover: Searcher, unproved: list[tuple[Query, set[str], dict[str, Any]]]) -> None:
    """Give each query's row the least cost of its matched keywords, if the exact solver proves it in time."""
    for (_, keywords, row), best in zip(unproved, prover.search_many([each[0] for each in unproved]), strict=True):
        if best.status == "optimal" and {match.keyword for match in best.matches} == keywords:
            row.update(optimum=best.cost, ratio=_ratio(row["cost"], best.cost))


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


def _verdicts(query: Query, answer: Answer, others: Sequence[Answer], depth: int) -> list[dict[str, Any]]:
    matches = {match.keyword: match for match in answer.matches}
    reasons = {unmatched.keyword: unmatched.reason for unmatched in answer.unmatched}
    rankings: dict[str, dict[str, Place]] = {keyword: {} for keyword in query.keywords}
    for each in (each for group in (answer, *others) for each in group.matches):
        rankings[each.keyword].setdefault(each.place.id, each.place)
    verdicts = []
    for keyword in query.keywords:
        match, truth = matches.get(keyword), query.truths.get(keyword)
        grades = [truth.grade(place) for place in rankings[keyword].values()] if truth else []
        verdicts.append(
            {
                "keyword": keyword,
                "answerable": None if truth is None else truth.answerable,
                "correct": grades[0] > 0 if grades else None,
                "grade": grades[0] if grades else None,
                "ndcg": _dcg(grades) / _dcg(truth.ideal(depth)) if truth and truth.answerable else None,
                "place": match and match.place.id,
                "name": match and match.place.name,
                "term": match and match.term,
                "score": match and match.similarity,
                "how": match and match.how,
                "reason": reasons.get(keyword),
                "ranking": list(rankings[keyword]),
            }
        )
    return verdicts


def _dcg(grades: Sequence[int]) -> float:
    """The discounted cumulative gain, with the grade as the gain, as trec_eval has it."""
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))
