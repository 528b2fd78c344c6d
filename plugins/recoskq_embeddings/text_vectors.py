"""Word vectors as text: a word and its numbers on each line, after a header unless they are GloVe's.

gensim's reader stops at a blank line or a word with a space in it, and spreads a lone number over a whole vector.
"""

import re
from collections.abc import Iterable
from itertools import chain, takewhile

import numpy as np

from recoskq import DataError
from recoskq_embeddings.vector_store import Vectors

_HEADER = re.compile(r"\s*(\d+)\s+(\d+)\s*")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


def read_text(text: Iterable[str], shown: str) -> tuple[list[str], Vectors]:
    lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
    number, line = next(lines, (1, ""))
    if header := _HEADER.fullmatch(line):
        width, rows = int(header[2]), chain(lines)
    else:
        width = len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))
        rows = chain([(number, line)], lines)
    if width < 2:
        raise DataError(
            f"{shown} does not hold word vectors: it begins {line.strip()[:40]!r}. Give a word2vec, GloVe or fastText "
            "file, in which a line is a word and its numbers, separated by spaces."
        )
    words, numbers = [], bytearray()
    for number, line in rows:
        try:
            word, vector = _row(line, width)
        except ValueError as error:
            raise DataError(
                f"Line {number} of {shown}, {line.strip()[:40]!r}, is not a word and {width} numbers ({error}). "
                "Correct or delete that line."
            ) from None
        words.append(word)
        numbers += vector.tobytes()
    if header and int(header[1]) != len(words):
        raise DataError(
            f"{shown} has {len(words)} words, but its header says {header[1]}. "
            "Check that the file is whole; if you changed it on purpose, delete its first line."
        )
    return words, np.frombuffer(numbers, np.float32).reshape(-1, width)


def _row(line: str, width: int) -> tuple[str, Vectors]:
    fields = line.rsplit(None, width)
    if len(fields) == width and line[0].isspace():
        # Published files have such words as the no-break space.
        fields.insert(0, "")
    if len(fields) <= width:
        raise ValueError(f"it has {len(fields) - 1}")
    word = fields[0].strip()
    if _NUMBER.fullmatch(word.replace("\t", " ").partition(" ")[2].rpartition(" ")[2]):
        raise ValueError("it has more")
    return word, np.array(fields[1:], np.float32)
