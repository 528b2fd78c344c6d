"""Runs the bundled model: the kinds that a phrase asks for, and the role of each word of a sentence."""

import functools
import json
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from recoskq_models.probabilities import calibrated, evidence, log_probabilities
from recoskq_models.visitor_text import FOLDER, HEADS, SHARPNESS, WORD, letter_runs, lowered

Floats = NDArray[np.float32]

# The network was trained on single sentences, so a longer text is read this many words at a time.
_MOST_WORDS, _MOST_TOKENS = 80, 500


class Word(NamedTuple):
    """A word of a sentence, and for each of HEADS the log probability of each choice."""

    start: int
    stop: int
    scores: dict[str, Floats]


class VisitorModel:
    """The model that comes with recoskq. Its files are read on first use, and any thread may call it.

    It is also an `Encoder`: phrases that ask for the same kinds of place have close vectors.
    """

    floor = 0.75

    @functools.cached_property
    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = json.loads((FOLDER / "kinds.json").read_text(encoding="utf-8"))
        return facts

    @property
    def kinds(self) -> list[str]:
        """The names of the tourism ontology's classes that `probabilities` has a column for."""
        kinds: list[str] = self._facts["kinds"]
        return kinds

    @functools.cached_property
    def _kind_vectors(self) -> Floats:
        vectors: Floats = SHARPNESS * np.load(FOLDER / "kinds.npy").astype(np.float32).T
        return vectors

    @property
    def size(self) -> int:
        """The length of its vectors."""
        return len(self._kind_vectors)

    @functools.cached_property
    def fingerprint(self) -> str:
        """The kinds' vectors are trained with the network, so they tell its versions apart, and are quicker to read."""
        return f"visitor-{xxhash.xxh3_64_hexdigest((FOLDER / 'kinds.npy').read_bytes())}"

    @functools.cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(FOLDER / "tokenizer.json"))
        tokenizer.enable_truncation(_MOST_TOKENS)
        return tokenizer

    @functools.cached_property
    def _session(self) -> Any:
        from recoskq_embeddings import open_session

        # A phrase is too little work to share, and a server's other requests need the other cores.
        return open_session(FOLDER / "model.onnx", self.fingerprint, threads=1)

    def _tokens(self, text: str) -> Any:
        return self._tokenizer.encode(lowered(text).encode(errors="replace").decode())

    def _run(self, outputs: list[str], tokens: list[int], letters: list[int]) -> list[Floats]:
        """One text at a time. In a batch, the rounding to bytes would make a text's result depend on the others."""
        ids = np.array([tokens])
        inputs = {"tokens": ids, "mask": np.ones_like(ids), "letters": np.array([letters])}
        return [result[0] for result in self._session.run(outputs, inputs)]

    def _vectors(self, outputs: list[str], text: str) -> list[Floats]:
        # The network never saw an accent as a character of its own.
        text = unicodedata.normalize("NFC", text)
        return self._run(outputs, self._tokens(text).ids, letter_runs(text))

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = [self._vectors(["vectors"], text) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), self.size)

    def both_vectors(self, text: str) -> list[Floats]:
        """A vector that is close for a wish and a sentence that satisfies it, and the one that `encode` gives."""
        return self._vectors(["meanings", "vectors"], text)

    def knows(self, keyword: str) -> bool:
        return True

    def probabilities(self, vectors: Floats) -> Floats:
        """For each phrase's vector and each kind: the probability that a place of that kind would serve.

        Several kinds may serve, or none, so a row need not sum to 1.
        """
        return calibrated(evidence(vectors @ self._kind_vectors), self._facts["calibration"])

    def words(self, sentence: str) -> list[Word]:
        """Each word and sign of the sentence, with the mean of its tokens' scores."""
        spans, words = [found.span() for found in WORD.finditer(sentence)], []
        for some in (spans[first : first + _MOST_WORDS] for first in range(0, len(spans), _MOST_WORDS)):
            offset = some[0][0]
            encoding = self._tokens(sentence[offset : some[-1][1]])
            marks, (starts, stops) = self._run(["marks"], encoding.ids, [0])[0], np.array(encoding.offsets).T + offset
            bounds = np.array(some)
            overlaps = (starts < bounds[:, 1:]) & (stops > bounds[:, :1])
            means = overlaps @ marks / overlaps.sum(axis=1, keepdims=True).clip(min=1)
            heads = np.split(means, np.cumsum([len(choices) for choices in HEADS.values()])[:-1], axis=1)
            rows = zip(*map(log_probabilities, heads), strict=True)
            words += [Word(*span, dict(zip(HEADS, row, strict=True))) for span, row in zip(some, rows, strict=True)]
        return words


@functools.cache
def visitor_model() -> VisitorModel:
    """The bundled model. It never changes, so all engines of a process share its memory."""
    return VisitorModel()
