"""Keeps a word in a place's name from counting as its kind, when the data has real places of that kind.

Readers give a place that has no category the words of its name as terms. Those are better than nothing, but the Park
Hotel is no park. The readers list such terms in an attribute, which stays with the place when it is joined or saved.
"""

import weakref

import numpy as np

from recoskq.data.columns import Array, spans
from recoskq.data.intake import NAME_WORDS
from recoskq.data.places import Places
from recoskq.matching.meaning import Accepted, Meaning

_NO_ROWS = np.empty(0, np.int32)

# The rows found for each term of each layer. A layer never changes, so a change to the data repeats little work.
_found: weakref.WeakKeyDictionary[Places, dict[str, Array]] = weakref.WeakKeyDictionary()


def has_name_words(places: Places) -> bool:
    return any(layer.attributes and NAME_WORDS in layer.attributes.keys.words for _, layer in places.layers)


def without_name_words(meaning: Meaning, places: Places, window: float) -> Meaning:
    """The meaning without the places that only a word of their name matches, if a categorised place matches too.

    That place must score within `window` of the best match, since a poorer match is of some other kind.
    A keyword that was understood as a name is left alone.
    """
    accepted = meaning.accepted
    by_name = [_NO_ROWS if each.how == "name" else _rows_by_name(places, each.term) for each in accepted]
    if not any(map(len, by_name)):
        return meaning
    narrowed = (_without(each, rows, places) for each, rows in zip(accepted, by_name, strict=True))
    kept = tuple(each for each in narrowed if each.only is None or len(each.only))
    least = max(each.score for each in accepted) - window
    has_real_place = any(each.score >= least and each.how != "substitute" for each in kept)
    return meaning._replace(accepted=kept) if has_real_place else meaning


def _without(accepted: Accepted, rows: Array, places: Places) -> Accepted:
    if not len(rows):
        return accepted
    own = accepted.rows(places)
    return accepted._replace(only=own[~np.isin(own, rows)])


def _rows_by_name(places: Places, number: int) -> Array:
    """The rows of the places that have the term only because it is a word of their name."""
    term, parts = places.vocabulary.terms[number], []
    for first, layer in places.layers:
        known = _found.setdefault(layer, {})
        if term not in known:
            known[term] = _rows_in_layer(layer, term)
        if len(known[term]):
            parts.append(known[term] + first)
    return np.concatenate(parts) if parts else _NO_ROWS


def _rows_in_layer(layer: Places, term: str) -> Array:
    attributes, number = layer.attributes, layer.vocabulary.numbers.get(term)
    if number is None or not attributes or NAME_WORDS not in attributes.keys.words:
        return _NO_ROWS
    rows, keys = layer.having(number), attributes.keys
    entries, ends = spans(keys.offsets[rows], keys.offsets[rows + 1])
    marks = np.flatnonzero(keys.numbers[entries] == keys.words.index(NAME_WORDS))
    rows = rows[ends.searchsorted(marks, side="right") - 1]
    marked = (words.split(";") for words in attributes.values.take(entries[marks]))
    return rows.compress(np.array([term in words for words in marked], bool))
