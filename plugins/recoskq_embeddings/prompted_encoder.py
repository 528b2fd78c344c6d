"""What the encoders that run a transformer share: its prompts and its floor."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from recoskq_embeddings.calibration import calibrated_floor
from recoskq_embeddings.fingerprints import digest
from recoskq_embeddings.model_settings import GivenPrompts, Prompts, prompts_of
from recoskq_embeddings.vector_store import Vectors
from recoskq_models import threshold_of


class PromptedEncoder(ABC):
    """An encoder that puts the model's own prompts, or those given, before keywords and labels."""

    def __init__(self, model: str, given: GivenPrompts) -> None:
        self._model, self._given = model, given

    @property
    @abstractmethod
    def _folder(self) -> Path:
        """Where the model's settings are."""

    @abstractmethod
    def _identity(self) -> object:
        """All but the prompts that its vectors depend on."""

    @abstractmethod
    def _encode(self, texts: Sequence[str], prompt: str) -> Vectors: ...

    @abstractmethod
    def knows(self, keyword: str) -> bool: ...

    @cached_property
    def prompts(self) -> Prompts:
        return prompts_of(self._folder, self._given)

    @property
    def is_symmetric(self) -> bool:
        return self.prompts.query == self.prompts.document

    @property
    def fingerprint(self) -> str:
        return digest((self._identity(), self.prompts))

    @cached_property
    def floor(self) -> float:
        """The catalogue's floor holds only for the model's own prompts."""
        return (None if any(self._given) else threshold_of(self._model)) or calibrated_floor(self)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._encode(texts, self.prompts.query)

    def encode_labels(self, texts: Sequence[str]) -> Vectors:
        return self._encode(texts, self.prompts.document)
