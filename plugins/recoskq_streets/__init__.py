"""The distance along streets.

Other plugins may use the names in `__all__`, which docs/plugins.md describes. Each is imported on first use.
"""

from typing import TYPE_CHECKING

import recoskq
from recoskq import toolkit

if TYPE_CHECKING:
    from recoskq_streets.network import ANNEX, BACKWARD, BOTH, FORWARD, MODES, NO_STOP, Array, Network, plain_network

__all__ = ["ANNEX", "BACKWARD", "BOTH", "FORWARD", "MODES", "NO_STOP", "Array", "Network", "plain_network"]

__getattr__ = toolkit.lazy_exports(__name__, {"network": __all__})


def make_network(
    parts: "recoskq.Registry", mode: str = "walk", file: str | None = None, snap: float | None = None
) -> object:
    """The shortest way along streets, by walk, bike or drive. The streets are the data's own, or those of a file."""
    from recoskq_streets.sources import Streets

    return Streets(mode, file, snap, parts)


@recoskq.hookimpl
def recoskq_location_distances() -> "recoskq.Factories":
    return {"network": make_network}
