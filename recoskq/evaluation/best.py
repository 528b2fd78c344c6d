"""Names the best configuration of an experiment, and those that the queries do not tell from it."""

from collections.abc import Callable, Collection, Sequence

from recoskq.evaluation.findings import Row, is_clear

# The metrics that can decide: whether more is better, and what the winner is said to have.
CRITERIA = {
    "f1": (True, "the highest F1"),
    "ndcg": (True, "the highest nDCG"),
    "precision": (True, "the highest precision"),
    "recall": (True, "the highest recall"),
    "coverage": (True, "the widest coverage"),
    "ratio": (False, "the lowest ratio to the optimum"),
    "route": (False, "the shortest route"),
    "farthest": (False, "the nearest last place"),
    "spread": (False, "the smallest spread"),
    "ms": (False, "the shortest median time"),
}

# Intervals do not allow for the machine's load changing between two runs, so a clear lead in time takes this factor.
_CLEARLY_FASTER = 1.5

_OF_THE_SEARCH = {"solver", "index", "time_limit"}
_OF_THE_COST = {"cost", "weights", "scale", "semantic"}

# For the numbers of a configuration and of its baseline, and a metric: their comparison, if they have one.
Compare = Callable[[int, int, str], Row | None]


def quality_metric(about: Row) -> str:
    return "ndcg" if about["graded"] else "f1" if about["labelled"] else "coverage"


def criteria_for(about: Row, varied: Collection[str]) -> list[str]:
    """The metrics that the varied settings bear on, the weightiest first."""
    if _OF_THE_SEARCH.issuperset(varied):
        return ["ratio", "ms"]
    # A shorter route is no merit if it comes from laxer matches, or from another way to measure it.
    return [quality_metric(about), *["route"] * (_OF_THE_SEARCH | _OF_THE_COST).issuperset(varied)]


def choose_best(summary: Sequence[Row], criteria: Sequence[str], compare: Compare) -> Row | None:
    """The leader by the first criterion that sets any other apart from it, or else by the first that differs at all."""
    if len(names := [row["configuration"] for row in summary]) < 2:
        return None
    found = (_fastest(summary) if metric == "ms" else _leader(names, metric, compare) for metric in criteria)
    leaders = [leader for leader in found if leader]
    decided = (leader for leader in leaders if len(leader["undecided"]) < len(names) - 1)
    return next(decided, leaders[0] if leaders else None)


def _fastest(summary: Sequence[Row]) -> Row:
    best, *others = sorted(summary, key=lambda row: row["ms_p50"])
    close = [row["configuration"] for row in others if row["ms_p50"] < _CLEARLY_FASTER * best["ms_p50"]]
    return {"configuration": best["configuration"], "metric": "ms", "undecided": close}


def _leader(names: Sequence[str], metric: str, compare: Compare) -> Row | None:
    """It goes by the paired differences from the first, since plain means may be of different keywords."""
    sign = 1 if CRITERIA[metric][0] else -1
    rows = {number: row for number in range(len(names)) if (row := compare(number, 0, metric))}
    leads = {number: sign * row["difference"] for number, row in rows.items()}
    if not any(leads.values()):
        return None
    best = max(leads, key=leads.__getitem__)
    others = {name: compare(best, number, metric) for number, name in enumerate(names) if number != best}
    return {
        "configuration": names[best],
        "metric": metric,
        "undecided": [
            name for name, row in others.items() if not (row and is_clear(row) and sign * row["difference"] > 0)
        ],
    }
