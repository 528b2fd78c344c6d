"""Keeps a word in a place's name from counting as its kind, when the data has real places of that kind.

Readers give a place that has no category the words of its name as terms. Those are better than nothing, but the Park
Hotel is no park. Such a place is recognised by its terms alone, so this also works on joined and saved data.
"""

import re
import weakref

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Place, Places
from recoskq.language.sentences import is_filler
from recoskq.matching.meaning import Accepted, Meaning

_WORD = re.compile(r"[^\W\d_]{3,}")
_NO_WORD = re.compile(r"[\s=:_]")

# Readers also take the words of these attributes as terms. They group places by kind, as a category does.
_GROUPINGS = ("folder", "sym")

_NO_ROWS = np.empty(0, np.int32)

# The rows found for each term of each layer. A layer never changes, so a change to the data repeats little work.
_found: weakref.WeakKeyDictionary[Places, dict[str, Array]] = weakref.WeakKeyDictionary()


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
    own = places.having(accepted.term) if accepted.only is None else accepted.only
    return accepted._replace(only=own[~np.isin(own, rows)])


def _rows_by_name(places: Places, number: int) -> Array:
    """The rows of the places that have the term only because it is a word of their name."""
    term = places.vocabulary.terms[number]
    if _NO_WORD.search(term):
        return _NO_ROWS
    parts = []
    for first, layer in places.layers:
        known = _found.setdefault(layer, {})
        if term not in known:
            known[term] = _rows_in_layer(layer, term)
        parts.append(known[term] + first)
    return np.concatenate(parts)


def _rows_in_layer(places: Places, term: str) -> Array:
    if places.names is None or (number := places.vocabulary.numbers.get(term)) is None:
        return _NO_ROWS
    rows, keys = places.having(number), places.attributes.keys.words if places.attributes else ()
    has_only_names = _has_only_names(places)
    if has_only_names and not any(key in keys for key in _GROUPINGS):
        return rows
    # Where there are categories, a pharmacy that is called just "Pharmacy" has one. So it takes two words to tell.
    fewest_words = 1 if has_only_names else 2
    rows = rows[places.term_offsets[rows + 1] - places.term_offsets[rows] >= fewest_words]
    # Looking for one of each place's terms in its name is quick, and rules out nearly all categorised places.
    probes = map(places.vocabulary.terms.__getitem__, places.term_numbers[places.term_offsets[rows] + fewest_words - 1])
    names = places.names.take(rows)
    likely = [row for row, probe, name in zip(rows.tolist(), probes, names, strict=True) if _holds(name, probe)]
    return np.array([row for row in likely if _is_from_name(term, places[row])], np.int32)


def _holds(name: str, word: str) -> bool:
    return word.lower() in name.lower()


def _has_only_names(places: Places) -> bool:
    """Whether every source reported that its terms all came from its names."""
    roles = [report.columns for report in places.reports]
    sources = [{*each.get("terms", ()), *each.get("words", ())}.difference(_GROUPINGS) for each in roles]
    return bool(roles) and all(
        own and own == set(each.get("name", ())) for own, each in zip(sources, roles, strict=True)
    )


def _is_from_name(term: str, place: Place) -> bool:
    """Whether the place's terms are all the words of its name, in their order, and no grouping gives this term."""
    rest = name = (place.name or "").lower()
    groupings = " ".join(place.attributes.get(key, "") for key in _GROUPINGS).lower()
    terms = [each.lower() for each in place.terms]
    for word in terms:
        _, found, after = rest.partition(word)
        if " " in word or not (found or word in groupings):
            return False
        rest = after if found else rest
    joined = " ".join(terms)
    return term.lower() not in groupings and all(word in joined or is_filler(word) for word in _WORD.findall(name))
