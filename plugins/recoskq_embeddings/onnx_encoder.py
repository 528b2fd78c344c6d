"""Sentence embeddings on ONNX Runtime: the mean of a transformer's token vectors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from recoskq import PartError
from recoskq_embeddings.fingerprints import fingerprint_of
from recoskq_embeddings.model_files import ModelFiles, check_model, model_files
from recoskq_embeddings.vector_store import Vectors
from recoskq_embeddings.whole_words import has_whole_words
from recoskq_models import threshold_of

_MOST_TOKENS = 128


class OnnxEncoder:
    """An encoder of texts that runs a transformer on ONNX Runtime. It loads the model on first use."""

    def __init__(self, model: str) -> None:
        check_model(model)
        self._model = model
        self.floor = threshold_of(model)

    @cached_property
    def _files(self) -> ModelFiles:
        return model_files(self._model)

    def download(self) -> Path:
        return model_files(self._model, patient=True).tokenizer.parent

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self._files)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from tokenizers import Tokenizer

        from recoskq_embeddings.onnx_session import open_session

        files = self._files
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            session = open_session(files.network, self.fingerprint)
        except Exception as error:
            # Neither library has an exception class of its own to catch.
            raise PartError(
                f"The model {self._model!r} cannot load: {error}. Replace {files.network} and {files.tokenizer}; "
                "a catalogue model is downloaded again once its folder in the Hugging Face cache is deleted."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return tokenizer, session

    def encode(self, texts: Sequence[str]) -> Vectors:
        tokenizer, session = self._loaded
        inputs = {each.name for each in session.get_inputs()}
        tokens = [tokenizer.encode(text).ids for text in texts]
        vectors: dict[int, Vectors] = {}
        # Texts of one length need no padding. That saves work, and a text's vector does not depend on its batch.
        for length in set(map(len, tokens)):
            rows = [row for row, ids in enumerate(tokens) if len(ids) == length]
            ids = np.array([tokens[row] for row in rows], np.int64)
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            states = session.run(None, {name: feed[name] for name in inputs})[0]
            vectors.update(zip(rows, states.mean(axis=1), strict=True))
        stacked = np.array([vectors[row] for row in range(len(texts))], np.float32)
        stacked /= np.linalg.norm(stacked, axis=1, keepdims=True)
        return stacked

    def knows(self, keyword: str) -> bool:
        return has_whole_words(self._loaded[0], keyword)
