"""The catalogue of embedding models. It holds no weights: they are downloaded from their source."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    source: str  # a repository on huggingface.co, with tokenizer.json and onnx/model.onnx
    megabytes: int
    licence: str
    languages: tuple[str, ...]
    threshold: float  # the cosine that a term must exceed to be accepted by default


DEFAULT_MODEL = "all-MiniLM-L6-v2"

CATALOGUE = {
    # The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
    DEFAULT_MODEL: Model("Xenova/all-MiniLM-L6-v2", 90, "Apache-2.0", ("en",), 0.5),
}
