"""An analysis in sentences: who judged, what they showed, and what to beware of."""

from recoskq.errors import listed
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.fitting import FOLDS, LEAST_CHOICES

_FEW_PARTICIPANTS = 10

# What makes answers differ in each part of the cost.
_REMEDIES = {
    "reach": "weights that lie far apart",
    "spread": "weights that lie far apart, on queries with several wishes",
    "semantic part": "weights that lie far apart, under a min_similarity such as 0.5",
}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def who(analysis: Analysis) -> str:
    """Who judged, and how much."""
    choices = _counted(len(analysis.choices), "choice")
    if not (crowd := analysis.simulation):
        ratings = _counted(len(analysis.ratings), "rating")
        return f"{_counted(analysis.participants, 'participant')} made {choices} and gave {ratings}."
    weights = ", ".join(f"{weight:.2f}" for weight in crowd["weights"])
    return (
        f"{_counted(analysis.participants, 'simulated participant')} made {choices}, by the weights {weights} "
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
    similarity, distance, scale = (analysis.about["yardstick"][key] for key in ("similarity", "distance", "scale"))
    return (
        f"With the similarity {similarity} and the distance {distance}, fitted weights predict held-out choices better "
        f"than equal ones: --cost {fit.cost} --weights {fit.flag} --scale {scale:g}"
    )


def caveats(analysis: Analysis) -> list[str]:
    count, left, found = len(analysis.choices), analysis.left_share, []
    if analysis.simulation:
        found.append("The participants are simulated, so these figures say nothing of what people prefer.")
    if analysis.participants == 1:
        found.append("With one participant, the intervals hold for that participant alone.")
    elif 1 < analysis.participants < _FEW_PARTICIPANTS:
        found.append(f"With only {analysis.participants} participants, the intervals are wide and rough.")
    if left.low is not None and left.high is not None and not left.low <= 0.5 <= left.high:
        found.append(
            f"The left side was chosen {left.value:.0%} of the time. Sides are random, so a habit of choosing one "
            "favours no configuration, but it pulls every preference towards a half."
        )
    for fit in analysis.fits[:1]:
        found += [
            f"The pairs hardly differ in their {part}, so it has no weight, and the other two sum to 1. To learn it, "
            f"compare {remedy}."
            for (part, remedy), weight in zip(_REMEDIES.items(), fit.weights, strict=True)
            if weight.value is None
        ]
    if targeted := sum(choice.targeted for choice in analysis.choices):
        found.append(
            f"{targeted:,} of the {count:,} choices were on targeted pairs, and serve only to fit the weights."
        )
    if unpriced := count - len(analysis.priced):
        found.append(
            f"{unpriced:,} of the {count:,} choices were between groups that serve different wishes. Their costs do "
            "not compare, so they take no part in the predictions or the fit."
        )
    return found
