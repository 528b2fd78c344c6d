"""Names the best configuration of an experiment, those tied with it, and those that the queries do not tell from it."""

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

# Values that agree to this many decimals differ only by rounding.
_DECIMALS = 10

OF_THE_SEARCH = {"solver", "index", "time_limit"}
_OF_THE_COST = {"cost", "weights", "scale", "semantic"}

# For the numbers of a configuration and of its baseline, and a metric: their comparison, if they have one.
Compare = Callable[[int, int, str], Row | None]


def quality_metric(about: Row) -> str:
    return "ndcg" if about["graded"] else "f1" if about["labelled"] else "coverage"


def criteria_for(about: Row, varied: Collection[str]) -> list[str]:
    """The metrics that the varied settings bear on, the weightiest first."""
    if OF_THE_SEARCH.issuperset(varied):
        return ["ratio", "ms"]
    # A shorter route is no merit if it comes from laxer matches, or from another way to measure it.
    return [quality_metric(about), *["route"] * (OF_THE_SEARCH | _OF_THE_COST).issuperset(varied)]


def choose_best(summary: Sequence[Row], criteria: Sequence[str], compare: Compare) -> Row | None:
    """The leader by the first criterion that sets any other apart from it, or else by the first that differs at all."""
    if len(names := [row["configuration"] for row in summary]) < 2:
        return None
    found = (_fastest(summary) if metric == "ms" else _leader(names, metric, compare) for metric in criteria)
    leaders = [leader for leader in found if leader]
    decided = (leader for leader in leaders if len(leader["tied"] + leader["undecided"]) < len(names) - 1)
    # Times always differ a little, so they break a tie only by a clear lead.
    differing = (leader for leader in leaders if leader["metric"] != "ms" or criteria[0] == "ms")
    return next(decided, None) or next(differing, None)


def best_names(about: Row) -> list[str]:
    """The experiment's best configuration, and those that are tied with it."""
    return [best["configuration"], *best["tied"]] if (best := about["best"]) else []


def _fastest(summary: Sequence[Row]) -> Row:
    best, *others = sorted(summary, key=lambda row: row["ms_p50"])
    close = [row["configuration"] for row in others if row["ms_p50"] < _CLEARLY_FASTER * best["ms_p50"]]
    return {"configuration": best["configuration"], "metric": "ms", "tied": [], "undecided": close}


def _leader(names: Sequence[str], metric: str, compare: Compare) -> Row | None:
    """It goes by the paired differences from the first, since plain means may be of different keywords."""
    sign = 1 if CRITERIA[metric][0] else -1
    rows = {number: row for number in range(len(names)) if (row := compare(number, 0, metric))}
    leads = {number: round(sign * row["difference"], _DECIMALS) for number, row in rows.items()}
    if not any(leads.values()):
        return None
    greatest = max(leads.values())
    top = [number for number, lead in leads.items() if lead == greatest]

    def is_behind(other: int) -> bool:
        rows = (compare(number, other, metric) for number in top)
        return all(row and is_clear(row) and sign * row["difference"] > 0 for row in rows)

    return {
        "configuration": names[top[0]],
        "metric": metric,
        "tied": [names[number] for number in top[1:]],
        "undecided": [name for number, name in enumerate(names) if not (number in top or is_behind(number))],
    }
