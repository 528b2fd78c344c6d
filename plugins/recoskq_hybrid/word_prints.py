"""Which words a sentence has, as a Bloom filter of fixed size that is kept beside its vector.

A vector tells a sentence's subject, but it blurs rare words, such as "paella" and "halal".
A negated word has other bits than the plain one, so "no dogs" does not have the word "dogs".
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from recoskq import fold, is_filler
from recoskq_hybrid.negation import marked_words

# With three bits for each word, a sentence of thirty words seems to have one in a hundred of those that it lacks.
SIZE, _BITS_A_WORD = 48, 3

# Words count as equal if they begin with the same letters, so that most endings do not matter in any language.
_STEM = 5

_WORD = re.compile(r"\w{3,}")

# The first bit says that the sentence negates some word. Without it, no word seems negated by chance.
# The second says that the model takes the sentence for a denial.
_NEGATES, _DENIES = _FLAGS = range(2)


class Word(NamedTuple):
    text: str
    is_negated: bool

    @property
    def opposite(self) -> "Word":
        return Word(self.text, not self.is_negated)


def words_in(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text) if not is_filler(word)]


def marked_words_in(text: str) -> list[Word]:
    return [Word(word, is_negated) for whole, is_negated in marked_words(text) for word in words_in(whole)]


def prints_of(sentences: Sequence[str], are_denials: NDArray[np.bool_]) -> NDArray[np.uint8]:
    bits = np.zeros((len(sentences), SIZE * 8), bool)
    bits[:, _DENIES] = are_denials
    for row, sentence in enumerate(sentences):
        bits[row, [bit for word in marked_words_in(sentence) for bit in _bits(word)]] = True
    return np.packbits(bits, axis=1, bitorder="little")


def shares_of(words: Collection[Word], columns: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The share of the words that each sentence has. `columns` has a row for each byte of the prints."""
    counts = np.zeros(columns.shape[1], np.uint8)
    for word in words:
        counts += np.bitwise_and.reduce([columns[bit // 8] >> bit % 8 for bit in _bits(word)]) & 1
    return counts * np.float32(1 / max(len(words), 1))


def negates(columns: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Whether each sentence negates any word."""
    return np.asarray(columns[0] >> _NEGATES & 1, bool)


def is_denial(columns: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.asarray(columns[0] >> _DENIES & 1, bool)


def word_counts(columns: NDArray[np.uint8]) -> NDArray[np.float32]:
    """About how many different words each sentence has."""
    ones = np.array([byte.bit_count() for byte in range(256)], np.float32)
    return np.asarray(
        (sum(ones[row] for row in columns) - negates(columns) - is_denial(columns)) / _BITS_A_WORD, np.float32
    )


def _bits(word: Word) -> list[int]:
    digest = xxhash.xxh3_64_intdigest(word.text.removesuffix("s")[:_STEM].encode(errors="replace"), word.is_negated)
    own = [len(_FLAGS) + (digest >> 16 * part) % (SIZE * 8 - len(_FLAGS)) for part in range(_BITS_A_WORD)]
    return own + [_NEGATES] * word.is_negated
