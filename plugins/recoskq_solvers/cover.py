"""The sum costs' bound: dynamic programming over subsets of the open keywords.

`least[X]` is the least total distance of places that cover the keywords X, whatever their spread. Where
gaps add to the cost, it includes what they exceed the level's least charges by, converted to distance.
Keywords fall into parts that no useful place links, each with its own small table. A part holds at most
PART_SIZE keywords; a place that links several parts pays a share of its distance in each, and since the
shares add up to that distance, the sum of the tables is still a lower bound.
"""

import math

from recoskq.kernels import Record, combine, inlined, merged, step
from recoskq_solvers.bounds import is_open, semantic_with
from recoskq_solvers.state import PART_SIZE, Tables, Workspace


@inlined
def _excess(query: Record, level: Record, piece: Record) -> float:
    """What the piece's charge adds to the cost, as a distance."""
    if not (query.adds and query.mean):
        return 0.0
    excess: float = max(0.0, piece.charge - level.charges[piece.keyword]) * query.omega / query.alpha
    return excess


@inlined
def _distance(entry: Record, piece: Record) -> float:
    distance: float = 0.0 if entry.joined else piece.reach
    return distance


@step
def _link_places(query: Record, workspace: Workspace, tables: Tables, level: Record) -> int:
    """Price each keyword alone, and collect each place's entries. Returns the hash table's size."""
    entries, pieces, shares = workspace.entries, workspace.pieces, tables.shares
    count = 0
    for keyword in range(query.keywords):
        if is_open(level, keyword):
            count += level.end[keyword] - level.begin[keyword]
    workspace.search[0].work += 3 * count
    size = 4
    while size < count + count // 2:
        size *= 2
    for cell in range(size):
        shares[cell].place = -1
    for keyword in range(query.keywords):
        if not is_open(level, keyword):
            continue
        alone = math.inf
        for index in range(level.begin[keyword], level.end[keyword]):
            piece = pieces[entries[index].piece]
            alone = min(alone, _distance(entries[index], piece) + _excess(query, level, piece))
        tables.covers[keyword].alone = alone
        for index in range(level.begin[keyword], level.end[keyword]):
            piece = pieces[entries[index].piece]
            cell = ((piece.place * 2654435761) >> 7) & (size - 1)
            while shares[cell].place >= 0 and shares[cell].place != piece.place:
                cell = (cell + 1) & (size - 1)
            share = shares[cell]
            if share.place < 0:
                share.place, share.last, share.keywords = piece.place, -1, 0
                share.saving = -_distance(entries[index], piece)
            tables.links[index].share, tables.links[index].previous = cell, share.last
            share.last = index
            share.keywords |= 1 << keyword
            share.saving += max(0.0, alone - _excess(query, level, piece))
    return size


@inlined
def _is_useful(share: Record) -> bool:
    """Whether the place might serve several keywords for less than they cost alone."""
    return bool(share.place >= 0 and share.keywords & (share.keywords - 1) and share.saving > 0.0)


@step
def _form_parts(query: Record, workspace: Workspace, tables: Tables, level: Record, size: int) -> None:
    """Merge keywords that useful places link, and give each part an empty table."""
    covers = tables.covers
    for keyword in range(query.keywords):
        covers[keyword].part, covers[keyword].size = keyword, 1
    for cell in range(size):
        if not _is_useful(tables.shares[cell]):
            continue
        index = tables.shares[cell].last
        part = covers[workspace.pieces[workspace.entries[index].piece].keyword].part
        while index >= 0:
            other = covers[workspace.pieces[workspace.entries[index].piece].keyword].part
            if other != part and covers[part].size + covers[other].size <= PART_SIZE:
                covers[part].size += covers[other].size
                for keyword in range(query.keywords):
                    if covers[keyword].part == other:
                        covers[keyword].part = part
            index = tables.links[index].previous
    used = 0
    for part in range(query.keywords):
        if not is_open(level, part) or covers[part].part != part:
            continue
        covers[part].table, covers[part].members = used, 0
        tables.least[used], tables.offers[used] = 0.0, math.inf
        subsets = 1
        for keyword in range(query.keywords):
            if covers[keyword].part == part:
                covers[keyword].bit = subsets
                covers[part].members |= 1 << keyword
                for subset in range(used, used + subsets):
                    tables.least[subset + subsets] = tables.least[subset] + covers[keyword].alone
                    tables.offers[subset + subsets] = math.inf
                subsets *= 2
        used += subsets
    workspace.search[0].work += used


