"""How alike two names are, word by word. A rare word tells more than "hotel" or the town's name."""

import itertools
import re
import string
from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from recoskq.data.columns import Array, Texts, offsets_of
from recoskq.data.twins.crossing import Side, crossed, in_batches, union_of_each
from recoskq.data.twins.hashing import distinct, hashes_of, sum_of_each
from recoskq.data.twins.kinds import ontology

_WIDE_PUNCTUATION = "¡«·»¿‘“”„•、。・"
_AS_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))

# Articles, joining words and legal forms, which sources add and drop freely.
_FILLERS = {"", *"the and of at le la les de du des et el los las del der die das und ltd inc llc gmbh oy oyj".split()}
_SAINTS = Texts.of(["st", "saint", "sainte", "ste", "sankt", "street"])

# A number or a letter tells apart places whose names are otherwise the same, such as "Gate 2" and "Hall B".
_MARK = re.compile(r"[a-z]|[ivx]{2,4}|.*\d.*")

_MOST_WORDS = 12
_KIND_WEIGHT, _LEAST_WEIGHT = 0.3, 0.3

# How much two words match if one is a misspelling or a translation of the other, or its beginning.
_RESPELLED, _SHORTENED = 0.9, 0.75

# The likeness of a name such as "Café" to a name that holds it.
_GENERIC = 0.72


