"""The terms that an ontology offers for places, and the other words that people could use for them."""

import os
import re

from recoskq.errors import DataError, quoted
from recoskq.evaluation.truths import BOTH, EITHER
from recoskq.limits import MAX_KEYWORD_LENGTH
from recoskq.parts.registry import Registry
from recoskq.text import Label, fold, inert

# A label of this rank is a loose search term, which need not mean the concept.
_HIDDEN = 2

# A notation for any value, or for several tags at once, is no term.
_PATTERN = re.compile(r"[*+]")

# A concept with more than this many at or below it is too vague to stand for one of them.
_BROADEST = 12


class Lexicon:
    """An ontology's terms for places, with their other words.

    If any concept has a notation, such as a tag, the notations are the terms. Otherwise the leaves' names are.
    """

    def __init__(self, file: str | os.PathLike[str] | None) -> None:
        options = {} if file is None else {"file": file}
        self._ontology = ontology = Registry().create("similarity", "ontology", **options).lexicon
        self._taxonomy = taxonomy = ontology.taxonomy
        concepts = range(1, len(taxonomy))
        tags = ((concept, tag) for concept in concepts for tag in reversed(ontology.notations(concept)))
        spellings = {concept: tag for concept, tag in tags if not _PATTERN.search(tag)}
        leaves = (concept for concept in concepts if taxonomy.sizes[concept] == 1)
        spellings = spellings or {concept: ontology.name(concept) for concept in leaves}
        self._terms = {concept: term for concept, term in spellings.items() if _fits_a_table(term)}
        self._concepts = {term: concept for concept, term in self._terms.items()}
        self.terms = sorted(self._concepts)
        if not self.terms:
            raise DataError(
                f"The ontology {quoted(str(file))} has no concept to use as a term. Check it: recoskq ontology."
            )
        self._own_words = {fold(Label.of(term)) for term in self.terms}

    def other_words(self, term: str) -> list[str]:
        """Labels that are no term's own words: the concept's, or else its parents'."""
        concept, taxonomy = self._concepts[term], self._taxonomy
        parents = [
            int(parent) for parent in taxonomy.parents(concept) if parent and taxonomy.sizes[parent] <= _BROADEST
        ]
        return sorted(set(self._words(concept)) or {word for parent in parents for word in self._words(parent)})

    def _words(self, concept: int) -> list[str]:
        labels = [label for label in self._ontology.labels(concept) if label[2] != _HIDDEN]
        # The first label is the preferred one, in English if there is any.
        wanted = [text for text, language, _ in labels if language in ("", labels[0][1])]
        return [text for text in wanted if fold(text) not in self._own_words and _fits_a_table(text)]

    def meant(self, word: str, term: str) -> set[str]:
        """The terms at or below any concept that has this word as a label, and `term`'s own narrower ones."""
        senses = [concept for concept, _, rank in self._ontology.labelled(fold(word)) if rank != _HIDDEN]
        below = self._taxonomy.descendants(self._concepts[term], *senses).tolist()
        return {self._terms[concept] for concept in below if concept in self._terms}


def _fits_a_table(text: str) -> bool:
    """Whether it is read back as it is, and is no formula to a spreadsheet."""
    is_plain = inert(text) == text == text.strip() and not any(mark in text for mark in (";", EITHER, BOTH))
    return is_plain and bool(fold(text)) and len(text) <= MAX_KEYWORD_LENGTH
