"""Fits a `TeamHead` to a team's texts, in closed form.

Texts of one class differ in language and wording. The map shrinks the directions in which they do, so that what is
left tells the classes apart. This is within-class covariance normalisation. With a few texts for each class it does as
well as gradient descent on the model's own loss, and it needs no PyTorch.
"""

from collections.abc import Sequence

import numpy as np

from recoskq_models.probabilities import Floats
from recoskq_models.team_head import TeamHead, normalised

# An even spread of this weight is added, since a few texts show only some of the directions in which others differ.
_EVEN_SPREAD = 1.0


def fitted_head(vectors: Floats, classes: Sequence[Sequence[int]], count: int, centre: Floats) -> TeamHead:
    """`classes` holds those of each vector's text, numbered below `count`. A text that has none is to be refused.

    `centre` is that of wishes in general. The team's own would hide what tells its subject from all others.
    """
    rows, owners = np.array([(row, each) for row, own in enumerate(classes) for each in own]).T

    def means(of: Floats) -> Floats:
        sums = np.zeros((count, of.shape[1]), np.float32)
        np.add.at(sums, owners, of[rows])
        sums /= np.bincount(owners, minlength=count).clip(min=1)[:, None]
        return sums

    deviations = vectors[rows] - means(vectors)[owners]
    spreads, directions = np.linalg.eigh(deviations.T @ deviations)
    linear_map = directions / np.sqrt(spreads / max(float(spreads.mean()), 1e-9) + _EVEN_SPREAD)
    head = TeamHead(centre, linear_map.astype(np.float32), vectors[:0], vectors[:0])
    mapped = head.mapped(vectors)
    return head._replace(classes=normalised(means(mapped)), refusals=mapped[[not own for own in classes]])
