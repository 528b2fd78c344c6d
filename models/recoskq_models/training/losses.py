"""What training minimises for each kind of batch."""

import torch
from torch import Tensor
from torch.nn import functional

from recoskq_models.training.batches import IGNORED, Batch
from recoskq_models.training.network import Network
from recoskq_models.training.precision import fastest_precision
from recoskq_models.visitor_text import HEADS

# How much each of HEADS counts in a sentence's loss.
_HEAD_WEIGHTS = (3.0, 1.5, 0.3, 0.3, 0.1, 0.5)

# A wish's cosine is above the first with a sentence that shows it, and below the others with a denial and a
# look-alike.
_SHOWN, _DENIED, _ALIKE = 0.55, 0.0, 0.25
_SHARPNESS = 15.0

# How much it counts to stay close to the base model's vectors.
_KEEPING = 3.0


def loss_of(network: Network, batch: Batch, base: Network | None) -> Tensor:
    """With `base`, the meanings are also held near that network's, which knows far more subjects than our data has."""
    with fastest_precision():
        vectors, marks, meanings = network(*batch[:3])
    if batch.task == "phrases":
        loss = functional.cross_entropy(network.scores(vectors), batch.targets)
    elif batch.task == "sentences":
        loss = _of_marks(marks.float(), batch.targets)
    else:
        loss = _of_qualities(meanings)
    if base is None:
        return loss
    # The base model takes a denial for what it denies, so only the wishes and the sentences that show them are held.
    held = len(meanings) // 2 if batch.task == "qualities" else len(meanings)
    with torch.no_grad(), fastest_precision():
        wanted: Tensor = base(*(each[:held] for each in batch[:3])).meanings
    return loss + _KEEPING * (1 - torch.sum(meanings[:held] * wanted, dim=1)).mean()


def _of_marks(marks: Tensor, targets: Tensor) -> Tensor:
    loss, heads = torch.zeros(()), torch.split(marks.flatten(0, 1), [len(choices) for choices in HEADS.values()], dim=1)
    for weight, scores, own in zip(_HEAD_WEIGHTS, heads, targets.flatten(0, 1).T, strict=True):
        if (own != IGNORED).any():
            loss = loss + weight * functional.cross_entropy(scores, own, ignore_index=IGNORED)
    return loss


def _of_qualities(meanings: Tensor) -> Tensor:
    """Each wish must pick its own sentence out of all, and the cosines must lie where one threshold can part them."""
    count = len(meanings) // 4
    cosines = meanings[:count] @ meanings[count:].T
    shown, denied, alike = (part.diagonal() for part in torch.split(cosines, count, dim=1))
    misses = torch.stack([_SHOWN - shown, denied - _DENIED, alike - _ALIKE]).clamp(min=0)
    return functional.cross_entropy(_SHARPNESS * cosines, torch.arange(count)) + 2 * misses.mean(dim=1).sum()
