"""Completes a keyword from the labels of the data's terms."""

import heapq
from bisect import bisect_left
from collections import Counter

import numpy as np

from recoskq.data.places import Places
from recoskq.text import fold

_MOST = 8

# Offered as examples where the data has them, since its commonest terms may be benches and bus stops.
_INVITING = ("museum", "cafe", "park", "restaurant", "books", "playground", "pub", "hotel")


class Completer:
    def __init__(self, places: Places) -> None:
        self.vocabulary = places.vocabulary
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for label, count in zip(places.vocabulary.labels, np.diff(places.by_term[1]).tolist(), strict=True):
            if count and (folded := fold(label)):
                counts[folded] += count
                spellings.setdefault(folded, str(label))
        ranked = [folded for folded, _ in counts.most_common()]
        self.commonest = [spellings[folded] for folded in ranked]
        inviting = [spellings[label] for label in _INVITING if label in spellings]
        self.examples = list(dict.fromkeys(inviting + self.commonest[:_MOST]))[:6]
        # A label is found from any of its words, but ranks behind all others unless from its first.
        entries = sorted(
            (" ".join(words[start:]), rank + bool(start) * len(ranked))
            for rank, words in enumerate(map(str.split, ranked))
            for start in range(min(len(words), _MOST))
        )
        self._tails, self._ranks = [tail for tail, _ in entries], [rank for _, rank in entries]

    def complete(self, text: str) -> list[str]:
        """The labels that have a word with this beginning, commonest first."""
        if not (prefix := fold(text)):
            return self.commonest[:_MOST]
        found = self._ranks[bisect_left(self._tails, prefix) : bisect_left(self._tails, prefix + "\U0010ffff")]
        labels = (self.commonest[rank % len(self.commonest)] for rank in heapq.nsmallest(2 * _MOST, found))
        return list(dict.fromkeys(labels))[:_MOST]
