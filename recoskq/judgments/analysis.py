"""What a set of judgments shows."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from recoskq.evaluation.statistics import Estimate
from recoskq.judgments.agreement import Agreement, agreement
from recoskq.judgments.fitting import Fit, fit, hits
from recoskq.judgments.intervals import Clusters
from recoskq.judgments.records import GRADES, Choice, Comparison, Rating
from recoskq.judgments.yardstick import FITTED


class Preference(NamedTuple):
    """The `share` of a configuration's meetings with the others that it won, and the mean `grade` of its stops."""

    configuration: str
    choices: int
    share: Estimate
    ratings: int
    grade: Estimate


class Duel(NamedTuple):
    """The `share` of choices that a configuration won against a rival, on the `queries` where their answers differ."""

    configuration: str
    rival: str
    queries: int
    choices: int
    share: Estimate


class Prediction(NamedTuple):
    """The share of choices, ties aside, that went to the group which is cheaper under a cost."""

    cost: str
    choices: int
    accuracy: Estimate


class Analysis:
    """`simulation` says how simulated participants chose, and is None for people."""

    def __init__(
        self,
        comparison: Comparison,
        choices: Sequence[Choice],
        ratings: Sequence[Rating],
        simulation: dict[str, Any] | None = None,
    ) -> None:
        self.comparison, self.about, self.simulation = comparison, comparison.about, simulation
        self.choices, self.ratings = choices, ratings
        self.participants = len({choice.participant for choice in choices})
        self.priced = [choice for choice in choices if choice.is_priced]
        self._drawn = [choice for choice in choices if not choice.targeted]
        self._clusters, self._shares = Clusters(self._drawn), np.array([choice.share for choice in self._drawn])

    @cached_property
    def _sides(self) -> dict[str, Any]:
        """For each configuration and choice: 1 if its answer is the first group, -1 if the second, and else 0."""
        sides = {name: np.zeros(len(self._drawn)) for name in self.about["settings"]}
        for row, choice in enumerate(self._drawn):
            for side, group in ((1, choice.first), (-1, choice.second)):
                for name in group.configurations:
                    sides[name][row] = side
        return sides

    def _won(self, name: str, rivals: Sequence[str]) -> tuple[int, Estimate]:
        """A choice is a meeting of each configuration that gave one group with each that gave the other."""
        own = self._sides[name]
        meetings = np.sum([own * self._sides[rival] < 0 for rival in rivals], axis=0, dtype=float)
        return int(np.count_nonzero(meetings)), self._clusters.share(0.5 + own * (self._shares - 0.5), meetings)

    @cached_property
    def preferences(self) -> list[Preference]:
        """The most preferred first."""
        names, givers = list(self.about["settings"]), defaultdict(set)
        for group in self.comparison.groups:
            for stop in group.stops:
                givers[group.query, *stop].update(group.configurations)
        clusters, grades = Clusters(self.ratings), np.array([rating.grade for rating in self.ratings], float)
        rows = []
        for name in names:
            own = np.array([name in givers[each.query, each.wish, each.place] for each in self.ratings], float)
            rows.append(
                Preference(
                    name, *self._won(name, names), int(own.sum()), clusters.mean(grades, own, 0, len(GRADES) - 1)
                )
            )
        return sorted(rows, key=lambda row: 1.0 if row.share.value is None else -row.share.value)

    @cached_property
    def duels(self) -> list[Duel]:
        """Each configuration against each that is less preferred."""
        answers: dict[str, dict[str, int]] = defaultdict(dict)
        for id_, group in enumerate(self.comparison.groups):
            for name in group.configurations:
                answers[name][group.query] = id_
        duels = []
        for name, rival in itertools.combinations([row.configuration for row in self.preferences], 2):
            differing = sum(answers[rival].get(query, id_) != id_ for query, id_ in answers[name].items())
            duels.append(Duel(name, rival, differing, *self._won(name, [rival])))
        return duels

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        choices = ((choice.query, choice.pair, choice.share) for choice in self._drawn)
        grades = ((each.query, (each.wish, each.place), each.grade) for each in self.ratings)
        seed = self.about["seed"]
        return {
            "choices": agreement(choices, graded=False, seed=seed),
            "ratings": agreement(grades, graded=True, seed=seed),
        }

    @cached_property
    def predictions(self) -> list[Prediction]:
        """The best first."""
        decided = [choice for choice in self._drawn if choice.is_priced and choice.share != 0.5]
        clusters, shares, rows = Clusters(decided), np.array([choice.share for choice in decided]), []
        for cost in decided[0].first.prices if decided else ():
            # Python's subtraction, unlike NumPy's, gives no warning where a cost forbids both groups.
            savings = np.array([each.second.prices[cost] - each.first.prices[cost] for each in decided])
            rows.append(Prediction(cost, len(decided), clusters.share(hits(savings, shares), np.ones(len(decided)))))
        return sorted(rows, key=lambda row: -(row.accuracy.value or 0.0))

    @cached_property
    def fits(self) -> list[Fit]:
        """One for each cost whose weights the choices reveal, the default cost first."""
        return [found for cost in FITTED if (found := fit(cost, self.priced, self.about["seed"]))]

    @cached_property
    def left_share(self) -> Estimate:
        """How often the group on the left was chosen, ties aside. Far from a half, participants were not looking."""
        decided = [choice for choice in self.choices if choice.share != 0.5]
        on_left = np.array([choice.share == choice.first_on_left for choice in decided], float)
        return Clusters(decided).share(on_left, np.ones(len(decided)))

    @property
    def median_seconds(self) -> float | None:
        seconds = [choice.seconds for choice in self.choices if choice.seconds is not None]
        return statistics.median(seconds) if seconds else None
