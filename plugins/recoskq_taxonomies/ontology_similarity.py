"""The `ontology` similarity, with the report that `recoskq ontology check` prints."""

from recoskq import Places
from recoskq_taxonomies.ontology import Ontology
from recoskq_taxonomies.similarity import TaxonomySimilarity


class OntologySimilarity(TaxonomySimilarity):
    """The similarity over an ontology file, which can also describe that file and how well it covers some places."""

    lexicon: Ontology

    def names_of(self, term: str) -> dict[str, str]:
        return self.lexicon.names_of(term)

    def report(self, places: Places | None = None) -> dict[str, tuple[str, list[str]]]:
        """For each fact's title, its value as text and the items that it counts, if they are worth listing."""
        ontology, taxonomy = self.lexicon, self.lexicon.taxonomy
        languages = [f"{language or 'none'} ({count:,})" for language, count in ontology.languages().most_common()]
        facts = {
            "Concepts": (f"{len(taxonomy) - 1:,}", []),
            "Individuals among them": (f"{ontology.individuals.sum():,}", []),
            "Top concepts": (f"{len(taxonomy.children(0)):,}", []),
            "With several parents": (f"{(taxonomy.parent_lists.lengths > 1).sum():,}", []),
            "Depth": (f"{taxonomy.greatest_depth:,}", []),
            "Labels by language": (", ".join(languages), []),
            "Cycles": (f"{len(ontology.cycles):,}", ontology.cycles),
            "Skipped": (f"{len(ontology.skipped):,}", ontology.skipped),
        }
        return facts if places is None else facts | self._coverage(places)

    def _coverage(self, places: Places) -> dict[str, tuple[str, list[str]]]:
        terms = places.vocabulary.terms
        missing = [number for number, term in enumerate(terms) if not self.lexicon.of_term(term)]
        commonest = sorted((-len(places.having(number)), terms[number]) for number in missing)
        return {
            "Terms covered": (f"{len(terms) - len(missing):,} of {len(terms):,}", []),
            "Terms not covered": (
                f"{len(missing):,}",
                [f"{term} ({-count:,} {'place' if count == -1 else 'places'})" for count, term in commonest],
            ),
        }
