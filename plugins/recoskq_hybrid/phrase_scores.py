"""What the models make of a phrase: its likely kinds, and its likeness to a team's concepts and the data's terms."""

import functools
from collections.abc import Collection
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import recoskq_embeddings
from recoskq import Vocabulary, fold
from recoskq_hybrid.adapting.adaptation import LEAST_PROBABILITY, Adaptation
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.match_scores import ALIKE
from recoskq_hybrid.ngrams import NGrams
from recoskq_taxonomies import HIDDEN, Ontology, local_name
from recoskq_understanding import VisitorModel

Scores: TypeAlias = NDArray[np.float64]

# If there are more texts than this, they are not embedded ahead. A phrase is then compared only with a few that are
# closest in spelling.
_MOST_EMBEDDED, _SHORTLIST, _SHORTLISTED = 5000, 8, 0.3

# To the bundled model, all texts that ask for no kind of place are alike. If a phrase's likeliest kind is less likely
# than this, its cosines count only with texts that share some of its spelling.
_MEANINGFUL, _SHARED_SPELLING = 0.3, 0.35


class Models:
    """The bundled model, and the encoder for texts that it has no kinds for. Both are None under `model=none`."""

    def __init__(
        self,
        model: VisitorModel | None,
        encoder: "recoskq_embeddings.Encoder | None",
        tourism: Ontology,
        never: Collection[int],
    ) -> None:
        """`never` are the concepts of the tourism ontology that must not be guessed."""
        self.model, self.encoder, self.tourism, self._never = model, encoder, tourism, never
        self._own_vector = functools.lru_cache(maxsize=1024)(self._encode)
        self.kinds = functools.lru_cache(maxsize=256)(self._kinds)

    def _encode(self, phrase: str) -> NDArray[np.float32]:
        assert self.model
        return self.model.encode([phrase])

    def vector(self, phrase: str) -> NDArray[np.float32]:
        assert self.encoder
        vectors = self._own_vector(phrase) if self.encoder is self.model else self.encoder.encode([phrase])
        return vectors.reshape(-1)

    def on_common_scale(self, phrase: str, cosines: Scores) -> Scores:
        """Another encoder's cosines, stretched so that its floor is at 0.5. They are 0 for nonsense."""
        assert self.encoder
        floor, best = self.encoder.floor, float(cosines.max())
        if best > floor and self._nonsense.refuses(phrase, self.vector(phrase), best):
            return np.zeros_like(cosines)
        return 1.0 - 0.5 * (1.0 - cosines) / (1.0 - floor)

    @cached_property
    def _nonsense(self) -> "recoskq_embeddings.NonsenseTest":
        assert self.encoder
        return recoskq_embeddings.NonsenseTest(self.encoder)

    def _kinds(self, phrase: str) -> Scores:
        """For each concept of the tourism ontology, the probability that such a place would serve."""
        own: Scores = self.kinds_of(self._own_vector(phrase))[0] if self.model else np.zeros(len(self.tourism.iris))
        return own

    def kinds_of(self, vectors: NDArray[np.float32]) -> Scores:
        assert self.model
        scores = np.zeros((len(vectors), len(self.tourism.iris)))
        scores[:, self._concepts] = self.model.probabilities(vectors)
        scores[:, [0, *self._never]] = 0.0
        return scores

    @cached_property
    def _concepts(self) -> list[int]:
        """The concept for each of the model's kinds, or the root if the ontology has no such class."""
        assert self.model
        concepts = {local_name(iri): concept for concept, iri in enumerate(self.tourism.iris)}
        return [concepts.get(name, 0) for name in self.model.kinds]


