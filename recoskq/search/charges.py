"""What the `pairwise` semantic part charges for a place.

That part is the largest gap between any keyword and any term of the group. It equals the `max` part if each place is
charged for the worst of its own terms.
"""

import numpy as np

from recoskq.kernels.layout import Array
from recoskq.search.filter import Servable
from recoskq.search.snapshot import Snapshot


def pairwise_charges(snapshot: Snapshot, servable: Servable, rows: Array) -> Array:
    worst_gaps = np.max([snapshot.matcher.gaps(wish.wish.keyword) for wish in servable.wishes], axis=0)
    terms, offsets = snapshot.places.terms_at(rows)
    charges: Array = np.maximum.reduceat(worst_gaps[terms], offsets[:-1])
    return charges
