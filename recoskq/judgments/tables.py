"""The tables of an analysis, as text that the terminal, the report and LaTeX all set."""

from collections.abc import Callable

from recoskq.evaluation.statistics import Estimate
from recoskq.evaluation.tables import Cell, Table, with_rows
from recoskq.evaluation.terminal import number
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.fitting import FOLDS


def _cell(estimate: Estimate, sign: str = "", *, neutral: float | None = None) -> Cell:
    """It is bold if its interval excludes the `neutral` value."""
    value, low, high = (number(each, 2, sign) for each in estimate)
    if estimate.low is None or estimate.high is None:
        return Cell(value)
    return Cell(value, f"{low} to {high}", neutral is not None and not estimate.low <= neutral <= estimate.high)


def _count(count: int) -> Cell:
    return Cell(number(count, 0))


def _preferences(analysis: Analysis) -> Table:
    width = 5 if analysis.ratings else 3
    return Table(
        "Which configuration is preferred?",
        "Its share of the choices against the others' answers, where they differ. A tie counts as a half."
        + " Grades run from 0 to 3." * bool(analysis.ratings),
        ["Configuration", "Preferred", "Choices", "Mean grade", "Ratings"][:width],
        [
            [Cell(name), _cell(share), _count(choices), _cell(grade), _count(ratings)][:width]
            for name, choices, share, ratings, grade in analysis.preferences
        ],
    )


def _duels(analysis: Analysis) -> Table:
    return Table(
        "One against one",
        "The first one's share of the choices between the two. Bold ones exclude a half.",
        ["Configuration", "Rival", "Preferred", "Choices", "Queries that differ"],
        [
            [Cell(name), Cell(rival), _cell(share, neutral=0.5), _count(choices), _count(queries)]
            for name, rival, queries, choices, share in analysis.duels
        ],
        2,
    )


def _agreement(analysis: Analysis) -> Table:
    return Table(
        "Do participants agree?",
        "On the items that several of them judged. Alpha is 0 for chance and 1 for full agreement.",
        ["Judgments", "Krippendorff's alpha", "Two say the same", "Items"],
        [
            [Cell(name.capitalize()), _cell(alpha), _cell(same), _count(items)]
            for name, (items, same, alpha) in analysis.agreements.items()
            if items
        ],
    )


def _predictions(analysis: Analysis) -> Table:
    return Table(
        "How well does each cost predict the choices?",
        "The share of choices, ties aside, that went to the cheaper group. Guessing gives 0.5.",
        ["Cost", "Predicted", "Choices"],
        [[Cell(cost), _cell(accuracy), _count(choices)] for cost, choices, accuracy in analysis.predictions],
    )


def _weights(analysis: Analysis) -> Table:
    scale = analysis.about["yardstick"]["scale"]
    return Table(
        "The fitted weights",
        f"At a scale of {scale:g}. A part in which the pairs hardly differ has none.",
        ["Cost", "Reach", "Spread", "Semantic", "Choices"],
        [[Cell(fit.cost), *map(_cell, fit.weights), _count(fit.choices)] for fit in analysis.fits],
    )


def _held_out(analysis: Analysis) -> Table:
    return Table(
        "The fit on held-out choices",
        f"In {FOLDS} folds by query. Gains are over equal weights, and bold ones exclude 0. Guessing has a log loss "
        "of 0.69.",
        ["Cost", "Predicted", "Gain in predicted", "Log loss", "Gain in log loss"],
        [
            [
                Cell(fit.cost),
                _cell(fit.accuracy),
                _cell(fit.accuracy_gain, "+", neutral=0),
                _cell(fit.log_loss),
                _cell(fit.log_loss_gain, "+", neutral=0),
            ]
            for fit in analysis.fits
        ],
    )


_TABLES: dict[str, Callable[[Analysis], Table]] = {
    "preferences": _preferences,
    "duels": _duels,
    "agreement": _agreement,
    "predictions": _predictions,
    "weights": _weights,
    "held-out": _held_out,
}


def tables_of(analysis: Analysis) -> dict[str, Table]:
    return with_rows(_TABLES, analysis) if analysis.choices else {}
