"""Completes a keyword from the labels of the data's terms, and from what an ontology calls them."""

import heapq
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

import numpy as np

from recoskq.data.places import Places
from recoskq.maps.kinds import Glossary, Names
from recoskq.text import fold

_MOST, _MOST_WORDS = 8, 4

# Only this many of the commonest terms are looked up in the ontology, which keeps a start on free text quick.
_NAMED = 5_000

# Offered as examples where the data has them, since its commonest terms may be benches and bus stops.
_INVITING = ("museum", "castle", "cafe", "park", "restaurant", "books", "playground", "pub", "hotel")


class _Labels:
    """Labels in order of how many places have them, found by the beginning of any of their words."""

    def __init__(self, counted: Iterable[tuple[str, int]]) -> None:
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for label, count in counted:
            if folded := fold(label):
                counts[folded] += count
                spellings.setdefault(folded, label)
        ranked = [folded for folded, _ in counts.most_common()]
        self.commonest = [spellings[folded] for folded in ranked]
        # A label ranks behind all others unless it is found from its first word.
        entries = sorted(
            (" ".join(words[start:]), rank + bool(start) * len(ranked))
            for rank, words in enumerate(map(str.split, ranked))
            for start in range(min(len(words), _MOST))
        )
        self._tails, self._ranks = [tail for tail, _ in entries], [rank for _, rank in entries]

    def beginning(self, prefix: str) -> list[str]:
        found = self._ranks[bisect_left(self._tails, prefix) : bisect_left(self._tails, prefix + "\U0010ffff")]
        return [self.commonest[rank % len(self.commonest)] for rank in heapq.nsmallest(2 * _MOST, found)]


class Completer:
    """A `language` is a code such as "fr". Without one, the data's own labels are offered."""

    def __init__(self, places: Places, glossary: Glossary) -> None:
        self.vocabulary = places.vocabulary
        counts = zip(places.vocabulary.labels, np.diff(places.by_term[1]).tolist(), strict=True)
        present = sorted(((label, count) for label, count in counts if count), key=lambda each: -each[1])
        self._own = _Labels((str(label), count) for label, count in present)
        self.commonest = self._own.commonest
        named = [(label, glossary(label.term), count) for label, count in present[:_NAMED]]
        self._named = {
            language: _Labels((names[language], count) for _, names, count in named if language in names)
            for language in sorted({language for _, names, _ in named for language in names})
        }
        by_label: dict[str, tuple[str, Names]] = {}
        for label, names, _ in named:
            by_label.setdefault(fold(label), (str(label), names))
        inviting = [label for label in _INVITING if label in by_label]
        # A class that most places have, such as "point of interest", is no wish.
        telling = [fold(label) for label, _, count in named if 2 * count <= len(places)] or list(by_label)
        self._examples = [by_label[label] for label in dict.fromkeys([*inviting, *telling[:_MOST]])][:6]

    def examples(self, language: str = "") -> list[str]:
        return list(dict.fromkeys(names.get(language, label) for label, names in self._examples))

    def complete(self, text: str, language: str = "") -> list[str]:
        """The labels that have a word with this beginning: the one that it spells, and then the commonest.

        Those in the visitor's language come first. Other languages are tried only if nothing else begins so.
        """
        if not (prefix := fold(text)):
            return self.commonest[:_MOST]
        usual = filter(None, [self._named.get(language), self._own])
        found = [label for labels in usual for label in labels.beginning(prefix)]
        found = found or [label for labels in self._named.values() for label in labels.beginning(prefix)]
        distinct: dict[str, str] = {}
        for label in found:
            distinct.setdefault(fold(label), label)
        return sorted(distinct.values(), key=lambda label: fold(label) != prefix)[:_MOST]

    def complete_ending(self, sentence: str, language: str = "") -> tuple[str, list[str]]:
        """The longest ending of a sentence that has completions, and those. It never reaches back past a comma."""
        clause = re.split("[,;]", sentence)[-1]
        for word in list(re.finditer(r"[^\s'’]+", clause))[-_MOST_WORDS:]:
            ending = clause[word.start() :]
            # After a space the last word is finished, and only a longer label can complete it.
            prefix = f"{fold(ending)} " if ending[-1].isspace() else ""
            if fold(ending) and (found := [each for each in self.complete(ending, language) if prefix in fold(each)]):
                return ending, found
        return "", []
