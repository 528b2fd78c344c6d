"""Finds hosts: places that may be what is wanted, though their terms do not say so. A "shop" may be a cheese shop."""

from collections.abc import Iterator

from recoskq import Accepted, fold
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.reading import Reading

# A kind that the model gives the first probability may serve if a description says so. With the second it is meant.
_POSSIBLE, _SURE = 0.1, 0.6

# The kinds of a group that is no larger than this are much alike, as a hostel and a hotel are.
_SMALL_GROUP = 12

_LONGEST_LABEL = 3


class Hosts:
    """Tells the kinds of place that a keyword names, implies, or is close to."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, self._tourism = interpreter, interpreter.knowledge.tourism
        self._taxonomy = self._tourism.ontology.taxonomy

    def of(self, keyword: str, reading: Reading) -> Iterator[Accepted]:
        tourism = self._tourism
        wanted = [concept for own, concept in _kind_of(reading).concepts if own is tourism]
        named = self._present(self._named_in(keyword))
        if not named:
            wanted += self._guessed(keyword, _POSSIBLE)
        if not (named or reading.accepted or self._interpreter.is_phrase(keyword)):
            # The ontology has labels in few languages, so the model is asked about the first words.
            words = keyword.split()[:_LONGEST_LABEL]
            named = self._present([concept for word in words for concept in self._guessed(word, _SURE)])
        if not (named or (tourism.below("Cuisine") | tourism.below("Diet")).isdisjoint(wanted[:1])):
            named = tourism.named("restaurant") + tourism.named("cafe")
        if reading.accepted:
            named = []
        elif not named:
            named = self._alike(wanted)
        for concept in [*wanted, *filter(tourism.is_kind, named)]:
            yield from tourism.accepted(concept)
        # Of a broader concept, only the places that are nothing more precise: a "shop", but not a shoe shop.
        for concept in named + (self._taxonomy.ancestors(*wanted).tolist() if wanted else []):
            yield from (Accepted(term, 1.0, "label") for term in tourism.terms_of.get(concept, ()))

    def are_named(self, keyword: str) -> bool:
        """Whether some words of the keyword are the label of a kind that the data has."""
        return bool(self._present(self._named_in(keyword)))

    def names_a_kind(self, keyword: str, reading: Reading) -> bool:
        """If so, no place of another kind will do, whatever its description mentions."""
        by_team = any(own is not self._tourism for own, _ in reading.concepts)
        return by_team or any(map(self._tourism.is_kind, self._named_in(keyword)))

    def implies_a_kind(self, keyword: str) -> bool:
        return any(map(self._tourism.is_kind, self._guessed(keyword, _SURE)[:1]))

    def _guessed(self, text: str, floor: float) -> list[int]:
        return [guess.concept for guess in self._interpreter.guesses.kinds(text, floor)]

    def _present(self, concepts: list[int]) -> list[int]:
        return [concept for concept in concepts if self._tourism.accepted(concept)]

    def _alike(self, concepts: list[int]) -> list[int]:
        groups = (
            self._taxonomy.descendants(group) for concept in concepts for group in self._taxonomy.parents(concept)
        )
        return [kind for group in groups if len(group) <= _SMALL_GROUP for kind in group.tolist()]

    def _named_in(self, keyword: str) -> list[int]:
        """The concepts that some words of the keyword are a label of, other than features."""
        words = fold(keyword).split()
        runs = (words[first : first + size] for size in range(1, _LONGEST_LABEL + 1) for first in range(len(words)))
        named = {concept for run in runs for concept in self._tourism.named(" ".join(run))}
        return sorted(named - self._tourism.below("FeatureOfAPlace"))


def _kind_of(reading: Reading) -> Reading:
    """The reading, or for a feature with a kind, the kind."""
    return _kind_of(reading.parts[-1]) if reading.parts else reading
