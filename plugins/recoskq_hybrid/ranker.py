"""Scores a phrase against every concept of an ontology, whether or not the data has it."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from recoskq import fold
from recoskq_embeddings.vector_search import Encoder, VectorIndex, label_vectors
from recoskq_embeddings.vector_store import Vectors
from recoskq_hybrid.trigrams import Trigrams
from recoskq_taxonomies.ontology import Ontology
from recoskq_taxonomies.outline import HIDDEN

Scores = NDArray[np.float64]

# The weights of: the cosine to a concept's closest text, and to the centre of its texts; the spelling of its closest
# text, and of all together; and how many texts it has, since well-known kinds have many. They are rounded from a
# logistic fit on held-out search terms, with other seeds than the benchmark's.
_ENGLISH = np.array([0.15, 0.45, 0.08, 0.22, 0.10])
_FOREIGN = np.array([0.12, 0.13, 0.17, 0.50, 0.08])


class Ranker:
    def __init__(self, ontology: Ontology, encoder: Encoder | None, skipped: Collection[int]) -> None:
        self._size = len(ontology.iris)
        by_concept = {concept: ontology.labels(concept) for concept in range(self._size) if concept not in skipped}
        self._concepts = [concept for concept, labels in by_concept.items() if labels]
        labels = [by_concept[concept] for concept in self._concepts]
        spellings = [[fold(text) for text, _, _ in of_concept] for of_concept in labels]
        self._spelling_starts = _starts(spellings)
        self._each = Trigrams([text for of_concept in spellings for text in of_concept])
        self._together = Trigrams([" ".join(of_concept) for of_concept in spellings])
        self._fame = np.log([len(of_concept) for of_concept in labels]) / 5
        self._index = None
        if encoder:
            texts = [_readable(of_concept) for of_concept in labels]
            self._text_starts = _starts(texts)
            vectors = label_vectors(encoder, [text for of_concept in texts for text in of_concept], "the ontology")
            centres = np.array([part.sum(axis=0) for part in np.split(vectors, self._text_starts[1:])])
            centres /= np.linalg.norm(centres, axis=1, keepdims=True)
            self._index = VectorIndex(np.concatenate((vectors, centres)))

    def scores(self, phrase: str, vector: Vectors | None, english: bool) -> Scores:
        """A score for each concept. The blend orders them, and the best one's own evidence sets the level."""
        count = len(self._concepts)
        closest = centre = np.zeros(count, np.float32)
        if self._index and vector is not None:
            cosines = self._index.cosines(vector)
            closest, centre = np.maximum.reduceat(cosines[:-count], self._text_starts), cosines[-count:]
        spelled = np.maximum.reduceat(self._each.cosines(phrase), self._spelling_starts)
        evidence = np.array([closest, centre, spelled, self._together.cosines(phrase), self._fame])
        blend = (_ENGLISH if english else _FOREIGN) @ evidence
        best = blend.argmax()
        # To the model, nonsense and foreign words look like any text that shares a fragment with them.
        meaning = (closest[best] + centre[best]) / 2 * (1.0 if english else 0.9)
        # English words that are spelled alike, as "bear" and "beer" are, need not mean alike.
        spelling = spelled[best] ** 2 if english else spelled[best]
        scores = np.zeros(self._size)
        scores[self._concepts] = blend * max(meaning, spelling) / max(blend[best], 1e-9)
        return scores


def _readable(labels: list[tuple[str, str, int]]) -> list[str]:
    """The texts for an English model: the English ones, or else the labels in any language."""
    english = [text.lower() for text, language, _ in labels if language.partition("-")[0] in ("en", "")]
    return english or [text.lower() for text, _, rank in labels if rank != HIDDEN] or [labels[0][0].lower()]


def _starts(lists: list[list[str]]) -> NDArray[np.intp]:
    return np.cumsum([0, *map(len, lists)])[:-1]