class Texts:
    """Labels that a phrase is compared with, by meaning if there is a model and else by spelling."""

    def __init__(self, texts: list[str], title: str, models: Models) -> None:
        self._texts, self._title, self._models = texts, title, models
        self.likeness = functools.lru_cache(maxsize=16)(self._likeness)

    def _likeness(self, phrase: str) -> Scores:
        models = self._models
        if not self._texts:
            return np.zeros(0)
        if not models.encoder:
            return self.spelled(phrase)
        if len(self._texts) <= _MOST_EMBEDDED:
            scores = self._index.cosines(models.vector(phrase)).astype(np.float64)
        else:
            scores, spelled = np.zeros(len(self._texts)), self.spelled(phrase)
            closest = np.argsort(-spelled, kind="stable")[:_SHORTLIST]
            if len(closest := closest[spelled[closest] >= _SHORTLISTED]):
                encode = getattr(models.encoder, "encode_labels", models.encoder.encode)
                scores[closest] = encode([self._texts[row] for row in closest]) @ models.vector(phrase)
        if models.encoder is not models.model:
            scores = models.on_common_scale(phrase, scores)
        elif models.kinds(phrase).max() < _MEANINGFUL:
            scores *= self.spelled(phrase) >= _SHARED_SPELLING
        return scores.clip(min=0.0)

    def spelled(self, phrase: str) -> Scores:
        return self._trigrams.cosines(fold(phrase))

    @cached_property
    def likeliest_kinds(self) -> tuple[NDArray[np.intp], Scores]:
        """Each text's likeliest concept of the tourism ontology, and its probability. Empty for too many texts."""
        if not (self._models.model and 0 < len(self._texts) <= _MOST_EMBEDDED):
            return np.zeros(0, np.intp), np.zeros(0)
        scores = self._models.kinds_of(recoskq_embeddings.label_vectors(self._models.model, self._texts, self._title))
        return scores.argmax(axis=1), scores.max(axis=1)

    @cached_property
    def _index(self) -> "recoskq_embeddings.VectorIndex":
        assert self._models.encoder
        return recoskq_embeddings.VectorIndex(
            recoskq_embeddings.label_vectors(self._models.encoder, self._texts, self._title)
        )

    @cached_property
    def _trigrams(self) -> NGrams:
        return NGrams([fold(text) for text in self._texts], 3)


class TeamConcepts:
    """Scores a phrase against a team's ontology. With no adaptation, a concept is as close as its closest label.

    A concept matches from the score `least` on.
    """

    def __init__(self, ontology: Ontology, models: Models, adaptation: Adaptation | None) -> None:
        self.ontology, self._models, self._adaptation = ontology, models, adaptation
        self.least = LEAST_PROBABILITY if adaptation else ALIKE

    def scores(self, phrase: str) -> Scores:
        if self._adaptation:
            return self._adaptation.probabilities(phrase)
        (owners, labels), scores = self._labels, np.zeros(len(self.ontology.iris))
        np.maximum.at(scores, owners, labels.likeness(phrase))
        return scores

    @cached_property
    def _labels(self) -> tuple[NDArray[np.intp], Texts]:
        pairs = visible_labels(self.ontology)
        owners = np.array([concept for concept, _ in pairs], np.intp)
        return owners, Texts([text for _, text in pairs], "the ontology", self._models)


def visible_labels(ontology: Ontology) -> list[tuple[int, str]]:
    """Each concept with each of its labels. A hidden one counts only if there is no other."""
    labelled = ((concept, ontology.labels(concept)) for concept in range(len(ontology.iris)))
    return [
        (concept, text)
        for concept, labels in labelled
        for text, _, rank in labels
        if rank != HIDDEN or len(labels) == 1
    ]


class Likeness:
    """All that a phrase is compared with in one data set."""

    def __init__(self, vocabulary: Vocabulary, free: FreeTerms, models: Models, team: TeamConcepts | None) -> None:
        self._vocabulary, self._free, self.models, self.team = vocabulary, free, models, team
        self.how = "embedding" if models.model else "spelling"

    @cached_property
    def all_terms(self) -> Texts:
        return Texts([str(label) for label in self._vocabulary.labels], "the data's terms", self.models)

    @cached_property
    def free_terms(self) -> Texts:
        """In the order of `FreeTerms.terms`."""
        return Texts([str(self._vocabulary.labels[term]) for term in self._free.terms], "the data's terms", self.models)

    @cached_property
    def by_initial(self) -> dict[str, list[str]]:
        """Every folded label and free-form term, by its first letter."""
        ontologies = (self.team.ontology, self.models.tourism) if self.team else (self.models.tourism,)
        spellings: dict[str, list[str]] = {}
        for source in (self._free.by_label, *(ontology.spellings for ontology in ontologies)):
            for spelling in source:
                spellings.setdefault(spelling[:1], []).append(spelling)
        return spellings
