"""Finds the reading of a keyword. The steps run from the surest to the least sure, and the first reading wins."""

from collections.abc import Callable, Iterable

from recoskq import fold, is_filler
from recoskq_hybrid.by_guess import ByGuess
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.by_name import ByName
from recoskq_hybrid.by_rewording import ByRewording
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import Reading
from recoskq_hybrid.word_forms import forms

Step = Callable[[str], Reading | None]


class Interpreter:
    """Runs the steps of `by_label`, `by_name`, `by_rewording` and `by_guess` on a text, as it was typed."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.labels = labels = ByLabel(knowledge)
        self.guesses = ByGuess(knowledge)
        self._names = names = ByName(knowledge, labels)
        self._rewording = rewording = ByRewording(knowledge, labels)
        self._surest = (
            _folding(labels.known),
            names.whole,
            _folding(rewording.trimmed),
            _folding(rewording.turned),
            names.whole_with_kind,
        )
        self._in_list = *self._surest, _folding(rewording.misspelt), names.partial, names.foreign_landmark
        self._steps = (
            *self._surest,
            _folding(rewording.after_filler),
            _folding(rewording.synonym),
            _folding(rewording.misspelt),
            names.partial,
            names.partial_with_kind,
            self._best_guess,
        )

    def read(self, text: str) -> Reading | None:
        """The reading of a whole keyword, or None if no step understands it."""
        reading, phrase = _first(self._steps, text), fold(text)
        if reading and not reading.concepts:
            reading = reading._replace(accepted=self._names.in_closest_spelling(text, reading.accepted))
        if not (reading and any(each.score >= LIKELY for each in reading.accepted)):
            reading = self._rewording.hired(phrase) or reading
        return reading and reading._replace(phrase=phrase)

    def sure(self, text: str, in_list: bool) -> Reading | None:
        """The reading of one word among others. Outside a bare list, a near miss is likelier some other word."""
        return _first(self._in_list if in_list else self._surest, text)

    def is_phrase(self, text: str) -> bool:
        """Whether several words are one wish, judged without the model."""
        phrase = fold(text)
        if any(map(self.knowledge.is_search_term, forms(phrase))) or self._names.has(text):
            return True
        # Most runs of a sentence's words end here, before the slower ways to read them.
        if is_filler(phrase.partition(" ")[0]) or is_filler(phrase.rpartition(" ")[2]):
            return False
        rewording = self._rewording
        if _first((self.labels.known, rewording.trimmed, rewording.turned, rewording.hired), phrase):
            return True
        if self._names.whole_with_kind(text, needs_capital=True):
            return True
        # A "pool table" is no pool, though no label says what it is.
        return phrase.count(" ") == 1 and not self._is_list(phrase) and self.knowledge.wordnet.is_phrase(phrase)

    def is_misspelt_phrase(self, phrase: str) -> bool:
        """Whether several words are one label with a typo, as "cofee shop" is."""
        return not self._is_list(phrase) and bool(self._rewording.misspelt(phrase))

    def has_meaning(self, text: str) -> bool:
        return self.knowledge.is_english(fold(text)) or bool(self.read(text))

    def _is_list(self, phrase: str) -> bool:
        return all(map(self.labels.known, phrase.split()))

    def _best_guess(self, text: str) -> Reading | None:
        phrase = fold(text)
        guessed, goods = self.guesses.read(phrase), self._rewording.generalised(phrase)
        # To the model, a "tennis racket" is much like a tennis court.
        if goods and not (guessed and self._rewording.sells(guessed)):
            guessed = goods
        return self._names.landmark_or_guess(text, guessed)


def _folding(step: Step) -> Step:
    """Adapts a step that takes a folded phrase to the text as it was typed."""
    return lambda text: step(fold(text))


def _first(steps: Iterable[Step], phrase: str) -> Reading | None:
    return next(filter(None, (step(phrase) for step in steps)), None)
