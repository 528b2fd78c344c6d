"""The paper's four costs."""

import math

import recoskq


class PaperCost:
    """One member of the paper's family, which takes its weights, scale and semantic part from each search."""

    def __init__(self, phi1: float, phi2: float) -> None:
        # Making a formula now refuses a wrong phi before any data is loaded.
        self._formula = recoskq.Formula(phi1, phi2)

    def prepare(self, weights: tuple[float, float, float], scale: float, semantic: str) -> "recoskq.Formula":
        return recoskq.Formula(self._formula.phi1, self._formula.phi2, weights, scale, semantic)


def make_type1() -> PaperCost:
    """The farthest place, plus the spread, plus the gaps."""
    return PaperCost(math.inf, 1.0)


def make_type2() -> PaperCost:
    """The largest of the farthest place, the spread and the gaps."""
    return PaperCost(math.inf, math.inf)


def make_type3() -> PaperCost:
    """The nearest place, plus the spread, plus the gaps."""
    return PaperCost(-math.inf, 1.0)


def make_type4(*, phi1: float = math.inf, phi2: float = 1.0) -> PaperCost:
    """Any of the family. phi1 is inf, 1 or -inf for the largest, total or least distance; phi2 is 1 or inf."""
    return PaperCost(phi1, phi2)


@recoskq.hookimpl
def recoskq_costs() -> "recoskq.Factories":
    return {"type1": make_type1, "type2": make_type2, "type3": make_type3, "type4": make_type4}
