"""How alike two names are, word by word. A rare word tells more than "hotel" or the town's name."""

import itertools
import re
from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from recoskq.data.columns import Array, Texts, numbered
from recoskq.data.twins.crossing import Side, crossed, in_batches, union_of_each
from recoskq.data.twins.kinds import ontology

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~¡«·»¿‘“”„•、。・]")

# Articles, joining words and legal forms, which sources add and drop freely.
_FILLERS = frozenset(
    "the and of at le la les de du des et el los las del der die das und ltd inc llc gmbh oy oyj".split()
)
_SAINT = dict.fromkeys(("saint", "sainte", "ste", "sankt", "street"), "st")

# A number or a letter tells apart places whose names are otherwise the same, such as "Gate 2" and "Hall B".
_MARK = re.compile(r"[a-z]|[ivx]{2,4}|.*\d.*")

_MOST_WORDS = 12
_KIND_WEIGHT, _LEAST_WEIGHT = 0.3, 0.3

# How much two words match if one is a misspelling or a translation of the other, or its beginning.
_RESPELLED, _SHORTENED = 0.9, 0.75

# The likeness of a name such as "Café" to a name that holds it.
_GENERIC = 0.72

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Names:
    """Folded names as lists of words.

    `hashes` are equal for names of the same words in any order. `letters` has a bit for each two adjacent letters.
    """

    def __init__(self, folded: Texts) -> None:
        words, numbers = numbered(itertools.chain.from_iterable(map(str.split, _cleaned(folded))))
        # Each name ends in a NUL, which counts as a word until the names are cut apart.
        ends = np.flatnonzero(numbers == words.index("\0")) if words else np.empty(0, np.intp)
        is_kept = np.array([word not in _FILLERS and word != "\0" for word in words], bool)[numbers]
        words, renumbered = numbered(_SAINT.get(word, word) for word in words)
        self._numbers = renumbered[numbers[is_kept]]
        self._offsets = np.concatenate([[0], is_kept.cumsum()[ends]]).astype(np.int64)
        self._words, self._lengths = np.array(words, object), np.fromiter(map(len, words), np.int32)
        self._is_mark = np.fromiter(map(bool, map(_MARK.fullmatch, words)), bool)
        kinds = {_without_umlauts(label): kinds[0] for label, kinds in ontology().by_spelling.items()}
        self._kinds = np.fromiter(map(kinds.get, words, itertools.repeat(-1)), np.int32)
        self.is_blank = np.diff(self._offsets) == 0
        mixed = (self._numbers.astype(np.uint64) + np.uint64(1)) * _MIXER
        sums = np.concatenate([np.zeros(1, np.uint64), ((mixed ^ (mixed >> np.uint64(29))) * _MIXER).cumsum()])
        self.hashes = np.diff(sums[self._offsets])
        self.letters = np.column_stack([union_of_each(bits[self._numbers], self._offsets) for bits in _letters(words)])
        self.is_generic = ~union_of_each((self._kinds < 0)[self._numbers], self._offsets)
        self._closed_up = folded.edited(lambda text: _PUNCTUATION.sub("", text).replace(" ", ""))
        self._weights = self._word_weights()

    def _word_weights(self) -> Array:
        """A chain's name counts once, so that its words stay telling."""
        _, distinct = np.unique(self.hashes, return_index=True)
        uses = np.bincount(self._of(distinct).items, minlength=len(self._words))
        weights = np.clip(1.25 - np.log(uses + 1) / np.log(50 + len(distinct) / 10), _LEAST_WEIGHT, 1)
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
        near = np.flatnonzero(np.abs(lengths[0] - lengths[1]) <= 3)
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
        rest = np.flatnonzero((matches == 0) & (shorter >= 3) & ~self._is_mark[first] & ~self._is_mark[second])
        first, second, shorter = first[rest], second[rest], shorter[rest]
        words = self._words[first].tolist(), self._words[second].tolist()
        is_respelled = cpdist(*words, scorer=OSA.distance, score_cutoff=2) <= 1 + (shorter >= 8)
        is_shortened = cpdist(*words, scorer=Prefix.similarity) == shorter
        # A short word is one edit away from many others.
        respelled = np.where(shorter >= 4, _RESPELLED, _SHORTENED)
        matches[rest] = np.where(is_respelled, respelled, is_shortened * _SHORTENED)
        return matches


def _cleaned(folded: Texts) -> Iterator[str]:
    for chunk in folded.chunks():
        yield _PUNCTUATION.sub(" ", _without_umlauts(chunk)).replace("\0", " \0 ") + " \0"


def _without_umlauts(folded: str) -> str:
    """Folding has made "o" of "ö", which is also written "oe"."""
    return folded.replace("ae", "a").replace("oe", "o").replace("ue", "u")


def _letters(words: list[str]) -> Iterator[Array]:
    """The low and the high half of each word's 128 bits."""
    texts = Texts.of(words)
    pairs = texts.data.astype(np.uint16) << 8 | np.roll(texts.data, -1) * (texts.data > 0)
    bits = (pairs * np.uint16(40503) >> 9).astype(np.uint8)
    for half in (0, 1):
        yield union_of_each(((bits >> 6 == half) & (texts.data > 0)).astype(np.uint64) << (bits & 63), texts.offsets)
