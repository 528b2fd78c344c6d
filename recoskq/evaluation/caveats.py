"""What a reader must know of a ground truth before trusting the figures that rest on it."""

from collections.abc import Iterator, Sequence

from recoskq.errors import listed, quoted
from recoskq.evaluation.queries import Query, lacking_in

# With fewer queries, percentile intervals of the bootstrap cover the true value markedly less often than they claim.
_FEW_QUERIES = 30


def evident_caveats(queries: Sequence[Query]) -> Iterator[str]:
    """Those that the queries themselves show. The study's author declares the others."""
    unlabelled = sum(not query.truths for query in queries)
    if unlabelled == len(queries):
        yield "The queries have no column relevant, so there is no precision or recall. A wrong match adds to coverage."
    elif unlabelled:
        yield f"{unlabelled:,} of the {len(queries):,} queries have no ground truth, and no part in F1 or nDCG."
    if any(truth.named and not truth.ways for query in queries for truth in query.truths.values()):
        yield "Where the ground truth only names places, any place that nobody judged counts as wrong."
    if lacking := lacking_in(queries):
        yield f"The ground truth also accepts what the data has no place for: {listed(map(quoted, lacking), 4)}."
    if len(queries) < _FEW_QUERIES:
        yield f"With fewer than {_FEW_QUERIES} queries, the intervals are too narrow."
