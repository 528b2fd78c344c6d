"""The default similarity."""

import recoskq
from recoskq_models import DEFAULT_MODEL


def make_hybrid(
    *, parts: "recoskq.Registry", ontology: str | None = None, model: str = DEFAULT_MODEL
) -> "recoskq.Similarity":
    """Ontology labels, themes, synonyms, names and typos, then embeddings. `model=none` does without those."""
    from recoskq_hybrid.scorer import Hybrid

    return Hybrid(ontology, None if model == "none" else parts.create("similarity", "embedding", model=model).encoder)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"hybrid": make_hybrid}
