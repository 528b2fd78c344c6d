"""From the model's scores for each word to the marked stretches of a sentence."""

import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recoskq import is_filler
from recoskq.toolkit import is_negation
from recoskq_models.visitor_text import MINUTES, NUMBERS, POINTERS, ROLES
from recoskq_understanding.model import Floats, Word

_DIGITS = re.compile(r"\d+(?:[.,]\d+)?")
_CLOCK = re.compile(r"(?<!\d)([01]?\d|2[0-4])(?:\s?[:.hu]?\s?([0-5]\d))?(?!\d)")

# Added to the log odds that two neighbouring words of one role belong to one stretch.
_JOINING = 2.3

# Added instead if the two are wishes and each is a label, but together they are no label, as in "pizza beer".
_PARTING = -1.2

# In a text of three or more labels and nothing else, two of them are even less likely to be one wish, or one to be
# context.
_IN_A_LIST = -4.0

# After context, a marked word can only begin a stretch. The model's doubt about that then counts this much.
_AFTER_CONTEXT = 0.5

_WISH = ROLES.index("w")
_SURE = np.log(0.05)


class Span(NamedTuple):
    """Words that have one role together. `scores` are the sums of their log probabilities."""

    text: str
    start: int
    stop: int
    role: str
    scores: dict[str, Floats]

    @property
    def is_sure(self) -> bool:
        """Whether the model is sure that these words are not all context."""
        return bool(self.scores["role"][0] < _SURE)

    @property
    def pointer(self) -> str:
        return POINTERS[self.scores["pointer"].argmax()]

    @property
    def meal(self) -> int:
        """Its place in the order of the day's meals, or 0 if it is none."""
        return int(self.scores["meal"].argmax())

    @property
    def number(self) -> float:
        digits = _DIGITS.search(self.text)
        return float(digits[0].replace(",", ".") if digits else NUMBERS[self.scores["number"].argmax()])

    @property
    def has_a_false_clock(self) -> bool:
        """Whether it is marked as a time, but its digits are a decimal such as 4.3."""
        return self.role in ("time", "from", "by") and bool(re.search(r"\d[.,]\d(?!\d)", self.text))

    @property
    def clock(self) -> tuple[int, int]:
        """The hour and the minute. Where there are digits, the model only chooses between morning and evening."""
        scores, minute = self.scores["number"], MINUTES[self.scores["minute"].argmax()]
        if not (found := _CLOCK.search(self.text)):
            return int(scores[:25].argmax()) % 24, minute
        hour, minute = int(found[1]), int(found[2] or 0)
        is_ambiguous = 0 < hour < 12 and not found[1].startswith("0")
        return (hour + 12 if is_ambiguous and scores[hour + 12] > scores[hour] else hour) % 24, minute


def spans_of(sentence: str, words: list[Word], is_phrase: Callable[[str], bool]) -> list[Span]:
    """The stretches that are not context, in order. `is_phrase` tells the data's labels, terms and names."""

    texts = (sentence[word.start : word.stop] for word in words)
    is_list = len(words) > 2 and all(not is_filler(text) and is_phrase(text) for text in texts)
    if is_list:
        not_context = np.float32(_IN_A_LIST) * (np.arange(len(ROLES)) == 0)
        words = [word._replace(scores=word.scores | {"role": word.scores["role"] + not_context}) for word in words]

    def joining(first: Word, second: Word) -> float:
        role, may_count = first.scores["role"].argmax(), first.scores["role"][0] < np.log(0.5)
        # A negation that is no mere context belongs to the word after it.
        if may_count and is_negation(sentence[first.start : first.stop]):
            return _JOINING
        if not role or role != second.scores["role"].argmax():
            return 0.0
        if role != _WISH:
            return _JOINING
        texts = sentence[first.start : first.stop], sentence[second.start : second.stop]
        are_labels = all(map(is_phrase, texts)) and not is_phrase(sentence[first.start : second.stop])
        return _JOINING if not are_labels else _IN_A_LIST if is_list else _PARTING

    stretches = _likeliest_stretches(words, [0.0, *itertools.starmap(joining, itertools.pairwise(words))])
    spans = (_span(sentence, words[first:stop], role) for first, stop, role in stretches if role)
    return [span for span in spans if any(map(str.isalnum, span.text))]


def _likeliest_stretches(words: list[Word], joining: list[float]) -> list[tuple[int, int, str]]:
    """The likeliest way to cut the words into stretches of one role each, by Viterbi's algorithm.

    The words' own likeliest roles would often make a stretch go on that has not begun.
    """
    totals, firsts = np.full(len(ROLES), -np.inf), np.zeros(len(ROLES), int)
    best, role, last_stretches = 0.0, 0, []
    for at, word in enumerate(words):
        goes_on, begins = word.scores["begins"].tolist()
        # For each role: the score of the best cut whose last stretch has that role, and where that stretch begins.
        begun, continued = best + begins * (1.0 if role else _AFTER_CONTEXT), totals + goes_on + joining[at]
        firsts[begun > continued] = at
        totals = np.maximum(begun, continued) + word.scores["role"]
        totals[0], firsts[0] = best + word.scores["role"][0], at
        best, role = totals.max(), int(totals.argmax())
        last_stretches.append((int(firsts[role]), at + 1, ROLES[role]))
    stretches, stop = [], len(words)
    while stop:
        stretches.append(last_stretches[stop - 1])
        stop = stretches[-1][0]
    return stretches[::-1]


def _span(sentence: str, words: list[Word], role: str) -> Span:
    scores = {head: np.sum([word.scores[head] for word in words], axis=0) for head in words[0].scores}
    start, stop = words[0].start, words[-1].stop
    text = sentence[start:stop].strip(" ,;:.!?¿¡\"'“”«»()/+&|")
    return Span(" ".join(text.split()), start, stop, role, scores)
