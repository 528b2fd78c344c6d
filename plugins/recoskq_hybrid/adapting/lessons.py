"""The vectors that adapting learns from: a team's texts, and wishes in general."""

import random
from collections.abc import Sequence
from itertools import compress

import numpy as np

from recoskq_embeddings import label_vectors
from recoskq_hybrid.adapting.adaptation import BothVectors
from recoskq_hybrid.adapting.team_texts import Text
from recoskq_models.probabilities import Floats
from recoskq_models.team_head import TeamHead
from recoskq_models.training.nonsense import mashed
from recoskq_models.training.team_fitting import fitted_head
from recoskq_taxonomies import Ontology

# Visitors also ask for kinds that the team does not have, and type nonsense. So many of each give the centre of
# wishes in general, and as many others are to be refused.
_OTHER_KINDS, _NONSENSE = 150, 50

# A kind of the tourism ontology is none of the team's if its cosine with all their texts is below this.
_UNLIKE = 0.5


class Lessons:
    """Fits heads to the texts. `unwanted` are further texts that ask for no class, and that no head has seen."""

    def __init__(self, texts: Sequence[Text], classes: int, tourism: Ontology, encoder: BothVectors) -> None:
        self._classes, self._of_text = classes, [[each - 1 for each in text.concepts] for text in texts]
        rng = random.Random(0)
        kinds = [tourism.name(each).lower() for each in rng.sample(range(1, len(tourism.iris)), 2 * _OTHER_KINDS)]
        nonsense = [mashed(rng) for _ in range(2 * _NONSENSE)]
        spellings = [*(text.text for text in texts), *kinds, *nonsense]
        self._vectors = label_vectors(encoder, spellings, "the labels and examples")
        self._rows = {text: row for row, text in enumerate(spellings)}
        self._centre = self._vectors[len(texts) :: 2].mean(axis=0)
        others, wanted = [Text(kind) for kind in kinds[1::2]], [text for text in texts if text.concepts]
        cosines = encoder.for_kinds(self.vectors(others)) @ encoder.for_kinds(self.vectors(wanted)).T
        self.unwanted = [*compress(others, cosines.max(axis=1) < _UNLIKE), *map(Text, nonsense[1::2])]

    def vectors(self, texts: Sequence[Text]) -> Floats:
        return self._vectors[[self._rows[text.text] for text in texts]]

    def head(self, without: Sequence[int] = ()) -> TeamHead:
        """The head that is fitted to all texts but these, by number."""
        rows = np.delete(np.arange(len(self._of_text)), np.array(without, np.intp))
        return fitted_head(self._vectors[rows], [self._of_text[row] for row in rows], self._classes, self._centre)
