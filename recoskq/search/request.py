"""One search, as the steps after matching see it."""

import math
from typing import NamedTuple

from recoskq.kernels.layout import NOTHING_HIDDEN, Array
from recoskq.search.options import Cost
from recoskq.search.position import Origin
from recoskq.search.problem import Clock


class Request(NamedTuple):
    origin: Origin
    cost: Cost
    top: int
    clock: Clock
    radius: float = math.inf
    hidden: Array = NOTHING_HIDDEN  # each place's EXCLUDED and SHOWN bits
    avoiding: int = 0  # a bit for each keyword that must not take a SHOWN place
    cutoff: float = math.inf  # only groups that cost less are wanted
    term_charges: Array | None = None  # under `pairwise`: each term's largest gap to any keyword