class Names:
    """Folded names as lists of words.

    `hashes` are equal for names of the same words in any order. `letters` has a bit for each two adjacent letters.
    """

    def __init__(self, folded: Texts) -> None:
        plain = folded.edited(_without_punctuation)
        self._closed_up = plain.edited(lambda text: text.replace(" ", ""))
        owners, parts = plain.edited(_without_umlauts).split(" ")
        hashes = hashes_of(parts)
        hashes[np.isin(hashes, hashes_of(_SAINTS))] = hashes_of(_SAINTS)[0]
        firsts, numbers = distinct(hashes)
        spellings = parts.take(firsts)
        words = list(spellings)
        is_kept = ~np.fromiter(map(_FILLERS.__contains__, words), bool)[numbers]
        self._numbers, self._offsets = numbers[is_kept], offsets_of(np.bincount(owners[is_kept], minlength=len(folded)))
        self._words, self._lengths = np.array(words, object), np.fromiter(map(len, words), np.int32)
        self._is_mark = np.fromiter(map(bool, map(_MARK.fullmatch, words)), bool)
        kinds = {_without_umlauts(label): kinds[0] for label, kinds in ontology().by_spelling.items()}
        self._kinds = np.fromiter(map(kinds.get, words, itertools.repeat(-1)), np.int32)
        self.is_blank = np.diff(self._offsets) == 0
        self.hashes = sum_of_each(hashes[is_kept], self._offsets)
        self._letters = list(_letters(spellings))
        self.letters = np.column_stack([union_of_each(bits[self._numbers], self._offsets) for bits in self._letters])
        self.is_generic = ~union_of_each((self._kinds < 0)[self._numbers], self._offsets)
        self._weights = self._word_weights()

    def _word_weights(self) -> Array:
        """A chain's name counts once, so that its words stay telling."""
        names = np.sort(distinct(self.hashes)[0])
        uses = np.bincount(self._of(names).items, minlength=len(self._words))
        weights = np.clip(1.25 - np.log(uses + 1) / np.log(50 + len(names) / 10), _LEAST_WEIGHT, 1)
        return np.where(self._is_mark, 1.0, np.where(self._kinds < 0, weights, _KIND_WEIGHT))

    def _of(self, entries: Array) -> Side:
        return Side.of(self._offsets, self._numbers, entries, _MOST_WORDS)

    def compare(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """For each pair of names, their likeness from 0 to 1, and for each side a kind that only it mentions, or -1."""
        results = np.tile(np.array([1, -1, -1], np.float32), (len(first), 1))
        differ = self.hashes[first] != self.hashes[second]
        results[differ] = in_batches(self._compare, first[differ], second[differ])
        return results[:, 0], results[:, 1].astype(np.int32), results[:, 2].astype(np.int32)

    def _compare(self, first: Array, second: Array) -> Array:
        count, sides = len(first), (self._of(first), self._of(second))
        indices = crossed(*sides, count)
        matches = self._matches(sides[0].items[indices[0]], sides[1].items[indices[1]])
        shares, marks, kinds, telling = [], [], [], np.zeros(count, bool)
        for (words, pairs), index in zip(sides, indices, strict=True):
            matched, weights = np.zeros(len(words)), self._weights[words]
            np.maximum.at(matched, index, matches)
            shares.append(np.bincount(pairs, weights * matched, count) / np.bincount(pairs, weights, count))
            telling[pairs[(matched > 0) & (self._kinds[words] < 0) & ~self._is_mark[words]]] = True
            marks.append(np.bincount(pairs, (matched == 0) & self._is_mark[words], count) > 0)
            kinds.append(np.full(count, -1))
            np.maximum.at(kinds[-1], pairs, np.where(matched == 0, self._kinds[words], -1))
        # One name often holds the whole of the other, so the better covered one counts most.
        most, least = np.maximum(*shares), np.minimum(*shares)
        likeness = 0.6 * most**2 + 0.4 * least
        likeness = np.where(telling, likeness, np.maximum(least, (most == 1) * _GENERIC))
        likeness[marks[0] & marks[1]] = 0
        # Words may be cut differently: "Sky Terrace" and "Skyterrace".
        lengths = [self._closed_up.offsets[side + 1] - self._closed_up.offsets[side] - 1 for side in (first, second)]
        near = np.flatnonzero((np.abs(lengths[0] - lengths[1]) <= 1) & (likeness < 1))
        closed_up = (list(self._closed_up.take(side[near])) for side in (first, second))
        edits = cpdist(*closed_up, scorer=OSA.distance, score_cutoff=1)
        one_typo = (edits == 1) & (np.maximum(*lengths)[near] >= 6) & ~(marks[0] & marks[1])[near]
        one_typo &= ~(marks[0] | marks[1])[near] | (likeness[near] < _GENERIC)
        likeness[near] = np.maximum(likeness[near], np.where(edits == 0, 1, one_typo * _RESPELLED))
        for own in kinds:
            own[near[edits <= 1]] = -1
        return np.column_stack([likeness, *kinds])

    def _matches(self, first: Array, second: Array) -> Array:
        """How much each two words match."""
        matches = np.where((self._kinds[first] >= 0) & (self._kinds[first] == self._kinds[second]), _RESPELLED, 0)
        matches[first == second] = 1
        shorter = np.minimum(self._lengths[first], self._lengths[second])
        # Most words have too few letters in common to be worth comparing.
        shared = sum(np.bitwise_count(bits[first] & bits[second]) for bits in self._letters)
        rest = np.flatnonzero((matches == 0) & (shorter >= 3) & (3 * shared >= shorter - 1))
        rest = rest[~self._is_mark[first[rest]] & ~self._is_mark[second[rest]]]
        first, second, shorter = first[rest], second[rest], shorter[rest]
        words = self._words[first].tolist(), self._words[second].tolist()
        is_respelled = cpdist(*words, scorer=OSA.distance, score_cutoff=2) <= 1 + (shorter >= 8)
        is_shortened = cpdist(*words, scorer=Prefix.similarity) == shorter
        # A short word is one edit away from many others.
        respelled = np.where(shorter >= 4, _RESPELLED, _SHORTENED)
        matches[rest] = np.where(is_respelled, respelled, is_shortened * _SHORTENED)
        return matches


def _without_punctuation(text: str) -> str:
    # This is several times as fast as a regular expression.
    for mark in _WIDE_PUNCTUATION:
        text = text.replace(mark, " ")
    return text.encode().translate(_AS_SPACES).decode()


def _without_umlauts(folded: str) -> str:
    """Folding has made "o" of "ö", which is also written "oe"."""
    return folded.replace("ae", "a").replace("oe", "o").replace("ue", "u")


def _letters(texts: Texts) -> Iterator[Array]:
    """The low and the high half of each word's 128 bits."""
    pairs = texts.data.astype(np.uint16) << 8 | np.roll(texts.data, -1) * (texts.data > 0)
    bits = (pairs * np.uint16(40503) >> 9).astype(np.uint8)
    for half in (0, 1):
        yield union_of_each(((bits >> 6 == half) & (texts.data > 0)).astype(np.uint64) << (bits & 63), texts.offsets)
