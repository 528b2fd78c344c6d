"""The sum costs' bound: dynamic programming over subsets of the open keywords.

`least[X]` is the least total distance of places that cover the keywords X, whatever their spread. Where
gaps add to the cost, it includes what they exceed the level's least charges by, converted to distance.
Keywords fall into parts that no useful place links, each with its own small table. A part's size is
limited; a place that links several parts pays a share of its distance in each, and since the
shares add up to that distance, the sum of the tables is still a lower bound.
"""

import math

from recoskq.kernels import Array, Record, combine, inlined, step
from recoskq_solvers.bounds import is_open, semantic_with
from recoskq_solvers.state import LARGEST_PART, PART_SIZE, Tables, Workspace


@inlined
def _excess(search: Record, level: Record, piece: Record) -> float:
    """What the piece's charge adds to the cost, as a distance."""
    excess: float = max(0.0, piece.charge - level.slots[piece.keyword].charge) * search.rate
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
        if not is_open(level, keyword):
            continue
        alone = math.inf
        for index in range(level.slots[keyword].begin, level.slots[keyword].end):
            piece = pieces[entries[index].piece]
            alone = min(alone, _distance(entries[index], piece) + _excess(workspace.search[0], level, piece))
            count += entries[index].shared
        tables.covers[keyword].alone = alone
    workspace.search[0].work += 3 * count
    size = 4
    while size < count + count // 2:
        size *= 2
    for cell in range(size):
        shares[cell].place = -1
    for keyword in range(query.keywords):
        if not is_open(level, keyword):
            continue
        alone = tables.covers[keyword].alone
        for index in range(level.slots[keyword].begin, level.slots[keyword].end):
            if not entries[index].shared:
                continue
            piece = pieces[entries[index].piece]
            cell = ((piece.place * 2654435761) >> 7) & (size - 1)
            while shares[cell].place >= 0 and shares[cell].place != piece.place:
                cell = (cell + 1) & (size - 1)
            share = shares[cell]
            if share.place < 0:
                share.place, share.last, share.keywords, share.count = piece.place, -1, 0, 0
                share.saving = -_distance(entries[index], piece)
            tables.links[index].share, tables.links[index].previous = cell, share.last
            share.last = index
            share.count += 1
            share.keywords |= 1 << keyword
            share.saving += max(0.0, alone - _excess(workspace.search[0], level, piece))
    return size


@inlined
def _is_useful(share: Record) -> bool:
    """Whether the place might serve several keywords for less than they cost alone."""
    return bool(share.place >= 0 and share.keywords & (share.keywords - 1) and share.saving > 0.0)


@step
def _part_size(tables: Tables, size: int) -> int:
    """The most keywords that one table may cover, so that filling it takes about as long as making the entries.

    Tables stay small if places serve many keywords each, since such a place makes an offer for each subset of them.
    """
    places = links = 0
    for cell in range(size):
        if _is_useful(tables.shares[cell]):
            places, links = places + 1, links + tables.shares[cell].count
    most = PART_SIZE
    while most < LARGEST_PART and 1 << most < 2 * size and links <= 4 * places:
        most += 1
    return most


@step
def _form_parts(query: Record, workspace: Workspace, tables: Tables, level: Record, size: int) -> None:
    """Merge keywords that useful places link, and give each part an empty table."""
    covers, most = tables.covers, _part_size(tables, size)
    for keyword in range(query.keywords):
        covers[keyword].part, covers[keyword].size = keyword, 1
    for cell in range(size):
        if not _is_useful(tables.shares[cell]):
            continue
        index = tables.shares[cell].last
        part = covers[workspace.pieces[workspace.entries[index].piece].keyword].part
        while index >= 0:
            other = covers[workspace.pieces[workspace.entries[index].piece].keyword].part
            if other != part and covers[part].size + covers[other].size <= most:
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
                    tables.offers[subset + subsets] = math.inf
                tables.offers[used + subsets] = covers[keyword].alone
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
        covers[piece.keyword].extra = min(covers[piece.keyword].extra, _excess(workspace.search[0], level, piece))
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
def price_subsets(offers: Array, least: Array, keywords: int) -> int:
    """Fill `least` with the price of every subset of the keywords, from what is offered for each. Returns the work.

    Some offer must cover a subset's highest keyword, and the rest is a subset that has its price already. An offer
    also stands for what is left of it without its highest keywords.
    """
    work = 0
    for bit in range(keywords - 1, -1, -1):
        for subset in range(1 << bit):
            offers[subset] = min(offers[subset], offers[subset + (1 << bit)])
    for bit in range(keywords):
        half = 1 << bit
        for subset in range(half):
            least[half + subset] = least[subset] + offers[half]
        for offer in range(half - 1, 0, -1):
            price = offers[half + offer]
            if price < least[half + offer]:
                work += half // 8
                for subset in range(half):
                    least[half + subset] = min(least[half + subset], least[subset & ~offer] + price)
    return work


@step
def _fill_tables(query: Record, search: Record, tables: Tables, level: Record) -> float:
    """Price every subset of every part. Returns the price of all open keywords."""
    total = 0.0
    for part in range(query.keywords):
        cover = tables.covers[part]
        if is_open(level, part) and cover.part == part:
            search.work += price_subsets(tables.offers[cover.table :], tables.least[cover.table :], cover.size)
            total += tables.least[cover.table + (1 << cover.size) - 1]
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


@step
def tighten(query: Record, workspace: Workspace, tables: Tables, level: Record) -> None:
    """Bound each entry by its distance plus the price of the keywords that its place cannot serve."""
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    size = _link_places(query, workspace, tables, level)
    _form_parts(query, workspace, tables, level, size)
    for cell in range(size):
        if _is_useful(tables.shares[cell]):
            _offer(query, workspace, tables, level, tables.shares[cell])
    price = _fill_tables(query, search, tables, level)
    level.bound = max(level.bound, combine(query, level.reach + price, level.spread, level.semantic))
    level.needed, level.total = 0.0, level.reach + price
    for keyword in range(query.keywords if level.bound < search.cutoff else 0):
        if not is_open(level, keyword):
            continue
        state, cheapest, far = level.slots[keyword], math.inf, 0.0
        others = level.reach + _price_without(query, tables, level, 1 << keyword)
        state.others = max(state.others, others + search.rate * (level.semantic - state.charge))
        for index in range(state.begin, state.end):
            entry, piece = entries[index], pieces[entries[index].piece]
            spread = max(level.spread, entry.far)
            entry.bound = max(entry.bound, combine(query, level.reach + price, spread, level.semantic))
            reach = others
            if entry.shared and entry.bound < search.cutoff:
                keywords = tables.shares[tables.links[index].share].keywords
                entry.shared = keywords != 1 << keyword or entry.joined
                if keywords != 1 << keyword:
                    reach = level.reach + _price_without(query, tables, level, keywords)
            reach += _distance(entry, piece)
            semantic = semantic_with(query, level, keyword, piece.charge)
            entry.bound = max(entry.bound, combine(query, reach, spread, semantic))
            reach += _excess(search, level, piece)
            if reach < cheapest:
                cheapest, far = reach, entry.far
        level.needed = max(level.needed, far)
