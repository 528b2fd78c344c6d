"""The bundled similarities that need no model."""

from collections.abc import Sequence

import recoskq

__all__ = ["Exact"]


class Exact:
    """The same term or label, whatever its case, accents and spacing."""

    def prepare(self, places: "recoskq.Places") -> "recoskq.Scorer":
        return _Spellings(places.vocabulary)


class _Spellings:
    """The scorer of `exact`, which gives 1 to the terms that are spelled like the keyword."""

    terms_only = is_literal = True

    def __init__(self, vocabulary: "recoskq.Vocabulary") -> None:
        self._vocabulary = vocabulary

    def score(self, keyword: str, at_least: float) -> tuple[Sequence[int], Sequence[float]]:
        terms = self._vocabulary.spelled(keyword)
        return terms, [1.0] * len(terms)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"exact": Exact}
