"""The branch and bound, for every cost and distance.

Each level decides one slot, trying its candidates cheapest first. After each choice, `narrow` drops
what cannot beat the best groups so far, and the cheapest candidates of the open slots make a new group
to beat. The levels are an explicit stack, so the search can stop after any amount of work and go on.
"""

import math

from recoskq.kernels import (
    LARGEST,
    SMALLEST,
    TOTAL,
    Array,
    Batch,
    Record,
    View,
    inlined,
    open_run,
    query_of,
    settle,
    small_kernel,
    step,
)
from recoskq_solvers.best import offer
from recoskq_solvers.children import next_child
from recoskq_solvers.counts import bound_counts
from recoskq_solvers.cover import tighten
from recoskq_solvers.narrow import has_room, narrow
from recoskq_solvers.plan import outlier, plan_branches
from recoskq_solvers.state import ANCHOR, HALVES, UNPLANNED, Tables, Workspace
from recoskq_solvers.survey import is_crowded, survey
from recoskq_solvers.trade import trade

# Why `advance` returned.
DONE, PAUSED, FULL, CROWDED = 0, 1, 2, 3

# How many keywords `greedy` takes its pivots from.
_PIVOT_KEYWORDS = 3


def _is_small(view: View, batch: Batch, unnamed: Array, workspace: Workspace, *others: object) -> bool:
    """Only the first slice of one query is."""
    _, _, resume, *_ = others
    return len(view.query) == 1 and not resume


@small_kernel(_is_small, may_stop=True)
def advance(
    view: View,
    batch: Batch,
    unnamed: Array,
    workspace: Workspace,
    tables: Tables | None,
    steps: Array | None,
    resume: bool,
    top: int,
    cutoff: float,
    twins: bool,
    greedy: bool,
    budget: int,
    crowd: int,
) -> tuple[int, int, float, float, int]:
    """Search for each of the view's queries in turn, and fill in the batch's results if it has room for them.

    One kernel serves a single problem and a batch, so that the search is compiled once. It returns what `_search`
    does for the last query.
    """
    outcome, count, cost, unseen, nodes, first_stop = DONE, 0, math.inf, math.inf, 0, 0
    workspace.search[0].crowd = crowd
    for number in range(len(view.query)):
        own = query_of(view, batch, number)
        outcome, count, cost, unseen, nodes = _search(
            own, workspace, tables, steps, resume, top, cutoff, twins, greedy, budget
        )
        if len(batch.results):
            result, places = batch.results[number], workspace.search[0].groups[0]
            result.is_solved, result.nodes = outcome == DONE and count > 0, nodes
            if result.is_solved:
                settle(own, places, unseen, unnamed, batch.stops[first_stop:], batch.scratch, result)
            first_stop += own.query[0].keywords
    return outcome, count, cost, unseen, nodes


@step
def _search(
    view: View,
    workspace: Workspace,
    tables: Tables | None,
    steps: Array | None,
    resume: bool,
    top: int,
    cutoff: float,
    twins: bool,
    greedy: bool,
    budget: int,
) -> tuple[int, int, float, float, int]:
    """Search for the `top` cheapest groups below the cutoff, until `budget` units of work are spent.

    The sum costs pass `tables` and the others `steps`, so that Numba compiles only the code that each needs.
    Returns why it stopped, how many groups it has, the least of their costs, a lower bound on any better
    group that it has not seen, and the nodes explored.
    """
    search = workspace.search[0]
    search.work = 0
    if not resume:
        search.top, search.cutoff, search.twins, search.greedy = top, cutoff, twins, greedy
        _start(view, workspace)
    while not search.full:
        if resume:
            if search.depth < 0 or search.work > budget:
                break
            if not _move_on(view, workspace):
                continue
        resume = True
        level = search.levels[search.depth + 1]
        if _explore(view, workspace, tables, steps, level):
            plan_branches(view, workspace, level)
            search.depth += 1
    outcome = CROWDED if search.crowded else FULL if search.full else DONE if search.depth < 0 else PAUSED
    unseen = search.levels[0].bound if search.full else _least_unseen(workspace)
    return outcome, search.found, search.costs[0], unseen, search.nodes


@step
def _start(view: View, workspace: Workspace) -> None:
    """Make the first level, where each run is one candidate of each of its wish's keywords, and of the anchor."""
    query, search, runs = view.query[0], workspace.search[0], view.runs
    level = search.levels[0]
    search.depth, search.rounds = -1, _PIVOT_KEYWORDS
    search.full = search.crowded = search.blind = search.trades = False
    search.found = search.nodes = search.slots = search.entries_end = search.pieces_end = 0
    search.costs[0] = search.skipped = math.inf
    # With no weight on the reach, the simplest kind serves.
    search.phi1 = query.phi1 if query.alpha > 0.0 else LARGEST
    gaps_add = query.adds and query.mean
    search.rate = query.omega / query.alpha if search.phi1 == TOTAL and gaps_add else 0.0
    level.bound = level.reach = level.spread = level.semantic = 0.0
    level.nearest = level.cap = math.inf
    level.chosen = level.news = level.open = 0
    level.pivoted = level.surveyed = False
    first = 0
    for run in range(len(runs)):
        if runs[run].scores or runs[run].charge != runs[first].charge:
            search.trades = gaps_add and query.omega > 0.0
        if run + 1 == len(runs) or runs[run + 1].keyword != runs[run].keyword:
            _open_wish(view, workspace, first, run + 1)
            first = run + 1
    if search.phi1 == SMALLEST:
        _open_slot(search, level, ANCHOR, 0)
        level.slots[ANCHOR].end = search.entries_end


