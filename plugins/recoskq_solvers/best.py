"""Keeps the `top` cheapest distinct groups."""

from recoskq.kernels import Array, View, combine, merged, parts, step
from recoskq_solvers.state import Workspace

# A group must be this much cheaper, relatively, to count as better. Otherwise rounding errors would
# make the search walk through every tie.
PROGRESS = 1e-11


@step
def _is_same_group(places: Array, group: Array, count: int) -> bool:
    for one in range(count):
        in_group = in_places = False
        for other in range(count):
            in_group |= places[one] == group[other].place
            in_places |= group[one].place == places[other]
        if not (in_group and in_places):
            return False
    return True


@merged
def offer(view: View, workspace: Workspace) -> None:
    """Keep `workspace.group` if it is among the best so far, and lower the cutoff."""
    query, search, costs = view.query[0], workspace.search[0], workspace.costs
    count = query.keywords
    reach, spread, semantic = parts(view, workspace.group, count)
    cost = combine(query, reach, spread, semantic)
    search.work += count * count // 2
    if cost >= search.cutoff:
        return
    slot = search.found if search.found < search.top else 0
    for rank in range(search.found):
        if _is_same_group(workspace.groups[rank], workspace.group, count):
            if cost >= costs[rank]:
                return
            slot = rank
            break
        if search.found == search.top and costs[rank] > costs[slot]:
            slot = rank
    search.found = max(search.found, slot + 1)
    search.work += search.found
    costs[slot] = cost
    for keyword in range(count):
        workspace.groups[slot, keyword] = workspace.group[keyword].place
    if search.found == search.top:
        for rank in range(search.found):
            cost = max(cost, costs[rank])
        search.cutoff = min(search.cutoff, cost * (1.0 - PROGRESS))
