"""Makes one place of the records of each group. Where they disagree, the latest record is right."""

import numpy as np

from recoskq.data.columns import Array, Attributes, Lists, Texts, numbered, offsets_of
from recoskq.data.intake import NAME_WORDS
from recoskq.data.joined_ids import JOINED_IDS, escaped
from recoskq.data.place_columns import Columns
from recoskq.data.twins.hashing import distinct, hashes_of
from recoskq.text import fold

_ALT_NAME = "alt_name"


def combined(columns: Columns, leaders: Array) -> Columns:
    """`leaders` holds, for each record, the row of its group's first record. That one gives the place its id."""
    assert columns.ids is not None
    is_first = leaders == np.arange(len(leaders))
    places = (is_first.cumsum(dtype=np.int32) - 1)[leaders]
    count, is_joined = int(is_first.sum()), np.bincount(places)[places] > 1
    rows = np.flatnonzero(is_joined)
    ids = columns.ids.take(np.flatnonzero(is_first))
    lists = {JOINED_IDS: _others(columns, JOINED_IDS, escaped(columns.ids.take(rows)), rows, places, escaped(ids))}
    names = None
    if columns.names:
        names = columns.names.take(_latest(places, np.diff(columns.names.offsets) > 1, count))
        lists[_ALT_NAME] = _others(columns, _ALT_NAME, columns.names.take(rows), rows, places, names)
    has_name_words = np.zeros(len(places), bool)
    if columns.attributes:
        has_name_words[columns.attributes.column(NAME_WORDS)[0]] = True
    # Words of a name stand in for a category only until a source gives one.
    is_bare = has_name_words | (np.diff(columns.terms.offsets) == 0)
    chosen = _latest(places, ~is_bare * 2 + has_name_words, count)
    is_superseded = has_name_words & (chosen[places] != np.arange(len(places)))
    return Columns(
        columns.positions[_latest(places, np.ones(len(places), bool), count)],
        _terms(columns, places, is_superseded, count),
        ids,
        names,
        _attributes(columns.attributes, places, is_joined, is_superseded, lists),
    )


def _latest(places: Array, ranks: Array, count: int) -> Array:
    """The row of each place's last record among those of the highest rank."""
    keys = np.zeros(count, np.int64)
    np.maximum.at(keys, places, ranks.astype(np.int64) << 32 | np.arange(len(places)))
    return keys & 0xFFFFFFFF


def _rows_of_entries(offsets: Array) -> Array:
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def _winning(places: Array, rows: Array, subjects: Array) -> Array:
    """Whether each entry comes from the latest record of its place that has an entry on the same subject."""
    keys = places[rows].astype(np.int64) << 32 | subjects
    order = keys.argsort(kind="stable")
    ends = np.flatnonzero(np.diff(keys[order], append=-1))
    is_winning = np.empty(len(rows), bool)
    is_winning[order] = rows[order] == np.repeat(rows[order[ends]], np.diff(ends, prepend=-1))
    return is_winning


def _terms(columns: Columns, places: Array, is_superseded: Array, count: int) -> Lists:
    """All the records' terms. Tags with one key conflict, so `diet:vegan=no` replaces `diet:vegan=yes`."""
    words, offsets, numbers = columns.terms
    rows = _rows_of_entries(offsets)
    entries = np.flatnonzero(~(is_superseded[rows] & _are_name_words(columns, rows, is_superseded)))
    _, subjects = numbered(word if "://" in word else "".join(word.partition("=")[:2]) for word in words)
    entries = entries[_winning(places, rows[entries], subjects[numbers[entries]])]
    owners = places[rows[entries]]
    lists = Lists(
        words, offsets_of(np.bincount(owners, minlength=count)), numbers[entries[owners.argsort(kind="stable")]]
    )
    return lists.take(np.arange(count))


def _are_name_words(columns: Columns, rows: Array, asked: Array) -> Array:
    """For the terms of the records that are asked about, whether only the name gave them."""
    if not (columns.attributes and asked.any()):
        return np.zeros(len(rows), bool)
    marked, marks = columns.attributes.column(NAME_WORDS)
    which = np.flatnonzero(asked[marked])
    owners, words = marks.take(which).split(";")
    number_of = {word: number for number, word in enumerate(columns.terms.words)}
    keys = marked[which][owners] << 32 | np.fromiter((number_of.get(word, -1) for word in words), np.int64)
    return np.isin(rows.astype(np.int64) << 32 | columns.terms.numbers, keys)


def _others(columns: Columns, key: str, own: Texts, rows: Array, places: Array, kept: Texts) -> tuple[Array, Texts]:
    """For joined places, a list of their records' names or ids and of those listed under `key`, less the one `kept`."""
    owners, texts = places[rows], own
    if columns.attributes:
        listing, lists = columns.attributes.column(key)
        which = np.flatnonzero(np.isin(listing, rows))
        indices, items = lists.take(which).split(";")
        owners, texts = np.concatenate([places[listing[which][indices]], owners]), Texts.joined([items, own])
    hashes = hashes_of(texts)
    entries = np.flatnonzero((hashes != hashes_of(kept)[owners]) & (np.diff(texts.offsets) > 1))
    entries = np.sort(entries[distinct(hashes[entries] + owners[entries].astype(np.uint64))[0]])
    entries = entries[owners[entries].argsort(kind="stable")]
    owners, texts = owners[entries], texts.take(entries)
    is_last = np.diff(owners, append=-1) != 0
    data = texts.data.copy()
    data[texts.offsets[1:][~is_last] - 1] = ord(";")
    return owners[is_last], Texts(data, texts.offsets[np.concatenate([[True], is_last])])


def _attributes(
    attributes: Attributes | None,
    places: Array,
    is_joined: Array,
    is_superseded: Array,
    lists: dict[str, tuple[Array, Texts]],
) -> Attributes | None:
    """All the records' attributes, with `lists` in place of those of the same keys. A key's case does not count."""
    (words, offsets, numbers), values = attributes.keys if attributes else Lists.of([]), Texts.blank(0)
    rows, values = _rows_of_entries(offsets), attributes.values if attributes else values
    is_kept = _winning(places, rows, numbered(map(fold, words))[1][numbers])
    is_kept &= ~(is_joined[rows] & np.array([word in lists for word in words], bool)[numbers])
    is_kept &= ~(is_superseded[rows] & np.array([word == NAME_WORDS for word in words], bool)[numbers])
    words, renumbered = numbered([*words, *lists])
    owners = np.concatenate([places[rows], *(owners for owners, _ in lists.values())])
    new_keys = np.repeat(renumbered[-len(lists) :], [len(owners) for owners, _ in lists.values()])
    entries = np.flatnonzero(np.concatenate([is_kept, np.ones(len(new_keys), bool)]))
    if not len(entries):
        return None
    entries = entries[owners[entries].argsort(kind="stable")]
    counts = np.bincount(owners[entries], minlength=places.max() + 1)
    keys = Lists(words, offsets_of(counts), np.concatenate([numbers, new_keys])[entries])
    values = Texts.joined([values, *(texts for _, texts in lists.values())]).take(entries)
    return Attributes(keys.take(np.arange(len(counts))), values)
