"""Sentence embeddings from any model that the sentence-transformers library loads."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from recoskq import PartError, SpecError
from recoskq_embeddings.fingerprints import fingerprint_of
from recoskq_embeddings.hugging_face import cached_snapshot, downloading
from recoskq_embeddings.model_settings import GivenPrompts
from recoskq_embeddings.prompted_encoder import PromptedEncoder
from recoskq_embeddings.vector_store import Vectors
from recoskq_embeddings.whole_words import has_whole_words
from recoskq_models import DEFAULT_TRANSFORMER, revision_of

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")
_VOCABULARIES = ("tokenizer.json", "*vocab*", "*.model")


class TransformerEncoder(PromptedEncoder):
    """An encoder of texts that runs on PyTorch. It imports that on first use, since the import takes seconds."""

    def __init__(self, model: str, given: GivenPrompts | None = None) -> None:
        folder = os.path.expanduser(model)
        self._is_local = any(os.path.isfile(Path(folder, name)) for name in ("modules.json", "config.json"))
        if self._is_local:
            model = folder
        elif _HUB_NAME.fullmatch(model) and not os.path.exists(folder):
            model = model if "/" in model else f"sentence-transformers/{model}"
        else:
            raise SpecError(
                f"There is no model {model!r}. Give a folder that holds modules.json or config.json, "
                f"or a name on Hugging Face, such as {DEFAULT_TRANSFORMER}."
            )
        super().__init__(model, given or GivenPrompts())
        # Every call reconfigures the model's tokenizer, which two threads must not do at once.
        self._lock = threading.Lock()

    @cached_property
    def _folder(self) -> Path:
        if self._is_local:
            return Path(self._model)
        snapshot = cached_snapshot(self._model)
        # Other programs, and interrupted downloads, leave parts of a model in the cache.
        if snapshot and _holds(snapshot, _WEIGHTS) and _holds(snapshot, _VOCABULARIES):
            return snapshot
        return self.download(patient=False)

    def download(self, patient: bool = True) -> Path:
        if self._is_local:
            return self._folder
        with downloading(self._model, self._model, "model.safetensors", patient):
            # Only the library knows which of a repository's files it needs.
            self._transformer = _load(self._model, revision_of(self._model))
            if not (snapshot := cached_snapshot(self._model)):
                raise OSError("it did not reach the Hugging Face cache")
        return snapshot

    def _identity(self) -> object:
        return fingerprint_of(sorted(file for file in self._folder.rglob("*") if file.is_file()))

    @cached_property
    def _transformer(self) -> Any:
        folder = self._folder
        try:
            # The library would load it all the same, and read every word as unknown.
            if not _holds(folder, _VOCABULARIES):
                raise FileNotFoundError("it has no vocabulary, such as tokenizer.json")
            with _without_progress_bars():
                return _load(str(folder))
        except Exception as error:
            # The causes come from four libraries, with no class in common.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            fix = (
                "Give a folder that SentenceTransformer.save wrote"
                if self._is_local
                else f"Delete {folder.parents[1]} to download it again"
            )
            raise PartError(f"The model {self._model!r} cannot load ({cause}). {fix}.") from error

    def _encode(self, texts: Sequence[str], prompt: str) -> Vectors:
        with self._lock:
            vectors = self._transformer.encode(
                list(texts), prompt=prompt, normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, np.float32)

    def knows(self, keyword: str) -> bool:
        with self._lock:
            tokenizer = self._transformer.tokenizer
            tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
            return not hasattr(tokenizer, "id_to_token") or has_whole_words(tokenizer, keyword)


def _holds(folder: Path, patterns: Sequence[str]) -> bool:
    return any(file.is_file() for pattern in patterns for file in folder.rglob(pattern))


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    """The library draws one even for the instant that weights take to load. The setting is the whole program's."""
    from transformers.utils import logging

    bars: Any = logging
    were_shown = bars.is_progress_bar_enabled()
    if were_shown:
        bars.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            bars.enable_progress_bar()


def _load(model: str, revision: str | None = None) -> Any:
    from huggingface_hub.constants import HF_HUB_CACHE
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, revision=revision, cache_folder=HF_HUB_CACHE, trust_remote_code=False)
