"""The branch and bound's memory. Each thread has its own, and the search can pause and resume on it."""

from typing import NamedTuple

import numpy as np

from recoskq import MAX_KEYWORDS, MAX_TOP
from recoskq.kernels import PIECE, Array, record

# A slot is something to decide: a keyword's place or, when the reach is the smallest distance, the
# anchor: which place of the group is the nearest to the query.
ANCHOR = MAX_KEYWORDS
SLOTS = MAX_KEYWORDS + 1

# The sum costs' table covers at most this many keywords together.
PART_SIZE = 10

# A candidate for a slot: a piece, as the places chosen so far make it look.
ENTRY = record(
    bound="f8",  # no group with it costs less
    far="f8",  # its largest distance to a chosen place
    piece="i4",
    joined="?",  # it adds no place to the group
    shared="?",  # for the sum costs: its place may serve another open keyword
)

# A node of the search. `bound`, `reach`, `spread`, `semantic` and `charges` hold for every group below it.
LEVEL = record(
    bound="f8",
    reach="f8",
    spread="f8",
    semantic="f8",
    nearest="f8",  # the smallest distance from the query to a chosen place
    charges=("f8", (SLOTS,)),
    open="i8",  # a bit for each undecided slot
    chosen="i8",  # how many places are chosen
    begin=("i8", (SLOTS,)),  # each open slot's entries, cheapest first
    end=("i8", (SLOTS,)),
    size=("i8", (SLOTS,)),  # how many places those hold
    slot="i8",  # the slot that it branches on, whose entries are a heap
    pieces_end="i8",
    joined_charge="f8",  # the least charge among the joined entries tried
)

SEARCH = record(
    cutoff="f8",  # only groups that cost less are wanted
    top="i8",
    twins="?",  # whether places at one position are at distance 0
    depth="i8",  # -1 before the start
    found="i8",
    phi1="i8",
    work="i8",
    full="?",  # the entries or the pieces ran out
    entries_end="i8",
    pieces_end="i8",
    slots="i8",
    order=("i8", (SLOTS,)),  # the slots, the last one to run out of candidates first
    failures=("f8", (SLOTS,)),
)

# A place that is a candidate for one or more open keywords, in the sum costs' hash table.
SHARE = record(place="i4", last="i4", keywords="i8", saving="f8")

# For an entry: its place's SHARE, and the previous entry with that place.
LINK = record(share="i4", previous="i4")

# For a keyword: how the sum costs' table covers it.
COVER = record(alone="f8", extra="f8", part="i8", bit="i8", members="i8", size="i8", table="i8")


class Workspace(NamedTuple):
    search: Array
    levels: Array
    entries: Array
    pieces: Array
    chosen: Array  # the places chosen, in order
    group: Array  # a place for each keyword
    costs: Array  # the best groups found, in no order
    groups: Array


class Tables(NamedTuple):
    """What only the sum costs need."""

    covers: Array
    shares: Array
    links: Array
    offers: Array
    least: Array


def allocate(room: int) -> tuple[Workspace, Tables]:
    """Memory for `room` entries. The system hands out the pages only when they are touched."""
    workspace = Workspace(
        search=np.zeros(1, SEARCH),
        levels=np.zeros(SLOTS + 1, LEVEL),
        entries=np.empty(room, ENTRY),
        pieces=np.empty(room // 2, PIECE),
        chosen=np.empty(SLOTS, PIECE),
        group=np.empty(MAX_KEYWORDS, PIECE),
        costs=np.empty(MAX_TOP),
        groups=np.empty((MAX_TOP, MAX_KEYWORDS), np.int32),
    )
    cells = MAX_KEYWORDS << PART_SIZE
    tables = Tables(
        covers=np.zeros(MAX_KEYWORDS, COVER),
        shares=np.empty(4 * room, SHARE),
        links=np.empty(room, LINK),
        offers=np.empty(cells),
        least=np.empty(cells),
    )
    return workspace, tables
