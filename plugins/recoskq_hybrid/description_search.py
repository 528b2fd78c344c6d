"""Compares a wish with the descriptions of a data set, sentence by sentence.

A place has the fit of its best sentence, unless none shows the wish and one is against it.
"""

import functools
import threading
import weakref
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import recoskq_embeddings
from recoskq import Annex, Places
from recoskq_hybrid.description_vectors import DescriptionVectors, saved_vectors, vectors_of
from recoskq_hybrid.prose import sentences_of
from recoskq_hybrid.sentence_fits import SHOWN, Fits, Question, fits_of, question_of
from recoskq_hybrid.subjects import Subjects
from recoskq_hybrid.word_prints import word_counts
from recoskq_understanding import VisitorModel

# The vector of a description with no more words than this is near many wishes by chance.
_FEW_WORDS = 2

# The kinds of a wish's places are the first so many commonest categories, in a sample of about the second size.
_KINDS, _SAMPLE = 3, 64


class PlaceFits(NamedTuple):
    """For each row: its fit or NaN, whether it has some of the wish's words, and whether it has more than a few."""

    fits: Fits
    shares_words: NDArray[np.bool_]
    is_prose: NDArray[np.bool_]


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

    @functools.cached_property
    def _is_prose(self) -> NDArray[np.bool_]:
        counts = np.bincount(self._owners, word_counts(self._prints), len(self.vectors.keys) + 1)
        return (counts > _FEW_WORDS).take(self.numbers)

    def fits(self, question: Question) -> PlaceFits:
        best = np.full(len(self.vectors.keys) + 1, -np.inf, np.float32)
        shares_words = np.zeros(len(best), bool)
        if len(self._owners):
            fits, shares = fits_of(question, self._index.cosines(question.vector), self._prints)
            np.maximum.at(best, self._owners, fits)
            against = np.flatnonzero(fits < 0)
            against = against[best[self._owners[against]] < SHOWN]
            np.minimum.at(best, self._owners[against], fits[against])
            shares_words[self._owners[(shares > 0) & (fits > 0)]] = True
        best[best == -np.inf] = np.nan
        return PlaceFits(best.take(self.numbers), shares_words.take(self.numbers), self._is_prose)

    def fits_of_sentences(self, question: Question, row: int) -> Fits:
        own = slice(*self.vectors.offsets[self.numbers[row] :][:2])
        return fits_of(question, self._index.cosines_at(question.vector, own), self._prints[:, own])[0]


class Library:
    """Keeps each layer's vectors for as long as the layer lives, so that a change embeds only what it adds."""

    def __init__(self, model: VisitorModel) -> None:
        self._model, self._lock = model, threading.Lock()
        self._layers: weakref.WeakKeyDictionary[Places, _Layer] = weakref.WeakKeyDictionary()
        self._masks: weakref.WeakKeyDictionary[Places, NDArray[np.bool_]] = weakref.WeakKeyDictionary()
        self.subject = Subjects(model).of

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

    def __init__(self, places: Places, library: Library, terms_named: Callable[[str], set[int]]) -> None:
        """`terms_named` gives the terms that a word is a label of."""
        self._places, self._library, self._terms_named = places, library, terms_named
        self.subject = library.subject
        self._question = functools.lru_cache(maxsize=256)(self._question_among)
        self._fits = functools.lru_cache(maxsize=16)(functools.partial(_fits_of_all, places, library))

    @functools.cached_property
    def is_described(self) -> NDArray[np.bool_]:
        return np.concatenate([self._library.is_described(part) for _, part in self._places.layers])

    def question(self, text: str, rows: NDArray[np.int32]) -> Question:
        """What a wish asks of the descriptions of these places. With no rows, it asks places of any kind."""
        rows = rows[self.is_described[rows]]
        terms, offsets = self._places.terms_at(rows[:: len(rows) // _SAMPLE + 1])
        counts = Counter(terms[offsets[:-1][np.diff(offsets) > 0]].tolist())
        return self._question(text, frozenset(term for term, _ in counts.most_common(_KINDS)))

    def _question_among(self, text: str, kinds: frozenset[int]) -> Question:
        labels = [str(self._places.vocabulary.labels[term]) for term in sorted(kinds)]
        return question_of(text, self.subject, labels, lambda word: not kinds.isdisjoint(self._terms_named(word)))

    def fits(self, question: Question) -> Fits:
        return self._fits(question).fits

    def sure_fits(self, question: Question, needs_words: bool = False) -> Fits:
        """The fits that can make a match by themselves. Those that may be chance are NaN."""
        fits, shares_words, is_prose = self._fits(question)
        return np.where(shares_words if needs_words else shares_words | is_prose, fits, np.float32(np.nan))

    def sentence_showing(self, question: Question, row: int) -> str | None:
        first, places = [part for part in self._places.layers if part[0] <= row][-1]
        if not (sentences := sentences_of(places[row - first].description)):
            return None
        fits = self._library.layer(places, self._places).fits_of_sentences(question, row - first)
        shown = [pair for pair in zip(fits.tolist(), sentences, strict=False) if pair[0] >= SHOWN]
        return max(shown)[1] if shown else None


def _fits_of_all(places: Places, library: Library, question: Question) -> PlaceFits:
    layers = [library.layer(part, places).fits(question) for _, part in places.layers]
    return PlaceFits(*map(np.concatenate, zip(*layers, strict=True)))
