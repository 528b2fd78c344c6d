"""A loaded ontology: its taxonomy, its concepts' labels, and how words find concepts."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from recoskq import Label, fold
from recoskq_taxonomies.concept_outline import HIDDEN, PREFERRED
from recoskq_taxonomies.iri_names import local_name, words_of
from recoskq_taxonomies.packed_arrays import HashedDirectory, Lists, Stored, Texts
from recoskq_taxonomies.plurals import singulars
from recoskq_taxonomies.taxonomy import Taxonomy


class Ontology:
    """The concepts of an ontology file, by number, with their labels and their `taxonomy`.

    Concept 0 is the root, `owl:Thing`. It has no labels, and no word finds it.

    A label is `(text, language, rank)`. Its language is in lower case, or empty. Its rank is 0 if it is preferred,
    1 if alternative and 2 if hidden. `skipped` names what loading left out, such as remote imports, and `cycles` the
    members of each cycle in the file.
    """

    def __init__(self, arrays: Stored) -> None:
        self.taxonomy = Taxonomy(arrays)
        self.iris = Texts(arrays, "iris")
        self.skipped, self.cycles = list(Texts(arrays, "skipped")), list(Texts(arrays, "cycles"))
        self.individuals = arrays["individuals"]
        self._related = Lists(arrays, "related")
        self._notations, self._notation_rows = Texts(arrays, "notations"), Lists(arrays, "notations")
        self._labels, self._label_rows = Texts(arrays, "labels"), Lists(arrays, "labels")
        self._owners, self._ranks = self._label_rows.owners(), arrays["labels.ranks"]
        self._languages, self._language_numbers = list(Texts(arrays, "languages")), arrays["labels.languages"]
        self._spellings, self._identifiers = (
            HashedDirectory(arrays, "spellings"),
            HashedDirectory(arrays, "identifiers"),
        )
        self._local_names = HashedDirectory(arrays, "local_names")
        self._folded_names = HashedDirectory(arrays, "folded_names")

    @property
    def warnings(self) -> tuple[str, ...]:
        return (f"The ontology was loaded without {', '.join(self.skipped)}.",) if self.skipped else ()

    def name(self, concept: int) -> str:
        """The preferred label, in English if there is one."""
        return self._labels[int(self._label_rows[concept][0])] if concept else "thing"

    def labels(self, concept: int) -> list[tuple[str, str, int]]:
        return [(self._labels[row], *self._language_and_rank(row)) for row in self._label_rows[concept].tolist()]

    def notations(self, concept: int) -> list[str]:
        return [self._notations[row] for row in self._notation_rows[concept].tolist()]

    def related(self, concept: int) -> list[int]:
        """The objects of the concept's `skos:related`, which is no edge of the taxonomy."""
        concepts: list[int] = self._related[concept].tolist()
        return concepts

    def languages(self) -> Counter[str]:
        """How many labels each language has."""
        return Counter(self._languages[number] for number in self._language_numbers.tolist())

    @property
    def spellings(self) -> Collection[str]:
        """All folded labels, sorted."""
        return self._spellings.rows.keys()

    def visible_spellings(self) -> list[tuple[str, str]]:
        """Each folded label that is not hidden, with its language."""
        lists, keys = self._spellings.lists, list(self.spellings)
        visible = self._ranks[lists.items] != HIDDEN
        pairs = zip(
            lists.owners()[visible].tolist(), self._language_numbers[lists.items[visible]].tolist(), strict=True
        )
        return [(keys[key], self._languages[language]) for key, language in pairs]

    def labelled(self, folded_text: str) -> list[tuple[int, str, int]]:
        """The concept, language and rank of each label that folds to this text."""
        return [(self._owners.item(row), *self._language_and_rank(row)) for row in self._spellings[folded_text]]

    def of_term(self, term: str) -> list[int]:
        """The concepts with this IRI or notation; else this local name; else this label, or this tag's value."""
        return self._identifiers[term] or self._local_names[local_name(term)] or self._named(term)

    def names_of(self, term: str) -> dict[str, str]:
        """The preferred label in each language, of the one concept that the term stands for.

        A label that is merely a search term for the concept, or another word for it, does not make the term that.
        """
        concepts = self._identifiers[term]
        if not concepts and "=" not in term:
            words = fold(words_of(local_name(term)))
            concepts = sorted({concept for concept, _, rank in self.labelled(words) if rank == PREFERRED})
            concepts = concepts or self._local_names[local_name(term)]
        labels = self.labels(concepts[0]) if len(concepts) == 1 else []
        return {language.partition("-")[0]: text for text, language, rank in labels[::-1] if rank == PREFERRED}

    def of_keyword(self, keyword: str) -> list[int]:
        """The concepts with this IRI, notation or label, or else those that have the keyword within a label."""
        return self._identifiers[keyword] or self._named(keyword) or self._within(fold(keyword))

    def is_phrase(self, text: str) -> bool:
        return bool(self._named(text))

    def _language_and_rank(self, row: int) -> tuple[str, int]:
        return self._languages[self._language_numbers.item(row)], self._ranks.item(row)

    def _named(self, text: str) -> list[int]:
        for reading in dict.fromkeys(_readings(text)):
            ranked = [(concept, rank) for concept, _, rank in self.labelled(reading)]
            if concepts := _best([*ranked, *((concept, PREFERRED) for concept in self._folded_names[reading])]):
                return concepts
        return []

    def _within(self, folded: str) -> list[int]:
        for words in filter(None, (folded, *singulars(folded))):
            # A pattern that begins with plain letters is found faster, so the look behind comes after them.
            spellings = self._spellings.keys.matching(rf"{re.escape(words)}(?<!\w{re.escape(words)})s?(?!\w)")
            rows = (row for spelling in spellings for row in self._spellings.lists[spelling].tolist())
            if concepts := _best((self._owners.item(row), self._ranks.item(row)) for row in rows):
                return concepts
        return []


def _readings(text: str) -> Iterator[str]:
    """The folded labels that a term or keyword may stand for, the most literal first."""
    yield fold(text)
    key, is_tag, _ = text.partition("=")
    words = fold(Label.of(text) if is_tag else words_of(local_name(text)))
    forms = [words, *singulars(words)]
    if is_tag:
        # The key is tried with the value first, since `shop=books` is a book shop and not a book.
        yield from (f"{form} {fold(key)}" for form in forms)
    yield from forms


def _best(ranked: Iterable[tuple[int, int]]) -> list[int]:
    """Of these concepts and ranks, the concepts with the best rank."""
    pairs = set(ranked)
    best = min((rank for _, rank in pairs), default=PREFERRED)
    return sorted(concept for concept, rank in pairs if rank == best)
