"""What the kinds of place are called, in each language that an ontology has."""

import functools
from collections.abc import Callable, Mapping

from recoskq.parts.blame import Blame
from recoskq.parts.registry import Registry
from recoskq.text import Label

Names = Mapping[str, str]  # by language, such as "fr"
Glossary = Callable[[str], Names]


def glossary_of(similarity: object) -> Glossary:
    """The similarity's names for a term, which it also understands as keywords. It may have none."""
    names_of: Glossary = getattr(similarity, "names_of", lambda term: {})

    def glossary(term: str) -> Names:
        with Blame(f"The similarity failed to name the term {term!r}"):
            return dict(names_of(term))

    return glossary


def kind_names(term: str, similarity: object = None) -> dict[str, str]:
    """The similarity's names for a term, or else the bundled ontology's. The language "" has the term's own words."""
    return {"": str(Label.of(term)), **(glossary_of(similarity)(term) or _bundled()(term))}


@functools.cache
def _bundled() -> Glossary:
    parts = Registry()
    return glossary_of(parts.create("similarity", "ontology") if "ontology" in parts.names("similarity") else None)
