"""What the kits share: the part under test, sample places, and comparing two engines."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from recoskq.answer import Answer
from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.parts.registry import Registry
from recoskq.query.options import SEMANTICS
from recoskq.space import arguments_of

TERMS = ("museum", "park", "cafe", "zoo", "bakery", "cinema")

# Geographic samples: a city, the antimeridian and a pole, each with its extent in degrees.
REGIONS = (((60.17, 24.94), (0.02, 0.04)), ((-16.8, 180.0), (0.02, 0.02)), ((89.98, 0.0), (0.02, 360.0)))


def require(holds: object, message: str) -> None:
    """Fail the test unless the condition holds. Unlike `assert`, this also checks under `python -O`."""
    __tracebackhide__ = True  # pytest then shows the check, not this
    if not holds:
        raise AssertionError(message)


def sample_places(seed: int, count: int, planar: bool) -> Places:
    """Places with one or two of TERMS. Every fourth shares its position with the one before."""
    rng = np.random.default_rng(seed)
    centre, extent = ((0.0, 0.0), (4.0, 4.0)) if planar else REGIONS[seed % len(REGIONS)]
    positions = centre + rng.uniform(-0.5, 0.5, (count, 2)) * extent
    if not planar:
        positions[:, 1] = (positions[:, 1] + 180) % 360 - 180
    positions[3::4] = positions[2:-1:4]
    terms = [[TERMS[row % len(TERMS)], *rng.choice(TERMS, rng.integers(2)).tolist()] for row in range(count)]
    return Places(positions, terms, planar=planar)


def graded(keyword: str, label: str) -> float:
    """A similarity under which each of TERMS also matches the next one, less well."""
    return {0: 1.0, 1: 0.9}.get(TERMS.index(label) - TERMS.index(keyword), 0.0)


def sample_queries(places: Places, seed: int, fewest: int = 1, most: int = 3) -> Iterator[dict[str, Any]]:
    """Arguments of `Engine.search` with that many keywords, one set for each kind of cost."""
    rng = np.random.default_rng(seed)
    for phi1, phi2, semantic in itertools.product(("inf", "1", "-inf"), ("1", "inf"), SEMANTICS):
        position = places.positions[rng.integers(len(places))]
        # Mostly beside a place. At it, a distance that knows only some ways has an answer too.
        if semantic != "max":
            position = position - (math.copysign(0.3 if places.planar else 0.001, position[0]), 0.0)
        yield {
            "keywords": rng.choice(TERMS, rng.integers(fewest, most + 1), replace=False).tolist(),
            **dict(zip(arguments_of(places.planar), position.tolist(), strict=True)),
            "cost": f"type4:phi1={phi1},phi2={phi2}",
            "weights": [(1, 1, 1), (1, 1, 0), (1, 0, 4), (0, 1, 1), (1, 3, 9)][rng.integers(5)],
            "semantic": semantic,
            "allow_far": True,
            "top": int(rng.choice([1, 1, 3])),
        }


def costs(answer: Answer) -> list[float]:
    return [group.cost for group in (answer, *answer.alternatives) if group.cost is not None]


def same_costs(first: Sequence[float], second: Sequence[float]) -> bool:
    return len(first) == len(second) and all(
        math.isclose(one, other, rel_tol=1e-8, abs_tol=1e-10) for one, other in zip(first, second, strict=True)
    )


class Kit:
    kind: ClassVar[str]
    part: ClassVar[object]
    plugins: ClassVar[Sequence[object]] = ()

    def make(self) -> Any:
        # Read from the class, where a function does not become a method.
        return Registry(self.plugins).create(self.kind, type(self).part)

    def engine(self, places: Places, **others: Any) -> Engine:
        """An engine with the part under test."""
        parts: dict[str, Any] = {"similarity": graded, self.kind: type(self).part, **others}
        return Engine(places, plugins=self.plugins, **parts)

    @staticmethod
    def compare(engine: Engine, reference: Engine, seed: int) -> None:
        answered = False
        for query in sample_queries(engine.places, seed):
            found, expected = costs(engine.search(**query)), costs(reference.search(**query))
            require(same_costs(found, expected), f"The costs are {found}, not {expected}, for {query}.")
            answered |= bool(found)
        require(answered, "No sample query has an answer, so nothing was compared. Can its places reach each other?")
