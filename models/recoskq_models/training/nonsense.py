"""Text that asks for no kind of place, made up for training."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from recoskq_models.training.markup import Phrase, Sentence

_KEYBOARDS = (
    ("abcdefghijklmnopqrstuvwxyz",),
    ("asdfghjklqwxz0123",),
    ("bdfgklmnprstvxz", "aeiouy", "bdfglmnprxz"),
    ("бвгджзклмпрфхцшщ", "аоуыэю"),
)


class Nonsense:
    """Mashed keys, words that only sound like a language's, and real words that never stand in a wish."""

    def __init__(self, phrases: Iterable[Phrase], sentences: Iterable[Sentence], rng: random.Random) -> None:
        self._rng = rng
        wished = Counter(word for phrase in phrases if phrase.kinds for word in _words(phrase.text))
        context = Counter(
            (sentence.language, word)
            for sentence in sentences
            for piece in sentence.pieces
            if not piece.role
            for word in _words(piece.text)
        )
        self._idle: dict[str, list[str]] = defaultdict(list)
        self._next_letters: dict[tuple[str, str], list[str]] = defaultdict(list)
        for (language, word), count in context.items():
            if wished[word] <= count // 4:
                self._idle[language].append(word)
            for at in range(len(word)):
                self._next_letters[language, word[max(0, at - 2) : at]].append(word[at])
        self._known = {*wished, *(word for _, word in context)}
        # English is the language most typed.
        self._languages = [*sorted(self._idle), "en", "en", "en"]

    def text(self) -> str:
        rng = self._rng
        make, language = rng.choice((self._mashed, self._made_up, self._idle_word)), rng.choice(self._languages)
        return " ".join(make(language) for _ in range(rng.choice((1, 1, 2))))

    def _mashed(self, language: str) -> str:
        return mashed(self._rng)

    def _made_up(self, language: str) -> str:
        word = ""
        for _ in range(self._rng.randint(6, 10)):
            word += self._rng.choice(self._next_letters.get((language, word[-2:])) or self._next_letters[language, ""])
        return mashed(self._rng) if word in self._known else word

    def _idle_word(self, language: str) -> str:
        return self._rng.choice(self._idle[language])


def mashed(rng: random.Random) -> str:
    rows = rng.choice(_KEYBOARDS)
    return "".join(rng.choice(rows[at % len(rows)]) for at in range(rng.randint(4, 9)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.lower())
