"""The ground truth of one keyword: which places are right, and how right."""

import functools
import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recoskq.data.places import Place, Places
from recoskq.errors import QueryError, quoted

NOTHING, EITHER, BOTH, PLACE, GRADE = "-", "|", " + ", "@", "^"
# The same as `PLACE`, for spreadsheets, which take a leading @ for a formula.
PLACE_IN_WORDS = "place:"
MAX_GRADE = 100


class Way(NamedTuple):
    """A place has this grade if it has a term of each of the sets."""

    sets: tuple[tuple[str, ...], ...]
    grade: int

    def holds_for(self, terms: Collection[str]) -> bool:
        return all(any(term in terms for term in needed) for needed in self.sets)

    def rows(self, places: Places) -> NDArray[np.int32]:
        numbers = places.vocabulary.numbers
        rows = [np.concatenate([places.having(numbers[term]) for term in terms]) for terms in self.sets]
        return functools.reduce(np.intersect1d, rows)


class Truth(NamedTuple):
    """A place is right if its grade is above 0. A `named` place has its own grade, and any other that of its best way.

    `counts` says how many places have each grade above 0, the highest first. `lacking` is what the data does not have.
    """

    ways: tuple[Way, ...]
    named: dict[str, int]
    lacking: tuple[str, ...]
    counts: tuple[tuple[int, int], ...] = ()

    @property
    def answerable(self) -> bool:
        return bool(self.counts)

    def grade(self, place: Place) -> int:
        if place.id in self.named:
            return self.named[place.id]
        return max((way.grade for way in self.ways if way.holds_for(place.terms)), default=0)

    def ideal(self, depth: int) -> list[int]:
        """The grades of the best ranking of that length."""
        return [grade for grade, count in self.counts for _ in range(min(count, depth))][:depth]

    def judged(self, places: Places) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The rows of the places that are named or have a way, and their grades."""
        named = places.rows_of(list(self.named))
        ways = sorted(self.ways, key=lambda way: -way.grade)
        parts = [np.array(list(named.values()), np.int32), *(way.rows(places) for way in ways)]
        of_ways = np.repeat([way.grade for way in ways], list(map(len, parts[1:])))
        # A place that stands here more than once keeps its first grade.
        rows, grades = np.concatenate(parts), np.concatenate([[self.named[id_] for id_ in named], of_ways])
        rows, first = np.unique(rows, return_index=True)
        return rows, grades[first].astype(np.int64)


def read_truth(places: Places, text: str) -> Truth:
    """Parse one keyword's part of the column `relevant`."""
    ways, named, lacking = [], dict[str, int](), []
    for entry in filter(None, map(str.strip, text.split(EITHER))):
        # A term of the data is taken whole, whatever marks it holds.
        subject, grade = (entry, 1) if _terms(places, entry) else _graded(entry)
        if subject == NOTHING:
            continue
        if (place := place_in(subject)) is not None and not _terms(places, subject):
            ids = ids_of(places, place)
            named |= {id_: max(grade, named.get(id_, 0)) for id_ in ids}
            lacking += [] if ids else [subject]
            continue
        words = [subject] if _terms(places, subject) else [word.strip() for word in subject.split(BOTH.strip())]
        sets = tuple(_terms(places, word) for word in words)
        lacking += [word for word, terms in zip(words, sets, strict=True) if not terms]
        ways += [Way(sets, grade)] if all(sets) else []
    truth = Truth(tuple(ways), named, tuple(lacking))
    counts = np.bincount(truth.judged(places)[1]).tolist()
    return truth._replace(counts=tuple((grade, count) for grade, count in enumerate(counts) if grade and count)[::-1])


def _graded(entry: str) -> tuple[str, int]:
    subject, mark, grade = map(str.strip, entry.rpartition(GRADE))
    if not mark:
        return entry, 1
    if not (re.fullmatch("[0-9]{1,3}", grade) and int(grade) <= MAX_GRADE):
        raise QueryError(
            f"the grade in {quoted(entry)} must be a whole number from 0 to {MAX_GRADE}, as in cafe{GRADE}2"
        )
    return subject, int(grade)


def place_in(subject: str) -> str | None:
    """The id or the name after a place's mark, or None if there is no mark."""
    return next((subject[len(mark) :].strip() for mark in (PLACE, PLACE_IN_WORDS) if subject.startswith(mark)), None)


def ids_of(places: Places, written: str) -> list[str]:
    """The place with this id, or else all that have this name."""
    rows = list(places.rows_of([written]).values()) or places.named(written).tolist() if written else []
    return [places.ids[row] for row in rows]


def _terms(places: Places, word: str) -> tuple[str, ...]:
    """The term that the data spells so, or else all terms that have this label."""
    terms = tuple(places.vocabulary.terms[number] for number in places.vocabulary.spelled(word))
    return (word,) if word in terms else terms
