"""Scores words with a similarity alone, without a search."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from recoskq.data.places import Places
from recoskq.matching.matcher import Matcher
from recoskq.matching.meaning import Meaning
from recoskq.parts.registry import Registry, name_of
from recoskq.query.query import distinct_wishes


class Scored(NamedTuple):
    """A term's score, and how many places it gives the keyword. `how` is empty if a search would not accept it."""

    term: str
    score: float
    places: int
    how: str


class Words:
    """Scores words with one similarity. `warnings` gathers what the similarity says while it scores."""

    def __init__(self, spec: object, plugins: Iterable[object] = ()) -> None:
        self._similarity, self.name = Registry(plugins).create("similarity", spec), name_of(spec)
        self.warnings: list[str] = []

    def knows(self, word: str) -> bool:
        """Whether the similarity knows the word. True if it has no way to tell."""
        return not hasattr(self._similarity, "knows") or bool(self._similarity.knows(word))

    def scores(self, pairs: Sequence[Sequence[object]]) -> list[float]:
        """The score of each keyword against its term, by the similarity's own `measure` if it has one."""
        words = [(str(keyword), str(term)) for keyword, term, *_ in pairs]
        for pair in words:
            distinct_wishes(pair)
        places = Places([(0, 0)], [list(dict.fromkeys(term for _, term in words))], planar=True)
        matcher = Matcher(self._similarity, self.name, places)
        # Matching a term to itself always succeeds, so any warnings are about the similarity, and not about this
        # made-up data.
        self.warnings += matcher.meaning(words[0][1], None).warnings
        if hasattr(self._similarity, "measure"):
            return [float(self._similarity.measure(*pair)) for pair in words]
        numbers = {term: number for number, term in enumerate(places.vocabulary.terms)}
        found = ((matcher.scores(keyword, 0.0), numbers[term]) for keyword, term in words)
        return [float(scores[terms == number].sum()) for (terms, scores), number in found]

    def best_terms(
        self, keyword: str, places: Places, min_similarity: float | None = None
    ) -> tuple[list[Scored], Meaning]:
        """The terms that a search accepts, best first, then all others that score."""
        distinct_wishes([keyword])
        matcher, spelled = Matcher(self._similarity, self.name, places), places.vocabulary.terms
        meaning = matcher.meaning(keyword, min_similarity)
        self.warnings += meaning.warnings
        accepted = [
            Scored(spelled[each.term], each.score, len(each.rows(places)), each.how) for each in meaning.accepted
        ]
        taken = {each.term for each in meaning.accepted}
        scored = zip(*(column.tolist() for column in matcher.scores(keyword, 0.0)), strict=True)
        others = [
            Scored(spelled[term], score, len(places.having(term)), "") for term, score in scored if term not in taken
        ]
        return accepted + others, meaning
