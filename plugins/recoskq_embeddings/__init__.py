"""Similarities that compare vectors."""

import recoskq
from recoskq_models import DEFAULT_MODEL


@recoskq.requires(
    "faiss",
    "huggingface_hub",
    "onnxruntime",
    "tokenizers",
    install='pip install faiss-cpu huggingface-hub onnxruntime "tokenizers<1"',
)
def make_embedding(*, model: str = DEFAULT_MODEL) -> "recoskq.Similarity":
    """The cosine of sentence embeddings, on ONNX Runtime. `model` is a name or a folder."""
    from recoskq_embeddings.onnx_encoder import OnnxEncoder
    from recoskq_embeddings.vector_search import VectorSimilarity

    return VectorSimilarity(OnnxEncoder(model))


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"embedding": make_embedding}
