"""What a search took."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(slots=True)
class Statistics:
    """Seconds by stage, with any compiling and loading; the candidates posed; the nodes that the solver explored."""

    matching: float = 0.0
    collecting: float = 0.0
    solving: float = 0.0
    pricing: float = 0.0
    total: float = 0.0
    candidates: int = 0
    nodes: int = 0

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        stages = ", ".join(f"{stage} {1000 * getattr(self, stage):.3f}" for stage in list(self.to_dict())[:4])
        return f"{1000 * self.total:.3f} ms ({stages}); {self.candidates:,} candidates; {self.nodes:,} nodes"
