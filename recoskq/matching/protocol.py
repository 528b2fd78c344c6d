"""What the engine asks of a similarity."""

from typing import Protocol

from numpy.typing import ArrayLike

from recoskq.data.places import Places


class Scorer(Protocol):
    """A prepared similarity. The engine remembers its results, and may call it from many threads.

    Optional:

    - `floor`: the score that a term must exceed by default. Default 0.5.
    - `window`: how far below the keyword's best term a term may score by default. Default 0.15.
    - `terms_only`: its results depend on the vocabulary alone, so it outlasts changes that keep the same terms.
    - `is_literal`: a keyword means just the terms that are spelled like it, if there are any, so it is not asked.
    - `knows(keyword)`: tells an `absent` keyword from an `unknown` one.
    - `resolve(keyword, min_similarity)`: returns the keyword's `Meaning`, in place of the engine's rule
      for accepting terms, or None to leave this keyword to that rule.
    - `is_phrase(text)`: whether these words belong together as one keyword of a sentence.
    - `reads_phrases`: it understands a wish of several words, such as "fresh bread", so a parser need not split one.
    - `relevance(asked, rows)`: a `Relevance` of those places from their descriptions, or None if they tell nothing.
      `asked` holds a wish's `qualities`, and its keyword if that one's meaning `is_particular`.
    """

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        """Term numbers and their scores, from 0 to 1. Terms that score 0 or below `at_least` may be left out."""


class Similarity(Protocol):
    """A part that scores keywords against the terms of the data.

    Optional: `annexes(places)` returns what a saved index should keep about places that have descriptions.
    """

    def prepare(self, places: Places) -> Scorer:
        """Get ready to score keywords against `places.vocabulary`."""
