"""How well a sentence fits a wish.

A sentence's **fit** is the cosine of their subjects, and more for the words that they share. The wish's kind of place
is left out of both, since every candidate is of that kind: among parks, "park with a maze" asks about the maze.
The model may overlook a negation, so a negated word also counts against a sentence.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from recoskq_hybrid.negation import around_negation
from recoskq_hybrid.subjects import without
from recoskq_hybrid.word_prints import Word, is_denial, marked_words_in, negates, shares_of, words_in

# These suit the bundled model's weights, as `benchmarks/descriptions.py fit` shows. A sentence shows a wish from the
# first fit on, and says nothing of it at the second. A denial of it gets the third.
SHOWN, NEUTRAL, DENIED = 0.45, 0.15, -0.1

# The fit of a sentence that is against a wish by its words alone or by its vector alone. That hides no place, since
# "don't miss the frescoes" reads the same.
DOUBTED = DENIED / 2

# What having all the words of a wish adds.
_FOR_WORDS = 0.25

# A sentence that has all the words of a wish has at least the first fit, if its cosine reaches the second.
_LITERAL, _RELATED = SHOWN + 0.05, 0.05

# With none of the wish's words, a denial may be about it from the first cosine on, and surely is from the second.
_LIKE_SUBJECT, _SAME_SUBJECT = 0.36, 0.48

# A wish that is this close to its kind asks for nothing more.
_ONLY_THE_KIND = 0.95

# A share above this is all of the words, however it was rounded.
_ALL = 0.999

Fits = NDArray[np.float32]
Prints = NDArray[np.uint8]


@dataclass(frozen=True)
class Question:
    """A wish, without its kind of place. If it `refuses`, the rest is about the unwanted thing."""

    text: str
    kind: str
    words: frozenset[Word]
    refuses: bool
    vector: NDArray[np.float32] = field(compare=False)


def question_of(
    text: str, subject: Callable[[str], NDArray[np.float32]], kinds: list[str], is_kind: Callable[[str], bool]
) -> Question:
    """`kinds` are the candidates' categories, and `is_kind` tells the words that name one of them."""
    words, refuses = {word for word in marked_words_in(text) if not is_kind(word.text)}, False
    before, after = around_negation(text)
    if words_in(after):
        are_kinds = set(map(is_kind, words_in(before)))
        if are_kinds == {True, False}:
            # "Quiet cafe without dogs" asks for more than a lack, and its whole vector would draw towards dogs.
            text = before.strip()
        else:
            text, refuses = " ".join((before + after if are_kinds == {False} else after).split()), True
            words = {Word(word, False) for word in words_in(text)}
    vector = subject(text)
    cosine, kind = max(((float(subject(kind) @ vector), kind) for kind in kinds), default=(0.0, ""))
    if kind:
        vector = without(vector, subject(kind)) if cosine < _ONLY_THE_KIND else np.zeros_like(vector)
    return Question(text, kind, frozenset(words), refuses, vector)


def fits_of(question: Question, cosines: Fits, prints: Prints) -> tuple[Fits, Fits]:
    """Each sentence's fit, which is below 0 only if it is against the wish, and its share of the wish's words."""
    same, opposite = shares_of(question.words, prints), shares_of([word.opposite for word in question.words], prints)
    shares, has_all = np.minimum(same + opposite, 1), same > _ALL
    fits = np.maximum(cosines + np.float32(_FOR_WORDS) * shares, 0)
    # "No cats, but dogs are welcome" is a denial, though all the words of "dogs welcome" stand there plainly.
    negates_another = negates(prints) & has_all & (opposite == 0) & (len(question.words) > 1)
    denies = is_denial(prints) & ~negates_another
    is_literal = has_all & ((cosines >= _RELATED) | negates_another)
    fits[is_literal & (fits < _LITERAL)] = _LITERAL
    if question.refuses:
        # A sentence in another language that negates something may be a denial that the model overlooks.
        lacking = np.where(denies, np.maximum(shares, cosines >= _SAME_SUBJECT), opposite * (same == 0))
        is_plain = ~negates(prints)
        is_there = (fits >= SHOWN) & (opposite == 0) & ~denies & (is_plain | (same > 0))
        fits = lacking * np.float32(_LITERAL - NEUTRAL) + np.float32(NEUTRAL)
        fits[is_there] = DOUBTED
        fits[is_there & is_plain & is_literal & (cosines >= SHOWN)] = DENIED
        return fits, shares
    fits[denies] = 0
    fits[(opposite > 0) | (denies & (cosines >= _LIKE_SUBJECT))] = DOUBTED
    fits[denies & ((shares > 0) | (cosines >= _SAME_SUBJECT))] = DENIED
    return fits, shares
