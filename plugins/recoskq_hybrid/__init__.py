"""The default similarity.

Once for each data set, `similarity` has `linker` tie the terms to the ontology's concepts. That gives `knowledge`.
For each keyword, `scorer` asks `interpreter`, which tries the steps in `by_label`, `by_name`, `by_rewording` and
`by_guess`. The first `reading` holds the accepted terms; if it has none, `substitutes` offers others.
`wishes` picks the keywords of a sentence, by the `roles` of its words.
"""

import recoskq
from recoskq_models import DEFAULT_MODEL


def make_hybrid(
    *, parts: "recoskq.Registry", ontology: str | None = None, model: str = DEFAULT_MODEL
) -> "recoskq.Similarity":
    """Ontology labels, themes, synonyms, names and typos, then embeddings. `model=none` does without those."""
    from recoskq_hybrid.similarity import Hybrid

    return Hybrid(ontology, None if model == "none" else parts.create("similarity", "embedding", model=model).encoder)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"hybrid": make_hybrid}
