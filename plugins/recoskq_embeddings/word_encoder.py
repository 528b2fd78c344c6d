"""Vectors for words and phrases, from a table of word vectors."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from recoskq import SpecError
from recoskq_embeddings.calibration import calibrated_floor
from recoskq_embeddings.gensim_data import check_name, model_file
from recoskq_embeddings.vector_store import Vectors
from recoskq_embeddings.word_table import DamagedTableError, WordTable, open_table
from recoskq_models import names_for

# Not `\w+`, which splits Devanagari and Thai words at their vowel marks.
_WORD = re.compile(r'[^\s_,;:./&+()!?"–—-]+')


class WordEncoder:
    """An encoder that looks words up in a table of word vectors. It opens the table on first use."""

    fingerprint = None

    def __init__(self, file: str | None, model: str | None, allow_pickle: bool) -> None:
        if bool(file) == bool(model):
            raise SpecError(
                "The similarity 'word2vec' needs either a file or a model, such as word2vec:file=vectors.bin "
                f"or word2vec:model={names_for('word2vec')[0]}. See: recoskq models"
            )
        if model:
            check_name(model)
        self._file, self._model, self._allow_pickle = file or "", model or "", allow_pickle

    @cached_property
    def floor(self) -> float:
        return calibrated_floor(self)

    def _path(self, patient: bool) -> Path:
        return model_file(self._model, patient) if self._model else Path(os.path.expanduser(self._file))

    @cached_property
    def _table(self) -> WordTable:
        return open_table(self._path(patient=False), self._allow_pickle)

    def download(self) -> Path:
        """Download the file and convert it, which checks it and spares the first search the wait."""
        path = self._path(patient=True)
        self._table = open_table(path, self._allow_pickle)
        return path

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self._table.width), np.float32)
        for row, text in enumerate(texts):
            total = np.sum(self._known(text), axis=0)
            if 0 < (length := np.linalg.norm(total)) < np.inf:
                vectors[row] = total / length
        return vectors

    def knows(self, keyword: str) -> bool:
        return bool(self._known(keyword))

    def _find(self, text: str) -> Vectors | None:
        try:
            return self._table.find(text)
        except DamagedTableError:
            self._table = open_table(self._path(patient=False), self._allow_pickle, afresh=True)
            return self._table.find(text)

    def _known(self, text: str) -> list[Vectors]:
        """The phrase's own vector, or else those of its words. Unknown words are skipped, as many models lack "of"."""
        if (whole := self._find(text)) is not None:
            return [whole]
        return [vector for vector in map(self._find, _WORD.findall(text)) if vector is not None]
