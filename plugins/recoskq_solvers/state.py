"""The branch and bound's memory. Each thread has its own, and the search can pause and resume on it."""

from typing import NamedTuple

import numpy as np

from recoskq.kernels import PIECE, Array, record
from recoskq.toolkit import MAX_KEYWORDS, MAX_TOP

# A slot is something to decide: a keyword's place or, when the reach is the smallest distance, the
# anchor: which place of the group is the nearest to the query.
ANCHOR = MAX_KEYWORDS
SLOTS = MAX_KEYWORDS + 1

# What a level branches on, if not on a slot: nothing yet, or the near and the far half of its spread.
UNPLANNED, HALVES = -1, -2
MOST_HALVINGS = 64

# One table of the sum costs covers PART_SIZE keywords together, or up to LARGEST_PART if there are many entries.
PART_SIZE, LARGEST_PART = 8, 16

# How many steps of a group's extent are weighed against its gaps.
STEPS = 16

# How many measures of a candidate bound a wish for several places.
MEASURES = 4

# A candidate for a slot: a piece, as the places chosen so far make it look.
ENTRY = record(
    bound="f8",  # no group with it costs less
    far="f8",  # its largest distance to a chosen place
    piece="i4",
    joined="?",  # it may add no place to the group
    shared="?",  # for the sum costs: a place of it may serve another keyword
)

# One slot of a level.
SLOT = record(
    begin="i8",  # its entries, a cheapest place first
    end="i8",
    size="i8",  # how many places those hold
    charge="f8",  # the least that its keyword can be charged
    joined_charge="f8",  # the least charge at a place that is in the group already
    others="f8",  # for the sum costs: the least price of the other keywords, if it shares no place with them
)

# A node of the search. `bound`, `reach`, `spread` and `semantic` hold for every group below it.
LEVEL = record(
    bound="f8",
    reach="f8",
    spread="f8",
    semantic="f8",
    cap="f8",  # groups with a larger spread are left to another branch
    total="f8",  # for the sum costs: the least reach of a whole group,
    needed="f8",  # and how far from the chosen places the candidates lie that give it
    nearest="f8",  # the smallest distance from the query to a chosen place
    open="i8",  # a bit for each undecided slot
    chosen="i8",  # how many places are chosen
    news="i8",  # how many of those its entries have yet to be rated for
    size="i8",  # how many places its entries hold
    slot="i8",  # the slot that it branches on, whose entries are a heap
    unbranched=SLOT,  # that slot as it was before
    entries_end="i8",
    pieces_end="i8",
    tried_charge="f8",  # the least charge among the joined entries tried
    tried="i8",  # how many children it was asked for
    passed="i8",  # for a wish that needs several places: how many candidates have left the heap,
    places_passed="i8",  # how many places those hold,
    last_passed="i8",  # and the piece of the last one
    pivoted="?",  # whether a level above had a choice
    surveyed="?",  # for the sum costs: whether only places, and no subtrees, are shared
    slots=(SLOT, (SLOTS,)),
)

SEARCH = record(
    cutoff="f8",  # only groups that cost less are wanted
    top="i8",
    twins="?",  # whether places at one position are at distance 0
    greedy="?",  # whether to try only the first candidate, below the pivot
    skipped="f8",  # no group that `greedy` passed over costs less
    rounds="i8",  # how many more keywords `greedy` may take pivots from
    blind="?",  # whether levels were planned before there was a cutoff
    trades="?",  # whether the gaps add up, and can differ
    depth="i8",  # -1 before the start
    found="i8",
    phi1="i8",
    rate="f8",  # for the sum costs: the distance that costs as much as a charge of 1, if the two add up
    work="i8",
    nodes="i8",
    full="?",  # the entries or the pieces ran out
    crowd="i8",  # for the sum costs: it gives up if a survey would walk many more places than this,
    crowded="?",  # and then counts as full
    entries_end="i8",
    pieces_end="i8",
    marks="i8",  # how many of `Workspace.marks` are in use
    slots="i8",
    order=("i8", (SLOTS,)),  # the slots, the last one to run out of candidates first
    failures=("f8", (SLOTS,)),
    smallest=("f8", (MEASURES, MAX_KEYWORDS)),  # the least values of each measure among one slot's candidates
    chosen=(PIECE, (SLOTS,)),  # the places chosen, in order
    levels=(LEVEL, (SLOTS + MOST_HALVINGS + 2,)),
    costs=("f8", (MAX_TOP + 1,)),  # the best groups found, cheapest first
    groups=("i4", (MAX_TOP + 1, MAX_KEYWORDS)),
)

# A place that is a candidate for one or more open keywords, in the sum costs' hash table.
SHARE = record(place="i4", last="i4", count="i8", keywords="i8", saving="f8")

# For an entry: its place's SHARE, and the previous entry with that place.
LINK = record(share="i4", previous="i4")

# For a keyword: how the sum costs' table covers it.
COVER = record(alone="f8", extra="f8", part="i8", bit="i8", members="i8", size="i8", table="i8")

# A mark is 0, or 1 more than the one keyword that a place may serve, or this.
SEVERAL = 255

# A survey reads the points of a subtree this small one by one, and does not split it.
SCANNED = 64


class Workspace(NamedTuple):
    search: Array
    entries: Array
    pieces: Array
    passed: Array  # by piece: its entry as it left a heap, whose `piece` is the one that left before it
    group: Array  # a place for each keyword
    marks: Array  # for the sum costs: a mark for each place, by the low bits of its row


class Tables(NamedTuple):
    """The working arrays that only the sum costs need."""

    stack: Array
    covers: Array
    shares: Array
    links: Array
    offers: Array
    least: Array


def allocate(room: int) -> tuple[Workspace, Tables, Array]:
    """Memory for `room` entries, and the steps for `trade`. Pages cost nothing until they are touched."""
    workspace = Workspace(
        search=np.zeros(1, SEARCH),
        entries=np.empty(room, ENTRY),
        pieces=np.empty(room // 2, PIECE),
        passed=np.empty(room // 2, ENTRY),
        group=np.empty(MAX_KEYWORDS, PIECE),
        marks=np.empty(1 << 24, np.uint8),
    )
    cells = (MAX_KEYWORDS // LARGEST_PART + 1) << LARGEST_PART
    tables = Tables(
        stack=np.empty(64 + SCANNED, PIECE),
        covers=np.zeros(MAX_KEYWORDS, COVER),
        shares=np.empty(4 * room, SHARE),
        links=np.empty(room, LINK),
        offers=np.empty(cells),
        least=np.empty(cells),
    )
    return workspace, tables, np.empty((MAX_KEYWORDS + 1, STEPS))
