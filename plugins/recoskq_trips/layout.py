"""The arrays that the kernels of the trip search read and write. Times are minutes from midnight."""

from typing import NamedTuple

import numpy as np

from recoskq.kernels import Array, record

# A place that one wish may take. If distances are tabled, `first` and `last` may be lower bounds.
CANDIDATE = record(
    x="f8",
    y="f8",
    z="f8",
    first="f8",  # the distance from the start
    last="f8",  # the distance to the end
    first_minutes="f8",
    last_minutes="f8",
    gap="f8",
    stay="f8",
    place="i4",
    site="i4",  # its column in the table
    wish="i4",
    term="i4",
    first_span="i4",  # its slice of the spans in which places are open
    last_span="i4",
)

WISH = record(
    earliest="f8",  # when its stay may begin
    latest="f8",
    longest_stay="f8",
    earlier="i8",  # a bit for each wish that comes before it
    rivals="i8",  # a bit for each wish whose places it may not take, which may be itself
    count="i8",
)

RULES = record(
    per_metre="f8",
    per_gap="f8",  # for the mean, not yet divided by the number of visits
    minute_cost="f8",  # the metres that a minute of waiting or travel counts as
    pace="f8",  # minutes for each metre
    depart="f8",
    until="f8",
    is_mean="?",  # whether the gaps are averaged; if not, the largest counts
    is_arc="?",
    is_tabled="?",  # whether distances come from `Field.table`, and are not straight lines
    is_timed="?",
)

# The ways from one site to another and back.
CELL = record(there="f8", back="f8", there_minutes="f8", back_minutes="f8")

# One visit of a whole trip.
VISIT = record(arrive="f8", begin="f8", leave="f8")

NO_SPANS, NO_TABLE, NO_ROWS = np.empty((0, 2)), np.empty((0, 0), CELL), np.empty(0, np.int32)
NO_SPANS.flags.writeable = False


class Field(NamedTuple):
    """All that the kernels know of one set of candidates."""

    rules: Array  # one RULES
    wishes: Array
    candidates: Array
    spans: Array  # rows of an opening and a closing time
    row_of: Array  # each site's row of the table, or -1 if that has not been fetched
    table: Array


# A partial trip on the way from the root of the search to the trip at hand.
LEVEL = record(
    length="f8",
    travel="f8",  # the minutes on the way
    stays="f8",
    gaps="f8",  # their sum or the largest
    bound="f8",  # no trip that grows from it costs less
    size="i8",  # how many visits it has
    start="i8",  # its slice of the options: those that are still possible for any wish
    stop="i8",
    heap_stop="i8",  # from `stop` on: a heap of those of the branching wish that have not been tried
    wish="i8",  # the branching wish
    may_skip="?",  # whether leaving that wish out is still to be tried
    is_open="?",  # whether its options have been worked out
)

# The way before visit `i` of a partial trip, into which a visit may be inserted. The last is the way to the end.
SLOT = record(
    x="f8",  # the visit that it leads to
    y="f8",
    z="f8",
    candidate="i4",
    row="i4",
    length="f8",
    minutes="f8",
    leave="f8",  # the earliest time at which it can be begun
    latest="f8",  # the latest time at which it may be finished
)

# What a partial trip still lacks of one wish.
NEED = record(
    other_stays="f8",  # the most that the visits after its next one can add
    left="i4",  # how many more places it may get
    newest="i4",  # the candidate that it got last, or -1
    first_slot="i4",  # the slots that its order allows
    last_slot="i4",
)

# A candidate with its best slot that has not been tried, and a lower bound on any trip that has it there.
# The detour includes what the trip's minutes count as.
OPTION = record(bound="f8", detour="f8", candidate="i4", slot="i4")

# The rows of `Memory.least`.
GAP, STAY, BOUND, OPTIONS = range(4)

# A search with no nodes begins afresh, from the partial trip of its first `kept` visits.
PROGRESS = record(depth="i8", nodes="i8", kept="i8")


class Memory(NamedTuple):
    """The state of one search. Each of the first four arrays has a row for each level."""

    levels: Array
    slots: Array
    needs: Array
    least: Array  # for each wish: its least gap, stay and bound among its options, and their number
    options: Array
    progress: Array


def allocate(candidates: int, wishes: int, visits: int) -> Memory:
    """Each level adds a visit or leaves a wish out. The system provides pages of options only as they are touched."""
    depth = visits + wishes + 1
    return Memory(
        np.empty(depth, LEVEL),
        np.empty((depth, visits + 1), SLOT),
        np.empty((depth, wishes), NEED),
        np.empty((depth, 4, wishes)),
        np.empty((2 * depth + 1) * candidates + 1, OPTION),
        np.zeros(1, PROGRESS),
    )
