"""Tells which words of a wish or a sentence are negated: those that follow a negation in their clause."""

import re
from collections.abc import Iterator

from recoskq.toolkit import is_negation

# A mark, or "but" in the model's languages.
_CLAUSE_END = re.compile(
    r"[,;:.!?()–—]|\s-\s|\b(?:but|pero|sino|però|mas|ma|mais|aber|sondern|maar|mutta|vaan|ale|но)\b", re.IGNORECASE
)
_WORD = re.compile(r"\w+(?:['’-]\w+)*")

# A word such as "non-smoking" or "gluten-free" negates a part of itself, and nothing after it.
_LACKING = re.compile(r"non?-(.+)|(.{3,}?)-?(?:free|frei(?:e[mnrs]?)?|vrije?)", re.IGNORECASE)


def marked_words(text: str) -> Iterator[tuple[str, bool]]:
    """Each word other than a negation, and whether it is negated."""
    for clause in _CLAUSE_END.split(text):
        is_negated = False
        for word in _WORD.findall(clause):
            if is_negation(word):
                is_negated = True
            elif lacking := _LACKING.fullmatch(word):
                yield lacking[1] or lacking[2], not is_negated
            else:
                yield word, is_negated


def around_negation(text: str) -> tuple[str, str]:
    """What stands before the first negation and what stands after it. With none, all stands before."""
    found = (word for word in _WORD.finditer(text) if is_negation(word[0]))
    return next(((text[: word.start()], text[word.end() :]) for word in found), (text, ""))
