"""What a search took."""

from dataclasses import dataclass, field, fields
from time import perf_counter
from typing import Any


@dataclass(slots=True)
class Statistics:
    """Seconds by stage, with any compiling and loading; the solver's candidates; and the nodes that it explored."""

    matching: float = 0.0
    collecting: float = 0.0
    solving: float = 0.0
    pricing: float = 0.0
    total: float = 0.0
    candidates: int = 0
    nodes: int = 0
    _last_lap: float = field(default_factory=perf_counter, repr=False, compare=False)

    def lap(self) -> float:
        """The seconds since the last lap, or since the search began. They are added to the total."""
        before, self._last_lap = self._last_lap, perf_counter()
        self.total += (seconds := self._last_lap - before)
        return seconds

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def __str__(self) -> str:
        stages = ", ".join(f"{stage} {1000 * getattr(self, stage):.3f}" for stage in list(self.to_dict())[:4])
        return f"{1000 * self.total:.3f} ms ({stages}); {self.candidates:,} candidates; {self.nodes:,} nodes"
