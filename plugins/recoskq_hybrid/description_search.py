"""Compares a wish with the descriptions of a data set, sentence by sentence.

A sentence's **fit** is its cosine with the wish. Words that they share take it further from neutral, either way.
A place has the fit of its best sentence, unless none shows the wish and one denies it.
"""

import functools
import threading
import weakref
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import recoskq_embeddings
from recoskq import Annex, Places
from recoskq_hybrid.description_vectors import DescriptionVectors, saved_vectors, vectors_of
from recoskq_hybrid.prose import sentences_of
from recoskq_hybrid.word_prints import shares_of, words_in
from recoskq_understanding import VisitorModel

# These suit the bundled model's weights, as `benchmarks/descriptions.py fit` shows. A sentence shows a wish from the
# first fit on, says nothing of it at the second, and denies it up to the third if it also has some of its words.
SHOWN, NEUTRAL, DENIED = 0.6, 0.25, -0.1

Fits = NDArray[np.float32]


class _Question(NamedTuple):
    vector: NDArray[np.float32]
    words: frozenset[str]


class _Layer:
    """The descriptions of one unchanging part of the places. `numbers` has each row's among the vectors, or -1."""

    def __init__(self, places: Places, model: VisitorModel, known: list[DescriptionVectors]) -> None:
        rows, texts = places.descriptions()
        self.vectors, numbers = vectors_of(texts, model, known)
        self.numbers, self._size = np.full(len(places), -1), model.size
        self.numbers[rows] = numbers

    @functools.cached_property
    def _index(self) -> "recoskq_embeddings.ByteIndex":
        return recoskq_embeddings.ByteIndex(self.vectors.codes[:, : self._size])

    @functools.cached_property
    def _prints(self) -> NDArray[np.uint8]:
        return np.ascontiguousarray(self.vectors.codes[:, self._size :].T)

    @functools.cached_property
    def _owners(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.vectors.keys)), np.diff(self.vectors.offsets))

    def fits(self, question: _Question) -> Fits:
        """Each row's, or NaN if it has no sentence."""
        best = np.full(len(self.vectors.keys) + 1, -np.inf, np.float32)
        if len(self._owners):
            shares = shares_of(question.words, self._prints)
            fits = _fits(self._index.cosines(question.vector), shares)
            np.maximum.at(best, self._owners, fits)
            denying = self._owners[np.flatnonzero((fits <= DENIED) & (shares > 0))]
            # The model finds any denial far from any wish, so without shared words it may be about something else.
            np.maximum(best, 0.0, out=best, where=best > -np.inf)
            best[denying[best[denying] < SHOWN]] = DENIED
        best[best == -np.inf] = np.nan
        return best.take(self.numbers)

    def fits_of_sentences(self, question: _Question, row: int) -> Fits:
        own = slice(*self.vectors.offsets[self.numbers[row] :][:2])
        return _fits(self._index.cosines_at(question.vector, own), shares_of(question.words, self._prints[:, own]))


def _fits(cosines: Fits, shares: Fits) -> Fits:
    return cosines + shares * (cosines - np.float32(NEUTRAL))


class Library:
    """Keeps each layer's vectors for as long as the layer lives, so that a change embeds only what it adds."""

    def __init__(self, model: VisitorModel) -> None:
        self._model, self._lock = model, threading.Lock()
        self._layers: weakref.WeakKeyDictionary[Places, _Layer] = weakref.WeakKeyDictionary()
        self._masks: weakref.WeakKeyDictionary[Places, NDArray[np.bool_]] = weakref.WeakKeyDictionary()
        self.vector = functools.lru_cache(maxsize=1024)(lambda text: model.meanings([text])[0])

    def layer(self, places: Places, whole: Places) -> _Layer:
        if (layer := self._layers.get(places)) is None:
            with self._lock:
                if (layer := self._layers.get(places)) is None:
                    known = saved_vectors(whole.annexes, self._model) + [each.vectors for each in self._layers.values()]
                    layer = self._layers[places] = _Layer(places, self._model, known)
        return layer

    def is_described(self, places: Places) -> NDArray[np.bool_]:
        """For each row of a layer. This embeds nothing."""
        if (mask := self._masks.get(places)) is None:
            mask = np.zeros(len(places), bool)
            mask[places.descriptions()[0]] = True
            self._masks[places] = mask
        return mask

    def annex(self, places: Places) -> Annex:
        return self.layer(places, places).vectors.as_annex(self._model)


class DescriptionSearch:
    """The descriptions of the places at one moment. Nothing is embedded until a wish needs it."""

    def __init__(self, places: Places, library: Library, is_category: Callable[[str], bool]) -> None:
        """`is_category` tells the words that are of no use in a description, since places have them as their kind."""
        self._places, self._library, self.vector = places, library, library.vector
        self._question = functools.lru_cache(maxsize=256)(functools.partial(_question, library, is_category))
        self.fits = functools.lru_cache(maxsize=16)(functools.partial(_fits_of_all, places, library, self._question))

    @functools.cached_property
    def is_described(self) -> NDArray[np.bool_]:
        return np.concatenate([self._library.is_described(part) for _, part in self._places.layers])

    def sentence_showing(self, text: str, row: int) -> str | None:
        first, places = [part for part in self._places.layers if part[0] <= row][-1]
        if not (sentences := sentences_of(places[row - first].description)):
            return None
        fits = self._library.layer(places, self._places).fits_of_sentences(self._question(text), row - first)
        shown = [pair for pair in zip(fits.tolist(), sentences, strict=False) if pair[0] >= SHOWN]
        return max(shown)[1] if shown else None


def _question(library: Library, is_category: Callable[[str], bool], text: str) -> _Question:
    return _Question(library.vector(text), frozenset(word for word in words_in(text) if not is_category(word)))


def _fits_of_all(places: Places, library: Library, question: Callable[[str], _Question], text: str) -> Fits:
    return np.concatenate([library.layer(part, places).fits(question(text)) for _, part in places.layers])
