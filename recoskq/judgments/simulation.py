"""Simulated participants, who choose by a cost of known weights. They test the analysis, and help to size a study."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recoskq.costs.formula import Formula
from recoskq.costs.preparing import DEFAULT_COST
from recoskq.errors import SpecError, quoted
from recoskq.evaluation.study import whole
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.records import Comparison, Group
from recoskq.judgments.sittings import AIMS, EACH, Sittings, check_sittings
from recoskq.judgments.store import Store


class Crowd(NamedTuple):
    """Participants who prefer the group that serves more wishes, and else the cheaper under `weights`.

    They misjudge each difference of costs by logistic `noise` of that scale. Each one's own weights scatter about the
    crowd's, each by a factor whose logarithm has the standard deviation `diversity`. They rate no stops.
    """

    weights: Sequence[float]
    participants: int = 15
    each: int = EACH
    noise: float = 0.01
    diversity: float = 0.0
    aim: str = AIMS[0]
    seed: int = 0

    def checked(self) -> "Crowd":
        """The crowd with weights that sum to 1."""
        check_sittings(self.each, self.aim)
        whole("participants", self.participants, 1, 20_000 // self.each)
        whole("seed", self.seed, 0, 2**63 - 1)
        for name, value, least in (("noise", self.noise, 1e-6), ("diversity", self.diversity, 0)):
            if not (isinstance(value, int | float) and least <= value <= 10):
                raise SpecError(f"{name} = {quoted(value)} must be a number from {least:g} to 10.")
        weights: tuple[float, float, float] = self.weights  # type: ignore[assignment]
        return self._replace(weights=Formula(math.inf, 1.0, weights).weights)

    def judge(self, comparison: Comparison) -> Analysis:
        """Their judgments are kept only in memory, so that none can be taken for a person's."""
        crowd = self.checked()
        chance = np.random.default_rng(self.seed)
        with Store(None, seed=self.seed) as store:
            store.begin(comparison)
            sittings = Sittings(store, self.each, self.aim)
            for token in map(str, range(self.participants)):
                own = crowd.weights * np.exp(chance.normal(0.0, self.diversity, 3))
                while trial := sittings.trial(token)[1]:
                    lean = _lean(trial.a, trial.b, (own / own.sum() / self.noise).tolist())
                    store.judge(token, trial.number, "a" if chance.random() < lean else "b", ())
            return Analysis(comparison, *store.judgments(), crowd._asdict())


def _lean(a: Group, b: Group, slopes: list[float]) -> float:
    """The chance of choosing `a`."""
    if more := len(a.stops) - len(b.stops):
        return float(more > 0)
    return float(expit(np.dot(a.savings(b, DEFAULT_COST), slopes)))
