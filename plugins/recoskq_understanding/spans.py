"""From the model's scores for each word to the marked stretches of a sentence."""

import re
from typing import NamedTuple

import numpy as np

from recoskq_models.visitor_text import MEALS, MINUTES, NUMBERS, POINTERS, ROLES
from recoskq_understanding.model import Floats, Word

_DIGITS = re.compile(r"\d+(?:[.,]\d+)?")
_CLOCK = re.compile(r"(?<!\d)([01]?\d|2[0-4])(?:\s?[:.hu]?\s?([0-5]\d))?(?!\d)")


class Span(NamedTuple):
    """Words that have one role together. `scores` are the sums of their log probabilities."""

    text: str
    start: int
    stop: int
    role: str
    scores: dict[str, Floats]

    @property
    def pointer(self) -> str:
        return POINTERS[self.scores["pointer"].argmax()]

    @property
    def meal(self) -> int:
        """Its place in the order of the day's meals, or 0 if it is none."""
        return int(self.scores["meal"][: len(MEALS)].argmax())

    @property
    def number(self) -> float:
        digits = _DIGITS.search(self.text)
        return float(digits[0].replace(",", ".") if digits else NUMBERS[self.scores["number"].argmax()])

    @property
    def clock(self) -> tuple[int, int]:
        """The hour and the minute. Where there are digits, the model only chooses between morning and evening."""
        scores, minute = self.scores["number"], MINUTES[self.scores["minute"].argmax()]
        if not (found := _CLOCK.search(self.text)):
            return int(scores[:25].argmax()) % 24, minute
        hour, minute = int(found[1]), int(found[2] or 0)
        is_ambiguous = 0 < hour < 12 and not found[1].startswith("0")
        return (hour + 12 if is_ambiguous and scores[hour + 12] > scores[hour] else hour) % 24, minute


def spans_of(sentence: str, words: list[Word]) -> list[Span]:
    """The stretches that are not context, in order."""
    groups: list[list[Word]] = []
    is_open = False
    for word in words:
        is_marked = word.scores["role"][0] < np.log(0.5)
        if is_marked and is_open and not word.scores["begins"].argmax():
            groups[-1].append(word)
        elif is_marked:
            groups.append([word])
        is_open = is_marked
    spans = (_span(sentence, group) for group in groups)
    return [span for span in spans if any(map(str.isalnum, span.text))]


def _span(sentence: str, words: list[Word]) -> Span:
    scores = {head: np.sum([word.scores[head] for word in words], axis=0) for head in words[0].scores}
    start, stop = words[0].start, words[-1].stop
    text = sentence[start:stop].strip(" ,;:.!?¿¡\"'“”«»()/+&|")
    return Span(" ".join(text.split()), start, stop, ROLES[1 + scores["role"][1:].argmax()], scores)
