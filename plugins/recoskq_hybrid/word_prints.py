"""Which words a sentence has, as a Bloom filter of fixed size that is kept beside its vector.

A vector tells a sentence's subject and whether it denies it. It blurs rare words, such as "paella" and "halal".
"""

import re
from collections.abc import Collection, Sequence

import numpy as np
import xxhash
from numpy.typing import NDArray

from recoskq import fold, is_filler

# With three bits for each word, a sentence of thirty words seems to have one in a hundred of those that it lacks.
SIZE, _BITS_A_WORD = 48, 3

# Words count as equal if they begin with the same letters, so that most endings do not matter in any language.
_STEM = 5

_WORD = re.compile(r"\w{3,}")


def words_in(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text) if not is_filler(word)]


def prints_of(sentences: Sequence[str]) -> NDArray[np.uint8]:
    bits = np.zeros((len(sentences), SIZE * 8), bool)
    for row, sentence in enumerate(sentences):
        bits[row, [bit for word in words_in(sentence) for bit in _bits(word)]] = True
    return np.packbits(bits, axis=1, bitorder="little")


def shares_of(words: Collection[str], columns: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The share of the words that each sentence has. `columns` has a row for each byte of the prints."""
    counts = np.zeros(columns.shape[1], np.uint8)
    for word in words:
        counts += np.bitwise_and.reduce([columns[bit // 8] >> bit % 8 for bit in _bits(word)]) & 1
    return counts * np.float32(1 / max(len(words), 1))


def _bits(word: str) -> list[int]:
    digest = xxhash.xxh3_64_intdigest(word.removesuffix("s")[:_STEM].encode(errors="replace"))
    return [(digest >> 16 * part) % (SIZE * 8) for part in range(_BITS_A_WORD)]
