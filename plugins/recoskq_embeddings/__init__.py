"""Similarities that compare vectors.

Other plugins may use the names in `__all__`, which docs/plugins.md describes. Each is imported on first use.
"""

from typing import TYPE_CHECKING

import recoskq
from recoskq import toolkit
from recoskq_models import DEFAULT_MODEL, DEFAULT_TRANSFORMER

if TYPE_CHECKING:
    from recoskq_embeddings.byte_index import ByteIndex, as_bytes
    from recoskq_embeddings.calibration import NonsenseTest
    from recoskq_embeddings.onnx_session import open_session
    from recoskq_embeddings.vector_search import Encoder, VectorIndex, label_vectors
    from recoskq_embeddings.vector_store import Vectors, VectorStore

__all__ = [
    "ByteIndex",
    "Encoder",
    "NonsenseTest",
    "VectorIndex",
    "VectorStore",
    "Vectors",
    "as_bytes",
    "label_vectors",
    "open_session",
]

__getattr__ = toolkit.lazy_exports(
    __name__,
    {
        "byte_index": ["ByteIndex", "as_bytes"],
        "calibration": ["NonsenseTest"],
        "onnx_session": ["open_session"],
        "vector_search": ["Encoder", "VectorIndex", "label_vectors"],
        "vector_store": ["Vectors", "VectorStore"],
    },
)


@recoskq.requires(
    "faiss",
    "huggingface_hub",
    "onnxruntime",
    "tokenizers",
    install='pip install faiss-cpu huggingface-hub onnxruntime "tokenizers<1"',
)
def make_embedding(
    *, model: str = DEFAULT_MODEL, query_prompt: str | None = None, document_prompt: str | None = None
) -> "recoskq.Similarity":
    """The cosine of sentence embeddings, on ONNX Runtime. `model` is a name or a folder."""
    from recoskq_embeddings.model_settings import GivenPrompts
    from recoskq_embeddings.onnx_encoder import OnnxEncoder
    from recoskq_embeddings.vector_similarity import VectorSimilarity

    return VectorSimilarity(OnnxEncoder(model, GivenPrompts(query_prompt, document_prompt)))


@recoskq.requires("faiss", "gensim", install="pip install faiss-cpu gensim")
def make_word2vec(
    *, file: str | None = None, model: str | None = None, allow_pickle: bool = False
) -> "recoskq.Similarity":
    """The cosine of word vectors: a word2vec, GloVe or fastText `file`, or a `model` of gensim's downloader."""
    from recoskq_embeddings.vector_similarity import VectorSimilarity
    from recoskq_embeddings.word_encoder import WordEncoder

    return VectorSimilarity(WordEncoder(file, model, allow_pickle))


@recoskq.requires(
    "faiss", "sentence_transformers", install='pip install ".[sentence-transformers]" (in your clone of recoskq)'
)
def make_sentence_transformers(
    *, model: str = DEFAULT_TRANSFORMER, query_prompt: str | None = None, document_prompt: str | None = None
) -> "recoskq.Similarity":
    """The cosine of sentence embeddings, on PyTorch. `model` is any Hugging Face model, or a folder."""
    from recoskq_embeddings.model_settings import GivenPrompts
    from recoskq_embeddings.transformer_encoder import TransformerEncoder
    from recoskq_embeddings.vector_similarity import VectorSimilarity

    return VectorSimilarity(TransformerEncoder(model, GivenPrompts(query_prompt, document_prompt)))


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"embedding": make_embedding, "word2vec": make_word2vec, "sentence-transformers": make_sentence_transformers}
