"""Sentence embeddings on ONNX Runtime: a transformer's token vectors, pooled as its folder declares."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from recoskq import PartError
from recoskq_embeddings.fingerprints import fingerprint_of
from recoskq_embeddings.model_files import ModelFiles, check_model, model_files
from recoskq_embeddings.model_settings import GivenPrompts, Pipeline, pipeline_of
from recoskq_embeddings.prompted_encoder import PromptedEncoder
from recoskq_embeddings.vector_store import Vectors
from recoskq_embeddings.whole_words import has_whole_words

# The output of a network that was exported with its pooling, and with whatever follows that.
_POOLED = "sentence_embedding"

# Each takes the vectors by text and token, and the position of the first token that counts.
_POOLINGS: dict[str, Callable[[Vectors, int], Any]] = {
    "cls": lambda states, first: states[:, first],
    "max": lambda states, first: states[:, first:].max(axis=1),
    "mean": lambda states, first: states[:, first:].mean(axis=1),
    "mean_sqrt_len_tokens": lambda states, first: states[:, first:].sum(axis=1) / (states.shape[1] - first) ** 0.5,
    "weightedmean": lambda states, first: np.average(states[:, first:], 1, np.arange(first, states.shape[1]) + 1.0),
    "lasttoken": lambda states, first: states[:, -1],
}


class OnnxEncoder(PromptedEncoder):
    """An encoder of texts that runs a transformer on ONNX Runtime. It loads the model on first use."""

    def __init__(self, model: str, given: GivenPrompts | None = None) -> None:
        check_model(model)
        super().__init__(model, given or GivenPrompts())

    @cached_property
    def _files(self) -> ModelFiles:
        return model_files(self._model)

    @property
    def _folder(self) -> Path:
        folder = self._files.tokenizer.parent.absolute()
        # A repository's `onnx` folder may have a tokenizer of its own, while the settings are one level up.
        return folder.parent if folder.name == "onnx" and (folder.parent / "modules.json").exists() else folder

    @cached_property
    def _pipeline(self) -> Pipeline:
        return pipeline_of(self._folder)

    def _identity(self) -> object:
        return fingerprint_of(self._files), self._pipeline

    def download(self) -> Path:
        return model_files(self._model, patient=True).tokenizer.parent

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from tokenizers import Tokenizer

        from recoskq_embeddings.onnx_session import open_session

        files = self._files
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            session = open_session(files.network, fingerprint_of(files))
        except Exception as error:
            # Neither library has an exception class of its own to catch.
            raise PartError(
                f"The model {self._model!r} cannot load: {error}. Replace {files.network} and {files.tokenizer}; "
                "a catalogue model is downloaded again once its folder in the Hugging Face cache is deleted."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(self._pipeline.most_tokens)
        return tokenizer, session

    @cached_property
    def _output(self) -> str:
        outputs: list[str] = [each.name for each in self._loaded[1].get_outputs()]
        if _POOLED in outputs:
            return _POOLED
        pipeline = self._pipeline
        for step in (*pipeline.further_steps, *(mode for mode in pipeline.pooling if mode not in _POOLINGS)):
            raise PartError(
                f"The model {self._model!r} declares the step {step!r}, which its ONNX network lacks. "
                f"Use --similarity sentence-transformers:model={self._folder}."
            )
        return outputs[0]

    def _tokens(self, text: str) -> Any:
        return self._loaded[0].encode(text.lower() if self._pipeline.lowers_case else text)

    def _encode(self, texts: Sequence[str], prompt: str) -> Vectors:
        session, first = self._loaded[1], 0
        inputs = {each.name for each in session.get_inputs()}
        tokens = [self._tokens(prompt + text).ids for text in texts]
        if prompt and not self._pipeline.pools_prompt:
            special = self._tokens(prompt).special_tokens_mask
            first = len(special) - special[-1]
        vectors: dict[int, Vectors] = {}
        # Texts of one length need no padding. That saves work, and a text's vector does not depend on its batch.
        for length in set(map(len, tokens)):
            rows = [row for row, ids in enumerate(tokens) if len(ids) == length]
            ids = np.array([tokens[row] for row in rows], np.int64)
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
                "position_ids": np.ones_like(ids).cumsum(axis=1) - 1,
            }
            states = session.run([self._output], {name: feed[name] for name in inputs})[0]
            if states.ndim == 3:
                states = np.hstack([_POOLINGS[mode](states, min(first, length - 1)) for mode in self._pipeline.pooling])
            vectors.update(zip(rows, states, strict=True))
        stacked = np.array([vectors[row] for row in range(len(texts))], np.float32)
        stacked /= np.linalg.norm(stacked, axis=1, keepdims=True)
        return stacked

    def knows(self, keyword: str) -> bool:
        return has_whole_words(self._loaded[0], keyword)
