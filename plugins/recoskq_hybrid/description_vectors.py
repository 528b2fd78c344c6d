"""The vectors of descriptions' sentences, from a saved index, from the cache, or else from the model.

They are found by a hash of the text and never by a row, so they stay right when places are joined, changed or removed.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

import recoskq_embeddings
from recoskq import Annex, toolkit
from recoskq_hybrid import prose, word_prints
from recoskq_hybrid.subjects import Subjects
from recoskq_understanding import VisitorModel

ANNEX = "descriptions"

# Raise this with any change to `sentences_of`, `Subjects`, `prints_of` or `as_bytes`. Saved vectors are then made anew.
_VERSION = 5

# This many descriptions are embedded and cached at a time, so that an interrupted build loses little.
_AT_ONCE = 512

Codes = NDArray[np.uint8]


class DescriptionVectors(NamedTuple):
    """The sorted hashes of descriptions, where each one's sentences begin and end, and a row for each sentence.

    That row holds its vector in bytes, and then the print of its words.
    """

    keys: NDArray[np.uint64]
    offsets: NDArray[Any]
    codes: Codes

    def as_annex(self, model: VisitorModel) -> Annex:
        return Annex(ANNEX, {**self._asdict(), "model": np.frombuffer(_maker(model).encode(), np.uint8)})

    def is_sound(self, size: int) -> bool:
        keys, offsets, codes = self
        return bool(
            (keys.dtype.name, offsets.dtype.kind, codes.dtype.name) == ("uint64", "i", "uint8")
            and (keys.ndim, offsets.shape) == (1, (keys.size + 1,))
            and (offsets[0], codes.shape) == (0, (offsets[-1], size))
            and (np.diff(offsets) >= 0).all()
            and (keys[1:] > keys[:-1]).all()
        )


def saved_vectors(annexes: Iterable[Annex], model: VisitorModel) -> list[DescriptionVectors]:
    """Those that this very model made. Others would give wrong cosines, so their descriptions are embedded anew."""
    own = [
        DescriptionVectors(*(annex.arrays[name] for name in DescriptionVectors._fields))
        for annex in annexes
        if annex.kind == ANNEX
        and annex.arrays.keys() >= {"model", *DescriptionVectors._fields}
        and annex.arrays["model"].tobytes() == _maker(model).encode()
    ]
    return [vectors for vectors in own if vectors.is_sound(_width(model))]


def hashes_of(texts: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter((xxhash.xxh3_64_intdigest(text.encode()) for text in texts), np.uint64, len(texts))


def vectors_of(
    texts: Sequence[str], model: VisitorModel, known: Sequence[DescriptionVectors]
) -> tuple[DescriptionVectors, NDArray[np.intp]]:
    """The vectors of the distinct texts, and each text's number among them. What is `known` is not embedded again."""
    keys, firsts, numbers = np.unique(hashes_of(texts), return_index=True, return_inverse=True)
    if same := [vectors for vectors in known if np.array_equal(vectors.keys, keys)]:
        return same[0], numbers
    found: dict[int, Codes] = {}
    for own, offsets, codes in known:
        for at in np.flatnonzero(np.isin(own, keys)).tolist():
            found[int(own[at])] = codes[offsets[at] : offsets[at + 1]]
    missing = {key: texts[first] for key, first in zip(keys.tolist(), firsts.tolist(), strict=True) if key not in found}
    found |= _embedded(missing, model) if missing else {}
    parts = [found[key] for key in keys.tolist()]
    codes = np.concatenate([np.empty((0, _width(model)), np.uint8), *parts])
    return DescriptionVectors(keys, toolkit.offsets_of(list(map(len, parts))), codes), numbers


def _embedded(texts: dict[int, str], model: VisitorModel) -> dict[int, Codes]:
    store = recoskq_embeddings.VectorStore(_maker(model), np.uint8)
    found = {int(key): codes.reshape(-1, _width(model)) for key, codes in store.load(map(str, texts)).items()}
    missing = [key for key in texts if key not in found]
    subjects = Subjects(model)
    with toolkit.progress_bar("Embedding descriptions, once", total=len(missing), unit=" descriptions") as bar:
        for first in range(0, len(missing), _AT_ONCE):
            some = {key: prose.sentences_of(texts[key]) for key in missing[first : first + _AT_ONCE]}
            distinct, numbers = toolkit.numbered(sentence for own in some.values() for sentence in own)
            vectors, are_denials = subjects.of_many(distinct)
            prints = word_prints.prints_of(distinct, are_denials)
            codes = np.hstack([recoskq_embeddings.as_bytes(vectors), prints])[numbers]
            made = dict(zip(some, np.split(codes, np.cumsum(list(map(len, some.values())))[:-1]), strict=True))
            store.save({str(key): own for key, own in made.items()})
            found |= made
            bar.update(len(some))
    return found


def _width(model: VisitorModel) -> int:
    return model.size + word_prints.SIZE


def _maker(model: VisitorModel) -> str:
    return f"descriptions-{_VERSION}-{model.fingerprint}"
