"""The steps that do not depend on the position: from keywords to the query, its cost and its wishes' matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from recoskq.costs.preparing import OptionChecker, PreparedCost
from recoskq.kernels.layout import run_tail
from recoskq.limits import MAX_KEYWORDS
from recoskq.matching.wishes import AcceptedFields, MatchedWish, WishRuns
from recoskq.query.options import Options
from recoskq.query.query import Query, make_query
from recoskq.search.plain import PlainSearch
from recoskq.search.snapshot import Snapshot

_RUN_TAILS = [run_tail(keyword, 1) for keyword in range(MAX_KEYWORDS)]

_key, _wish, _accepted, _run_heads = map(attrgetter, ("key", "wish", "accepted", "run_heads"))


@dataclass(slots=True)
class Asked:
    """A query and its cost. Only a plain query has the other fields, which lay it out for the solver."""

    query: Query
    cost: PreparedCost
    plain: PlainSearch | None = None
    given: Sequence[WishRuns] = ()  # the wishes that have matches, in the order given
    served: Sequence[WishRuns] = ()  # and in the order of their keys
    accepted: Sequence[AcceptedFields] = ()  # one for each run
    runs: bytes = b""
    # Unless the keywords are all simple: every wish, and the warnings about their words.
    matched: Sequence[MatchedWish] = ()
    warnings: Sequence[str] = ()


def ask(snapshot: Snapshot, checker: OptionChecker, keywords: object, options: Options, cost: PreparedCost) -> Asked:
    """`keywords` is a list of wishes or a `Query`. The options and their cost are what `checker.check` gave."""
    matched: Sequence[MatchedWish] = ()
    warnings: Sequence[str] = ()
    plain = snapshot.plain(options, cost)
    may_be_simple = plain and not (options.for_trips or options.open_at)
    if may_be_simple and (given := snapshot.match_simple(keywords, options.min_similarity)):
        query = Query(tuple(map(_wish, given)), options)
    else:
        query = make_query(keywords, options)
        cost = checker.suited(cost, options, query.wishes)
        if not (plain := snapshot.plain(options, cost)):
            return Asked(query, cost)
        matched, warnings = snapshot.match(query)
        given = [each for each in matched if each.sources]
        if not given or any(each.wish.count > 1 for each in given):
            return Asked(query, cost)
    # Sorted, so that the order of the keywords cannot choose among groups that cost the same.
    served = sorted(given, key=_key)
    accepted = sum(map(_accepted, served), ())
    return Asked(query, cost, plain, given, served, accepted, plain_runs(served), matched, warnings)


def plain_runs(wishes: Sequence[WishRuns]) -> bytes:
    """The bytes of their RUNs, where each wish wants one place."""
    return b"".join(map(bytes.join, _RUN_TAILS, map(_run_heads, wishes)))
