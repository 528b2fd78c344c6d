"""From a folded phrase to its reading. The steps run from the surest to the least sure, and the first reading wins."""

from collections.abc import Callable, Iterable

from recoskq_hybrid.by_guess import ByGuess
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.by_name import ByName
from recoskq_hybrid.by_rewording import ByRewording
from recoskq_hybrid.knowledge import Knowledge
from recoskq_hybrid.reading import Reading
from recoskq_hybrid.words import forms, without_empty_head

Step = Callable[[str], Reading | None]


class Interpreter:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.labels = labels = ByLabel(knowledge)
        self.guesses = ByGuess(knowledge)
        self._names = names = ByName(knowledge, labels)
        rewording = ByRewording(knowledge, labels)
        self._surest = labels.known, names.whole, rewording.trimmed
        self._in_list = *self._surest, rewording.misspelt, names.partial, names.foreign_landmark
        self._steps = (
            *self._surest,
            rewording.after_filler,
            rewording.synonym,
            rewording.misspelt,
            names.partial,
            names.with_kind,
            self._landmark_or_guess,
        )

    def read(self, phrase: str) -> Reading | None:
        reading = _first(self._steps, phrase)
        return reading and reading._replace(phrase=phrase)

    def sure(self, phrase: str, in_list: bool) -> Reading | None:
        """The reading of one word among others. Outside a bare list, a near miss is likelier some other word."""
        return _first(self._in_list if in_list else self._surest, phrase)

    def is_phrase(self, phrase: str) -> bool:
        """Whether several words are one wish, judged without the model."""
        known, shorter = self.labels.known, without_empty_head(phrase)
        searched = any(map(self.knowledge.is_search_term, forms(phrase)))
        return bool(searched or known(phrase) or self._names.has(phrase) or (shorter and known(shorter)))

    def has_meaning(self, phrase: str) -> bool:
        return self.knowledge.is_english(phrase) or bool(phrase and self.read(phrase))

    def _landmark_or_guess(self, phrase: str) -> Reading | None:
        return self._names.rather_than(self.guesses.read(phrase), phrase)


def _first(steps: Iterable[Step], phrase: str) -> Reading | None:
    return next(filter(None, (step(phrase) for step in steps)), None)
