"""The kinds that the model chooses among, which are the classes of the tourism ontology."""

from collections.abc import Iterator, Mapping

from recoskq_models.training.markup import Phrase
from recoskq_ontologies import TOURISM
from recoskq_taxonomies import HIDDEN, load_ontology, local_name

# These only hold other classes together.
_ABSTRACT = {"KindOfPlace", "FeatureOfAPlace", "Theme", "Cuisine", "Diet", "Service", "Facility", "BuiltStructure"}

# A tag with one of these keys says more about a place than its kind does.
_TELLING_KEYS = ("cuisine", "sport")


class Kinds:
    """The kinds by name, and the way to them from OpenStreetMap's tags."""

    def __init__(self) -> None:
        self._ontology = ontology = load_ontology(TOURISM)
        named = {local_name(iri): concept for concept, iri in enumerate(ontology.iris) if concept}
        self._concepts = {
            name: concept for name, concept in named.items() if name not in _ABSTRACT and not name.endswith("Other")
        }
        self.names = sorted(self._concepts)
        self._by_tags = {
            frozenset(notation.split("+")): name
            for name, concept in self._concepts.items()
            for notation in ontology.notations(concept)
        }

    def of_tags(self, tags: Mapping[str, str]) -> str | None:
        """The narrowest kind that a place with these tags is."""
        given = {f"{key}={value.partition(';')[0]}" for key, value in tags.items()}
        first = "=".join(next(iter(tags.items()), ()))
        found = [own for own in self._by_tags if own <= given and not next(iter(own)).startswith("takeaway")]

        def narrowness(own: frozenset[str]) -> tuple[bool, int, bool, list[str]]:
            return any(tag.startswith(_TELLING_KEYS) for tag in own), len(own), first in own, sorted(own)

        return self._by_tags[max(found, key=narrowness)] if found else None

    def labels(self) -> Iterator[Phrase]:
        """The ontology's own labels. Its hidden ones are search terms, which the open lists have already."""
        for name, concept in self._concepts.items():
            for text, language, rank in self._ontology.labels(concept):
                if rank != HIDDEN:
                    yield Phrase(text, language[:2], (name,))
