"""The distinct terms of a data set."""

from collections.abc import Sequence
from functools import cached_property

from recoskq.data.spellings import closest_spelled, folded_forms
from recoskq.text import Label, fold


class Vocabulary:
    """A data set's terms by number: `terms` as the data spells them, and `labels` as a person reads them."""

    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = terms
        self._earlier_labels: Sequence[Label] = ()

    def with_terms(self, terms: Sequence[str]) -> "Vocabulary":
        """A vocabulary of these terms, which reuses the labels that this one has already made."""
        vocabulary = Vocabulary(terms)
        vocabulary._earlier_labels = vars(self).get("labels", self._earlier_labels)
        return vocabulary

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def labels(self) -> Sequence[Label]:
        known = {label.term: label for label in self._earlier_labels}
        return [known.get(term) or Label.of(term) for term in self.terms]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def spelled(self, keyword: str) -> Sequence[int]:
        """The terms that equal the keyword after folding, or whose label does. Failing those, "oe" stands for "ö"."""
        if terms := self.spellings.get(fold(keyword)):
            return terms
        terms = sorted({term for form in folded_forms(keyword) for term in self.spellings.get(form, ())})
        return (
            closest_spelled(keyword, {term: (self.labels[term], self.terms[term]) for term in terms}) if terms else ()
        )

    def look_alikes(self, keyword: str, count: int) -> list[str]:
        """The labels that the keyword could be a misspelling of."""
        from rapidfuzz import fuzz, process

        found = process.extract(fold(keyword), self.spellings.keys(), scorer=fuzz.ratio, limit=count, score_cutoff=80)
        return list(dict.fromkeys(str(self.labels[self.spellings[spelling][0]]) for spelling, _, _ in found))

    @cached_property
    def spellings(self) -> dict[str, list[int]]:
        """The terms for each folded spelling."""
        spellings: dict[str, list[int]] = {}
        for number, label in enumerate(self.labels):
            for spelling in {fold(label), fold(label.term)}:
                spellings.setdefault(spelling, []).append(number)
        return spellings
