"""A section's answers and ground truth in the formats of TREC. Each keyword of each query is a topic."""

import logging
from collections.abc import Iterator, Sequence
from urllib.parse import quote

import numpy as np

from recoskq.data.places import Places
from recoskq.evaluation.findings import Row
from recoskq.evaluation.queries import Query
from recoskq.evaluation.truths import Truth
from recoskq.text import inert

# A term makes every place that has it right, so large data could give gigabytes of judgments.
MOST_JUDGMENTS = 1_000_000


def _field(text: str) -> str:
    """Fields are separated by white space, so it is percent-encoded."""
    return quote(text, safe="/:#", errors="replace")


def topic_of(query: str, number: int) -> str:
    """The topic of a query's keyword. The first has the number 1."""
    return f"{_field(query)}-{number}"


def qrels_line(topic: str, place: str, grade: int) -> str:
    return f"{topic} 0 {_field(place)} {grade}\n"


def topic_lines(queries: Sequence[Query]) -> Iterator[str]:
    for query in queries:
        for number, keyword in enumerate(query.keywords, 1):
            yield f"{topic_of(query.id, number)}\t{inert(keyword)}\n"


def _rankings(rows: Sequence[Row]) -> Iterator[tuple[str, list[str]]]:
    for row in rows:
        for number, verdict in enumerate(row["verdicts"], 1):
            yield topic_of(row["query"], number), verdict["ranking"]


def run_lines(rows: Sequence[Row], tag: str) -> Iterator[str]:
    """Evaluators sort by the score and ignore the rank, so the score only repeats the order."""
    for topic, ranking in _rankings(rows):
        for rank, place in enumerate(ranking, 1):
            yield f"{topic} Q0 {_field(place)} {rank} {len(ranking) + 1 - rank} {tag}\n"


def qrels_lines(places: Places, queries: Sequence[Query], runs: Sequence[Sequence[Row]], depth: int) -> Iterator[str]:
    """The judgments of the topics that have a right place. Past the limit, only those that the runs' measures need."""
    topics = {
        topic_of(query.id, number): truth
        for query in queries
        for number, truth in enumerate(query.truths.values(), 1)
        if truth.answerable
    }
    pools: dict[str, set[str]] | None = None
    if sum(count for truth in topics.values() for _, count in truth.counts) > MOST_JUDGMENTS:
        logging.getLogger("recoskq").warning(
            "The ground truth makes over %s judgments, so qrels.txt has only the places that a run gave, and each "
            "topic's best %d. It cannot judge other runs.",
            f"{MOST_JUDGMENTS:,}",
            depth,
        )
        pools = {}
        for topic, ranking in (pair for rows in runs for pair in _rankings(rows)):
            pools.setdefault(topic, set()).update(ranking)
    # Equal ground truths are one object, and finding their places takes long on large data.
    by_truth: dict[int, tuple[Truth, list[str]]] = {}
    for topic, truth in topics.items():
        by_truth.setdefault(id(truth), (truth, []))[1].append(topic)
    for truth, own in by_truth.values():
        rows, grades = truth.judged(places)
        best = np.argsort(-grades, kind="stable")[: None if pools is None else depth]
        common = dict(zip(map(places.ids.__getitem__, rows[best].tolist()), grades[best].tolist(), strict=True))
        for topic in own:
            pooled = places.rows_of(sorted(pools.get(topic, ()))) if pools else {}
            for id_, grade in (common | {id_: truth.grade(places[row]) for id_, row in pooled.items()}).items():
                yield qrels_line(topic, id_, grade)
