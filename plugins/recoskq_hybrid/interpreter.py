"""Finds the reading of a keyword. What is exact comes first, and the model is asked about the rest."""

from recoskq import fold, is_filler
from recoskq_hybrid.by_guess import ByGuess
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.by_name import ByName
from recoskq_hybrid.by_spelling import misspelt
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.reading import Reading

# From this probability on, the model's reading beats a typo's and that of a word in some name.
_SURE = 0.7


class Interpreter:
    """Runs the steps of `by_label`, `by_name`, `by_spelling` and `by_guess` on a text, as it was typed."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self.labels, self.guesses = knowledge, ByLabel(knowledge), ByGuess(knowledge)
        self._names = ByName(knowledge, self.labels)

    def read(self, text: str) -> Reading | None:
        """The reading of a whole keyword, or None if no step understands it."""
        reading = self.exact(text)
        if reading and reading.concepts and not reading.accepted:
            instead = [each for label in reading.labels or [text] for each in self.guesses.instead(label, reading)]
            reading = reading._replace(accepted=instead)
        reading = reading or self._names.partial_with_kind(text) or self._inexact(text)
        if reading and not reading.concepts:
            reading = reading._replace(accepted=self._names.in_closest_spelling(text, reading.accepted))
        return reading and reading._replace(phrase=reading.phrase if reading.labels else fold(text))

    def exact(self, text: str) -> Reading | None:
        """The text as a label, a term, a feature with a kind, or a whole name."""
        reading = self.labels.known(fold(text)) or self._names.whole(text) or self._names.whole_with_kind(text)
        first, _, rest = text.partition(" ")
        return reading or (self.labels.known(fold(rest)) if rest and is_filler(first) else None)

    def is_phrase(self, text: str) -> bool:
        """Whether the text is one wish for certain, so that a sentence which is just this needs no parsing."""
        return bool(
            self.labels.known(fold(text))
            or self._names.has(text)
            or self._names.whole_with_kind(text, needs_capital=True)
        )

    def _inexact(self, text: str) -> Reading | None:
        sure = [guess[:2] for guess in self.guesses.kinds(text, _SURE)]
        typo = misspelt(fold(text), self.knowledge, self.labels)
        if typo and (not sure or not typo.concepts or sure[0] in typo.concepts):
            return typo
        guessed = self.guesses.read(text)
        return guessed if sure else self._names.partial(text) or self._names.landmark_or_guess(text, guessed)