@step
def _offer(query: Record, workspace: Workspace, tables: Tables, level: Record, share: Record) -> None:
    """Note what a useful place asks for each subset of the keywords that it serves."""
    covers = tables.covers
    for keyword in range(query.keywords):
        covers[keyword].extra = math.inf
    index = share.last
    distance = _distance(workspace.entries[index], workspace.pieces[workspace.entries[index].piece])
    while index >= 0:
        piece = workspace.pieces[workspace.entries[index].piece]
        covers[piece.keyword].extra = min(covers[piece.keyword].extra, _excess(query, level, piece))
        index = tables.links[index].previous
    worth = 0.0
    for keyword in range(query.keywords):
        worth += max(0.0, covers[keyword].alone - covers[keyword].extra)
    for part in range(query.keywords):
        if not is_open(level, part) or covers[part].part != part or not covers[part].members & share.keywords:
            continue
        free = optional = 0
        worth_here = 0.0
        for keyword in range(query.keywords):
            cover = covers[keyword]
            if cover.part == part and cover.extra < cover.alone:
                worth_here += cover.alone - cover.extra
                if cover.extra == 0.0:
                    free |= cover.bit
                else:
                    optional |= cover.bit
        subset = optional
        while worth_here > 0.0:
            price = distance * (worth_here / worth)
            for keyword in range(query.keywords if subset else 0):
                if covers[keyword].part == part and covers[keyword].bit & subset:
                    price += covers[keyword].extra
            cell = covers[part].table + (free | subset)
            tables.offers[cell] = min(tables.offers[cell], price)
            workspace.search[0].work += query.keywords
            if subset == 0:
                break
            subset = (subset - 1) & optional


@step
def _fill_tables(query: Record, search: Record, tables: Tables, level: Record) -> float:
    """Let each offer that helps lower every subset's price. Returns the price of all open keywords."""
    total = 0.0
    for part in range(query.keywords):
        cover = tables.covers[part]
        if not is_open(level, part) or cover.part != part:
            continue
        table, subsets = cover.table, 1 << cover.size
        for offer in range(subsets - 1, 0, -1):
            price = tables.offers[table + offer]
            if price < tables.least[table + offer]:
                search.work += subsets // 4
                for subset in range(subsets):
                    with_offer = tables.least[table + (subset & ~offer)] + price
                    tables.least[table + subset] = min(tables.least[table + subset], with_offer)
        total += tables.least[table + subsets - 1]
    return total


@inlined
def _price_without(query: Record, tables: Tables, level: Record, keywords: int) -> float:
    """The price of the open keywords other than these."""
    covers, price = tables.covers, 0.0
    for part in range(query.keywords):
        if is_open(level, part) and covers[part].part == part:
            subset = (1 << covers[part].size) - 1
            if covers[part].members & keywords:
                for keyword in range(query.keywords):
                    if ((covers[part].members & keywords) >> keyword) & 1:
                        subset &= ~covers[keyword].bit
            price += tables.least[covers[part].table + subset]
    return price


@merged
def tighten(query: Record, workspace: Workspace, tables: Tables, level: Record) -> bool:
    """Bound each entry by its distance plus the price of the keywords that its place cannot serve."""
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    size = _link_places(query, workspace, tables, level)
    _form_parts(query, workspace, tables, level, size)
    for cell in range(size):
        if _is_useful(tables.shares[cell]):
            _offer(query, workspace, tables, level, tables.shares[cell])
    price = _fill_tables(query, search, tables, level)
    level.bound = max(level.bound, combine(query, level.reach + price, level.spread, level.semantic))
    for keyword in range(query.keywords):
        if not is_open(level, keyword):
            continue
        begin = end = level.begin[keyword]
        others = _price_without(query, tables, level, 1 << keyword)
        for index in range(begin, level.end[keyword]):
            entry, piece = entries[index], pieces[entries[index].piece]
            share = tables.shares[tables.links[index].share]
            entry.shared = share.keywords != 1 << keyword
            spread = max(level.spread, entry.far)
            semantic = semantic_with(query, level, keyword, piece.charge)
            reach = level.reach + _distance(entry, piece)
            bound = max(entry.bound, level.bound, combine(query, level.reach + price, spread, level.semantic))
            if not entry.shared:
                reach += others
            elif bound < search.cutoff:
                reach += _price_without(query, tables, level, share.keywords)
            entry.bound = max(bound, combine(query, reach, spread, semantic))
            if entry.bound < search.cutoff:
                entries[end] = entry
                end += 1
        if begin == end:
            search.failures[keyword] += 1.0
            return False
        level.end[keyword] = end
        level.size[keyword] = min(level.size[keyword], end - begin)
    return True
