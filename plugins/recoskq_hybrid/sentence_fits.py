"""How well a sentence fits a wish.

A sentence's **fit** is its cosine with the wish. Words that they share take it further from neutral, either way.
The model often overlooks a negation, so the words have the last say on that.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recoskq_hybrid.negation import around_negation
from recoskq_hybrid.word_prints import Word, marked_words_in, negates, shares_of, words_in

# These suit the bundled model's weights, as `benchmarks/descriptions.py fit` shows. A sentence shows a wish from the
# first fit on, says nothing of it at the second, and denies it up to the third if it also has some of its words.
SHOWN, NEUTRAL, DENIED = 0.52, 0.2, -0.1

# The fit of a sentence that is against a wish by its words alone or by its vector alone. That hides no place, since
# "don't miss the frescoes" reads the same.
DOUBTED = DENIED / 2

# A sentence that has all the words of a wish has at least the first fit, if its cosine reaches the second.
_LITERAL, _RELATED = SHOWN + 0.06, 0.0

# A share above this is all of the words, however it was rounded.
_ALL = 0.999

Fits = NDArray[np.float32]
Prints = NDArray[np.uint8]


class Question(NamedTuple):
    """A wish. `kinds` are its words that name a category. If it `refuses`, the rest is about the unwanted thing."""

    vector: NDArray[np.float32]
    words: frozenset[Word]
    kinds: frozenset[Word]
    refuses: bool


def question_of(
    vector: Callable[[str], NDArray[np.float32]], is_category: Callable[[str], bool], text: str
) -> Question:
    words = frozenset(marked_words_in(text))
    kinds = frozenset(word for word in words if is_category(word.text))
    before, after = around_negation(text)
    if not words_in(after):
        return Question(vector(text), words - kinds, kinds, False)
    are_kinds = {is_category(word) for word in words_in(before)}
    if are_kinds == {True, False}:
        # "Quiet cafe without dogs" asks for more than a lack, and its whole vector would draw towards dogs.
        return Question(vector(before.strip()), words - kinds, kinds, False)
    thing = " ".join((before + after if are_kinds == {False} else after).split())
    return Question(vector(thing), frozenset(Word(word, False) for word in words_in(thing)), frozenset(), True)


def fits_of(question: Question, cosines: Fits, prints: Prints) -> tuple[Fits, Fits]:
    """Each sentence's fit, which is below 0 only if it is against the wish, and its share of the wish's words."""
    same, opposite = shares_of(question.words, prints), shares_of([word.opposite for word in question.words], prints)
    shares = np.minimum(same + opposite, 1)
    fits = cosines + shares * (cosines - np.float32(NEUTRAL))
    # The model finds any denial far from any wish, so without shared words it may be about something else.
    # It also takes "no cats, but dogs are welcome" for one, though all the words of "dogs welcome" stand there plainly.
    negates_another = negates(prints) & (same > _ALL) & (opposite == 0) & (len(question.words) > 1)
    is_denial = (fits <= DENIED) & (shares > 0) & ~negates_another
    is_literal = (shares_of(question.words | question.kinds, prints) > _ALL) & ((cosines >= _RELATED) | negates_another)
    np.maximum(fits, 0, out=fits)
    fits[is_literal & (fits < _LITERAL)] = _LITERAL
    if question.refuses:
        # Only words can confirm a lack. A sentence in another language that negates something may be one, too.
        lacking = np.where(is_denial, shares, opposite * (same == 0))
        is_plain = ~negates(prints)
        is_there = (fits >= SHOWN) & (opposite == 0) & (is_plain | (same > 0))
        fits = lacking * np.float32(_LITERAL - NEUTRAL) + np.float32(NEUTRAL)
        fits[is_there] = DOUBTED
        fits[is_there & is_plain & is_literal & (cosines >= SHOWN)] = DENIED
        return fits, shares
    # "No dogs in the cafe" is nothing against a cafe with wifi, but "no sauna" never shows a hotel with a sauna.
    fits[(shares_of([word.opposite for word in question.kinds], prints) > 0) & (same == 0)] = 0
    fits[opposite > 0] = DOUBTED
    fits[is_denial] = DENIED
    return fits, shares
