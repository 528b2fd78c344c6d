"""Scores one keyword against one term, which need not be in any data."""

from typing import Any

from recoskq.errors import QueryError, quoted
from recoskq.keywords import distinct_keywords
from recoskq.matching import Matcher
from recoskq.places import Places
from recoskq.text import fold


def score_pair(similarity: Any, name: str, keyword: str, term: str) -> tuple[float, list[str]]:
    """The score, and warnings about the two words."""
    keyword, term = words = keyword.strip(), term.strip()
    for word in words:
        if not fold(word):
            raise QueryError(f"{quoted(word)} is no word. Give two, such as vet and dentist.")
    distinct_keywords(words)
    matcher = Matcher(similarity, name, Places([(0, 0)], [[term]], planar=True))
    measure = getattr(similarity, "measure", None)
    score = float(measure(keyword, term) if measure else matcher.scores(keyword, 0.0)[1].sum())
    notes = [warning for word in words for warning in matcher.meaning(word, None).warnings]
    if not score and hasattr(similarity, "knows"):
        # A 0 for a word that the similarity has never heard of says nothing about the two words.
        notes += [
            f"The similarity {name!r} does not know {quoted(word)}." for word in words if not similarity.knows(word)
        ]
    return round(score, 6), list(dict.fromkeys(notes))
