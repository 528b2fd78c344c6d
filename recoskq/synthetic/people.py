"""Users, each with a home and interests, and the queries that they ask."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from recoskq.evaluation.truths import EITHER
from recoskq.synthetic.lexicon import Lexicon
from recoskq.synthetic.town import Town, scatter
from recoskq.text import Label, fold

# A user has at least this many interests, if the data has enough terms.
_INTERESTS = 8

# The standard deviation of a query's position about its user's home, as a share of the town's side.
_ROAMING = 0.03

# A keyword, and its right terms as the column `relevant` writes them.
Wish = tuple[str, str]


class People:
    """Generates users and their queries.

    `counts` says how many places have each term. Interests are drawn in that proportion, from the terms that have other
    words if such words are wanted.
    """

    def __init__(
        self, random: Generator, town: Town, lexicon: Lexicon, counts: dict[str, int], other_words: float
    ) -> None:
        self._random, self._town, self._share = random, town, other_words
        self._other_words = {term: lexicon.other_words(term) for term in counts}
        worded = [term for term, words in self._other_words.items() if words]
        self.has_other_words = bool(worded)
        self._terms = worded if other_words and worded else list(counts)
        self._shares = np.array([counts[term] for term in self._terms]) / sum(counts[term] for term in self._terms)
        self._relevant = functools.cache(
            lambda word, term: EITHER.join(sorted(counts.keys() & lexicon.meant(word, term)))
        )
        self._homes = np.empty((0, 2))
        self._interests: list[list[Wish]] = []

    def users(self, count: int, keywords: int) -> Iterator[list[Any]]:
        """Rows of id, position, keywords and relevant."""
        self._homes = self._town.points(self._random, count)
        size = min(max(_INTERESTS, 2 * keywords), len(self._terms))
        for number, position in enumerate(zip(*self._town.positions(self._homes), strict=True), 1):
            drawn = self._random.choice(len(self._terms), size, replace=False, p=self._shares)
            wishes = (self._wish(self._terms[term]) for term in drawn)
            self._interests.append(list({fold(wish[0]): wish for wish in wishes}.values()))
            yield [number, *position, *_cells(self._interests[-1])]

    def queries(self, count: int, keywords: int) -> Iterator[list[Any]]:
        """Rows as for `users`, which come first, and then the user who asks."""
        askers = self._random.integers(len(self._homes), size=count)
        positions = self._town.positions(scatter(self._random, self._homes[askers], _ROAMING))
        for number, (asker, *position) in enumerate(zip(askers.tolist(), *positions, strict=True), 1):
            interests = self._interests[asker]
            wishes = [interests[at] for at in self._random.permutation(len(interests))[:keywords]]
            yield [number, *position, *_cells(wishes), asker + 1]

    @property
    def distinct_keywords(self) -> int:
        return len({fold(word) for interests in self._interests for word, _ in interests})

    def _wish(self, term: str) -> Wish:
        words = self._other_words[term] if self._random.random() < self._share else []
        word = words[self._random.integers(len(words))] if words else str(Label.of(term))
        return word, self._relevant(word, term)


def _cells(wishes: list[Wish]) -> list[str]:
    return [";".join(column) for column in zip(*wishes, strict=True)]
