"""An analysis in words, and as text for a terminal."""

from collections.abc import Sequence

from recoskq.errors import listed
from recoskq.evaluation.statistics import Estimate
from recoskq.evaluation.terminal import number
from recoskq.exports.render import aligned
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.fitting import FOLDS, LEAST_CHOICES
from recoskq.text import printable


def with_interval(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (number(each, 2, sign) for each in estimate)
    return value if estimate.low is None else f"{value} ({low} to {high})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def who(analysis: Analysis) -> str:
    """Who judged, and how much."""
    choices = counted(len(analysis.choices), "choice")
    if not (crowd := analysis.simulation):
        ratings = counted(len(analysis.ratings), "rating")
        return f"{counted(analysis.participants, 'participant')} made {choices} and gave {ratings}."
    weights = ", ".join(f"{weight:.2f}" for weight in crowd["weights"])
    return (
        f"{counted(analysis.participants, 'simulated participant')} made {choices}, by the weights {weights} "
        f"with noise {crowd['noise']:g} and diversity {crowd['diversity']:g}. No person took part."
    )


def verdicts(analysis: Analysis) -> list[str]:
    """What the judgments show, and no more."""
    return [_on_preference(analysis), _on_weights(analysis)] if analysis.choices else []


def _on_preference(analysis: Analysis) -> str:
    best = analysis.preferences[0].configuration
    duels = [duel for duel in analysis.duels if duel.configuration == best]
    unclear = [duel.rival for duel in duels if duel.queries and (duel.share.low or 0.0) <= 0.5]
    if not unclear:
        return f"{best} is preferred to each configuration that answers otherwise."
    if len(unclear) == sum(duel.queries > 0 for duel in duels):
        return f"{best} leads, but is not clearly preferred to any other configuration."
    return f"{best} leads, but is not clearly preferred to these: {listed(unclear)}."


def _on_weights(analysis: Analysis) -> str:
    if not analysis.fits:
        return (
            f"No weights are fitted. That takes {LEAST_CHOICES} choices on {FOLDS} queries, between groups that serve "
            f"the same wishes and differ in two parts of the cost. "
            f"There are {len(analysis.priced):,} that serve the same wishes."
        )
    fit = analysis.fits[0]
    if not fit.is_better:
        return f"The fitted weights of {fit.cost} do not clearly predict held-out choices better than equal ones."
    scale = analysis.about["yardstick"]["scale"]
    flags = f"--cost {fit.cost} --weights {fit.flag} --scale {scale:g}"
    return f"Fitted weights predict held-out choices better than equal ones: {flags}"


def as_text(analysis: Analysis) -> str:
    lines = [f"{analysis.about['title']}: {who(analysis)}", *verdicts(analysis)]
    if not analysis.choices:
        return printable(lines[0])
    lines += _table(
        ["Preferred", "Choices", *["Grade, 0 to 3"] * bool(analysis.ratings), "Configuration"],
        [
            [
                with_interval(row.share),
                str(row.choices),
                *[with_interval(row.grade)] * bool(analysis.ratings),
                row.configuration,
            ]
            for row in analysis.preferences
        ],
    )
    lines += _table(
        ["Alpha", "The same", "Items", "Agreement on"],
        [
            [with_interval(row.alpha), with_interval(row.same), str(row.items), name]
            for name, row in analysis.agreements.items()
            if row.items
        ],
    )
    lines += _table(["Predicted", "Cost"], [[with_interval(row.accuracy), row.cost] for row in analysis.predictions])
    lines += _table(
        ["Reach α", "Spread β", "Semantic ω", "Predicted, held out", "Fitted cost"],
        [[*map(with_interval, (*fit.weights, fit.accuracy)), fit.cost] for fit in analysis.fits],
    )
    return "\n".join(map(printable, [*lines, "", "In brackets are 95% intervals."]))


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return ["", *aligned([header, *rows], right=())] if rows else []
