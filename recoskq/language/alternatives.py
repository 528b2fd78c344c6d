"""A keyword may offer a choice, such as "pizza or sushi", which either satisfies."""

import re
from collections.abc import Callable

from recoskq.language.stop_words import is_negation

_OR = re.compile(r"(?<=\S) (?:or|o|ou|oder) +", re.IGNORECASE)


def alternatives(keyword: str, is_phrase: Callable[[str], object]) -> list[str]:
    """The choices, or else the keyword alone. "No pizza or sushi" offers none."""
    choices = _OR.split(keyword.strip())
    if len(choices) == 1 or is_phrase(keyword):
        return [keyword]
    negated = (choice for choice in choices if any(map(is_negation, choice.split())))
    return choices if all(map(is_phrase, negated)) else [keyword]
