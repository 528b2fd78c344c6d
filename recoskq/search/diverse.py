"""Further groups that avoid the places already shown."""

import math

import numpy as np

from recoskq.kernels.layout import SHOWN, frozen
from recoskq.search.bound import find_ceiling
from recoskq.search.collect import collect
from recoskq.search.filter import Servable, filter_wishes
from recoskq.search.plan_trips import plan_trips
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import Outcome, solve

_LATE = "The time limit ran out before all alternatives were found."


def best_groups(snapshot: Snapshot, request: Request, servable: Servable) -> Outcome:
    """The steps that follow the filter step, for the searches that repeat them."""
    if request.outing:
        return plan_trips(snapshot, request, servable)
    return solve(snapshot, request, collect(snapshot, request, servable, find_ceiling(snapshot, request, servable)))


def diversify(snapshot: Snapshot, request: Request, servable: Servable, first: Outcome, top: int) -> Outcome:
    """Up to `top` groups, each avoiding the places of those before for every wish that has enough other matches."""
    groups, avoiding = list(first.groups), frozenset(wish.key for wish in servable.wishes)
    served = first.served(servable)
    hidden = request.hidden.copy() if len(request.hidden) else np.zeros(len(snapshot.places), np.uint8)
    while groups and len(groups) < top and avoiding:
        if request.clock.is_late():
            return first._replace(groups=groups, warnings=(*first.warnings, _LATE))
        hidden[list(groups[-1].places)] |= SHOWN
        narrowed = request._replace(top=1, hidden=frozen(hidden), is_filtered=True, avoiding=avoiding, cutoff=math.inf)
        fresh = filter_wishes(snapshot, narrowed, servable.asked)
        outcome = None
        if not (worse := _worse(fresh, servable)):
            outcome = best_groups(snapshot, narrowed, fresh)
            # On a trip, a wish's other matches may not fit. A trip that serves another wish instead is as good.
            if _total(other := outcome.served(fresh)) < _total(served):
                worse = _worse(other, served)
        if worse:
            # Under `distinct`, a wish that avoids nothing can lose its place to one that does.
            avoiding -= worse & avoiding or {min(avoiding)}
        elif outcome and outcome.groups and all(outcome.groups[0].places != group.places for group in groups):
            groups += outcome.groups
        else:
            break
    return first._replace(groups=groups)


def _worse(one: Servable, other: Servable) -> set[str]:
    """The keys of the wishes that the two serve differently."""
    return {wish.key for wish in other.asked if one.missing(wish) != other.missing(wish)}


def _total(servable: Servable) -> int:
    return sum(servable.layout.counts)