@inlined
def _open_wish(view: View, workspace: Workspace, first: int, stop: int) -> None:
    """Open a slot of the first level for each place that the wish with these runs wants."""
    search, wish = workspace.search[0], view.runs[first]
    for keyword in range(wish.keyword, wish.keyword + wish.count):
        end = search.entries_end
        if not has_room(workspace, end + stop - first, end + stop - first):
            return
        _open_slot(search, search.levels[0], keyword, end)
        for run in range(first, stop):
            open_run(view, run, workspace.pieces[end])
            workspace.pieces[end].keyword, entry = keyword, workspace.entries[end]
            entry.bound, entry.far, entry.piece, entry.joined, entry.shared = 0.0, 0.0, end, False, search.phi1 == TOTAL
            end += 1
        search.levels[0].slots[keyword].end = search.entries_end = search.pieces_end = end


@inlined
def _open_slot(search: Record, level: Record, slot: int, begin: int) -> None:
    level.open |= 1 << slot
    state = level.slots[slot]
    state.begin, state.charge, state.joined_charge, state.others = begin, 0.0, math.inf, 0.0
    search.order[search.slots], search.failures[slot] = slot, 1.0
    search.slots += 1


@step
def _move_on(view: View, workspace: Workspace) -> bool:
    """Make the level below `depth` the next one to explore. False if it only went back up."""
    search = workspace.search[0]
    level = search.levels[search.depth]
    if search.blind and search.cutoff < math.inf:
        # These levels were planned with nothing to beat. Starting again drops far more.
        search.depth, search.blind, level = 0, False, search.levels[0]
    elif next_child(view, workspace, level, search.levels[search.depth + 1]):
        return True
    elif search.skipped < search.cutoff and not level.pivoted and level.slot != ANCHOR and search.rounds > 1:
        # These pivots proved nothing, so `greedy` takes those of another keyword.
        level.bound, search.skipped = max(level.bound, search.skipped), math.inf
        search.failures[level.slot], search.rounds = 1e-12, search.rounds - 1
    else:
        search.depth -= 1
        return False
    level.slots[level.slot] = level.unbranched
    search.depth -= 1
    return True


@step
def _explore(view: View, workspace: Workspace, tables: Tables | None, steps: Array | None, level: Record) -> bool:
    """Narrow a level until a further pass would drop too little. True if it may still hold a better group."""
    query, search = view.query[0], workspace.search[0]
    # The first pass of all only finds a group to beat. Without one, nothing could be dropped.
    is_first_pass, before = search.nodes == 0, math.inf
    search.work += 20
    search.nodes += 1
    level.slot = UNPLANNED
    while level.bound < search.cutoff and narrow(view, workspace, level):
        offer(view, workspace, level)
        if query.has_rivals:
            bound_counts(view, workspace, level)
        if search.full or level.open & ~(1 << ANCHOR) == 0 or level.bound >= search.cutoff:
            return False
        if search.cutoff == math.inf:
            search.blind = True
            return True
        if is_first_pass:
            is_first_pass = False
            continue
        # Dropped candidates raise the other bounds, which in turn drop more.
        if level.size >= 0.9 * before:
            return True
        before = level.size
        if tables is not None:
            if not level.surveyed:
                level.slot = outlier(query, workspace, level)
                if level.slot != UNPLANNED:
                    return True
                if is_crowded(view, workspace, tables, level):
                    search.full = search.crowded = True
                    return False
                survey(view, workspace, tables, level)
            if not search.full:
                tighten(query, workspace, tables, level)
        if steps is not None:
            if not search.trades:
                return True
            trade(query, workspace, steps, level)
    return False


@step
def _least_unseen(workspace: Workspace) -> float:
    """Every group yet to be seen was skipped, or lies in a branch that still waits at some level."""
    search = workspace.search[0]
    least: float = search.skipped
    for depth in range(search.depth + 1):
        level = search.levels[depth]
        if level.slot == HALVES:
            least = min(least, level.bound if level.tried < 2 else math.inf)
        elif level.slots[level.slot].begin < level.slots[level.slot].end:
            least = min(least, max(level.bound, workspace.entries[level.slots[level.slot].begin].bound))
    return least if least < search.cutoff else math.inf
