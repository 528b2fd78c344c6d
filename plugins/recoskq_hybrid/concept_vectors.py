"""One vector for each concept: the mean of its labels' vectors.

Embedding the bundled ontology takes seconds, so its vectors under the default model come with the package.
After a change to tourism.ttl, make them again:

    python -m recoskq_hybrid.concept_vectors
"""

import hashlib
from pathlib import Path

import numpy as np

from recoskq import Registry
from recoskq_embeddings import Encoder, Vectors, label_vectors
from recoskq_ontologies import TOURISM
from recoskq_taxonomies import HIDDEN, Ontology, load_ontology

_BUNDLED = Path(__file__).with_name("concept_vectors.npz")

# The default model is recognised by its vector for this text, wherever its files are and whatever runs it.
_PROBE = "a place to visit"


def vectors_of_concepts(ontology: Ontology, encoder: Encoder) -> Vectors:
    """A row for each concept, of length 1, or of zeros if it has no label."""
    texts = _texts(ontology)
    with np.load(_BUNDLED) as bundled:
        if bundled["texts"] == _digest(texts) and _is_close(bundled["probe"], encoder.encode([_PROBE])[0]):
            return _unit(bundled["centres"])
    return _embedded(texts, encoder)


def _embedded(texts: list[list[str]], encoder: Encoder) -> Vectors:
    vectors = label_vectors(encoder, [text for of_concept in texts for text in of_concept], "the ontology")
    return _unit(np.array([part.sum(axis=0) for part in np.split(vectors, np.cumsum(list(map(len, texts)))[:-1])]))


def _texts(ontology: Ontology) -> list[list[str]]:
    """The texts for an English model: each concept's English ones, or else its labels in any language."""
    texts = []
    for labels in map(ontology.labels, range(len(ontology.iris))):
        english = [text for text, language, _ in labels if language.partition("-")[0] in ("en", "")]
        others = [text for text, _, rank in labels if rank != HIDDEN] or [text for text, _, _ in labels[:1]]
        texts.append([text.lower() for text in english or others])
    return texts


def _digest(texts: list[list[str]]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def _is_close(one: Vectors, other: Vectors) -> bool:
    return one.shape == other.shape and float(one @ other) > 0.9999


def _unit(vectors: Vectors) -> Vectors:
    vectors = vectors.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return vectors


if __name__ == "__main__":
    model, tourism = Registry().create("similarity", "embedding").encoder, _texts(load_ontology(TOURISM))
    exact = _embedded(tourism, model)
    # Rounding each number to one byte changes a cosine by only about 0.001.
    rounded = (exact * 127 / np.abs(exact).max(axis=1, keepdims=True).clip(min=1e-9)).round().astype(np.int8)
    np.savez(_BUNDLED, centres=rounded, texts=_digest(tourism), probe=model.encode([_PROBE])[0])
