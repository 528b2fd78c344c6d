"""Divides a team's texts into the parts that are held out in turn."""

import random
from collections import Counter
from collections.abc import Sequence

from recoskq_hybrid.adapting.team_texts import Text

PARTS = 5

# More held-out texts would only take longer to measure.
_MOST_HELD_OUT = 2_000


def held_out_parts(texts: Sequence[Text], rng: random.Random) -> list[list[int]]:
    """The numbers of each part's texts. A class's texts are spread over the parts, and it always keeps a label."""
    labels = Counter(concept for text in texts for concept in text.label_of)
    parts: list[list[int]] = [[] for _ in range(PARTS)]
    labels_taken, seen = Counter[tuple[int, int]](), Counter[int]()
    for row in rng.sample(range(len(texts)), len(texts)):
        text = texts[row]
        first = min(text.concepts, default=0)
        part = (first + seen[first]) % PARTS
        if all(labels_taken[part, concept] + 1 < labels[concept] for concept in text.label_of):
            parts[part].append(row)
            seen[first] += 1
            labels_taken.update((part, concept) for concept in text.label_of)
    return [part[: _MOST_HELD_OUT // PARTS] for part in parts]
